// The manual's recipe for a library with its own generator and clock, run on the real rot-js.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ROOT, type Sandbox } from "../sandbox.ts";
import { browserTest, frameOn } from "./browser.ts";

const manual = Deno.readTextFileSync(`${ROOT}docs/authors/checking.md`);
const [RECIPE, USE] = [...manual.matchAll(/```ts\n([^]*?)```/g)].map(([, code]) => code);

/** Writes a game that digs a new level at each of five steps, by way of `withRot` in `wrapper`. */
function writeGame(box: Sandbox, wrapper: string) {
  box.write("with-rot.ts", wrapper);
  return box.write(
    "cave.ts",
    `import * as ROT from "rot-js";
    import { fromGenerator } from "reprise";
    import { withRot } from "./with-rot.ts";
    export default {
      id: "cave", rules: 1,
      start(_, { rng }) {
        let depth = 0, score = 0, cells = [];
        function* play() {
          for (; depth < 5; depth++) {
            ${USE}
            cells = [...floor];
            score += floor.size * rooms.length;
            yield { id: "go", prompt: "Down?", kind: "choice", choices: ["down"], keys: { ">": "down" } };
          }
          return { ending: "out", score };
        }
        return fromGenerator(play(), { view: () => ({ depth, cells }), checkpoint: () => ({ score }) });
      },
      render: ({ depth, cells }) => ["Depth " + depth, ...Array.from({ length: 20 }, (_, y) =>
        Array.from({ length: 40 }, (_, x) => cells.includes(x + "," + y) ? "." : "#").join(""))],
    };`,
  );
}

browserTest("the manual's rot-js recipe checks, verifies and digs the same", async (box, open) => {
  box.write("deno.json", JSON.stringify({ imports: { "rot-js": "npm:rot-js@2.2.1" } }));
  const bare = writeGame(box, "export const withRot = (rng, label, work) => work();");
  await box.fails(
    1,
    /calls Date\.now\(\) \(cave\.ts:13:\d+, through rot-js\S+digger\.js:45:23\).*\n +at .*cave\.ts:13/,
    ["check", bare],
  );
  const game = writeGame(box, RECIPE);
  const { fault, warnings } = await box.json(["check", game, "--steps", 50]);
  assert.deepEqual([fault, warnings], [null, undefined]);

  // A static page runs the game in the browser, and its download is verified under Deno.
  await box.ok(["site", "--game", game, "--output", "site"]);
  const page = await open(pathToFileURL(box.path("site/play/cave.html")).href);
  for (let depth = 0; depth < 5; depth++) {
    await page.getByText(`Depth ${depth}`).waitFor();
    assert.match(await frameOn(page), /#\.{3}/);
    await page.keyboard.press(">");
  }
  const download = page.waitForEvent("download");
  await page.locator(".end").getByText(/Download/).click({ delay: 600 });
  await (await download).saveAs(box.path("page.jsonl"));
  assert.match((await box.ok(["verify", "page.jsonl", "--game", game])).stdout, /OK/);
});
