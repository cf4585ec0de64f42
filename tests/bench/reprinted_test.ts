import assert from "node:assert/strict";
import { SourceMap } from "node:module";
import { pathToFileURL } from "node:url";
import { withRealPositions } from "../../bench/modules/reprinted.ts";
import { Sandbox } from "../sandbox.ts";

Deno.test("a position in a reprinted file is moved to the same word in the real one", () => {
  using box = new Sandbox();
  const url =
    pathToFileURL(box.path(box.write("a.js", `${"\n".repeat(40)}go()\r\n\r\n\t\tgo()`))).href;
  // Three generated lines: one for each line of the reprinted text, and one from another source.
  const sources = [url, "file:///b.ts"];
  const mappings = withRealPositions("AAAA;AACA;ACEE", sources, ["go();\ngo();\n", "other"]);
  const map = new SourceMap({ version: 3, sources, names: [], mappings });
  const positions = [0, 1, 2].map((line) => map.findEntry(line, 0))
    .map(({ originalLine, originalColumn }) => [originalLine, originalColumn]);
  assert.deepEqual(positions, [[40, 0], [42, 2], [3, 2]]);
});
