// Deferred imports of libraries that are slow to start. Each is evaluated on first use, and most
// commands never use them. `deno bundle` cannot parse `import defer`, so a browser bundle replaces
// this file with one that has plain imports.

import defer * as python from "@lezer/python";
import defer * as levenshtein from "fastest-levenshtein";
import defer * as wrapAnsi from "wrap-ansi";
import defer * as stringWidth from "./string-width.ts";

export { levenshtein, python, stringWidth, wrapAnsi };
