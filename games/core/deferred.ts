// Libraries that are slow to start. Each runs when it is first used, which most commands never do.
// `deno bundle` cannot parse `import defer`, so a bundle swaps this file for one of plain imports.

import defer * as python from "@lezer/python";
import defer * as levenshtein from "fastest-levenshtein";
import defer * as wrapAnsi from "wrap-ansi";
import defer * as stringWidth from "./string-width.ts";

export { levenshtein, python, stringWidth, wrapAnsi };
