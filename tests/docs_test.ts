// Keeps the manual connected and readable as source. interop/manual_test.ts runs its commands.

import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./sandbox.ts";

const PAGES = globSync(["README.md", "docs/**/*.md"], { cwd: ROOT });

/** A page without its blocks of code. */
const proseOf = (page: string) =>
  Deno.readTextFileSync(join(ROOT, page)).replace(/^ *```[^]*?^ *```/gm, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-")
  );

/** A page's links within the project. */
function linksOf(page: string) {
  return [...proseOf(page).matchAll(/(?:\]\(|^\[.+\]: )([^\s)]+)/gm)]
    .filter(([, link]) => !/^\w+:/.test(link))
    .map(([, link]) => {
      const [path, anchor] = link.split("#");
      return { link, file: path ? join(dirname(page), path) : page, anchor };
    });
}

Deno.test("every link in the manual leads to a file, and to its heading", () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) =>
        !existsSync(join(ROOT, file)) || anchor && !anchorsOf(file).includes(anchor)
      )
      .map(({ link }) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("every page of the manual can be reached from the README", () => {
  const reached = new Set(["README.md"]);
  for (const page of reached) {
    for (const { file } of linksOf(page)) if (PAGES.includes(file)) reached.add(file);
  }
  assert.deepEqual(PAGES.filter((page) => !reached.has(page) && !page.includes("examples")), []);
});

Deno.test("the manual's tables fit 100 columns", () => {
  const isWide = (line: string) => line.startsWith("|") && line.length > 100;
  assert.deepEqual(PAGES.filter((page) => proseOf(page).split("\n").some(isWide)), []);
});
