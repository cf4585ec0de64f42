import assert from "node:assert/strict";
import { buildProgram } from "../../cli/program.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

Deno.test("with no arguments, the games and the commands are listed", async () => {
  using box = new Sandbox();
  assert.match((await box.ok([])).stdout, /Games:\s+flappy.*fury.*oregon.*replay.*scores/s);
});

Deno.test("a mistyped command, flag, key or game suggests the right one", async () => {
  using box = new Sandbox();
  await Promise.all([
    box.fails(2, /Did you mean flappy/, ["flapy"]),
    box.fails(2, /Did you mean .*--seed/, ["flappy", "--sed", 1]),
    box.fails(2, /Did you mean "?width/, ["flappy", "--set", "widht=40"]),
    box.fails(2, /Did you mean "?fury/, ["bench", "furi"]),
  ]);
});

Deno.test("docs/commands.md names every command and flag", async () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/commands.md`);
  for (const command of (await buildProgram()).commands) {
    assert.match(page, new RegExp(`\`${command.name()}\\b`));
    for (const { long } of command.options.filter(({ hidden }) => !hidden)) {
      assert.match(page, new RegExp(`${long}\\b`));
    }
  }
});
