import assert from "node:assert/strict";
import { buildProgram } from "../../cli/commands/program.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

Deno.test("with no arguments, the games and the commands are listed", async () => {
  using box = new Sandbox();
  assert.match((await box.ok([])).stdout, /Games:\s+flappy.*fury.*oregon.*replay.*scores/s);
});

Deno.test("a mistyped command, flag, key or game suggests the right one", async () => {
  using box = new Sandbox();
  await box.fails(2, /Did you mean flappy/, ["flapy"]);
  await box.fails(2, /Did you mean .*--seed/, ["flappy", "--sed", 1]);
  await box.fails(2, /Did you mean "?width/, ["flappy", "--set", "widht=40"]);
  await box.fails(2, /Did you mean "?fury/, ["bench", "furi"]);
  await box.fails(2, /reprise scores fury/, ["export", "last", "-o", "scores.csv"]);
  await box.fails(2, /reprise scores fury/, ["export", "scores"]);
  await box.fails(2, /Did you mean "?best/, ["eval", "fury", "--bot", "bets"]);
  const empty = ["eval", "fury", "--bot", box.write("bot.py", "")];
  await box.fails(2, /Left out bot\.py: the bot exited with code 0/, empty);
});

Deno.test("docs/reference/commands.md names every command and flag", async () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/reference/commands.md`);
  const names = (await buildProgram([])).commands.map((command) => command.name());
  const commands = await Promise.all(
    names.filter((name) => name !== "complete")
      .map(async (name, i) => (await buildProgram([name])).commands[i]),
  );
  assert.ok(commands.every(({ options, commands }) => options.length + commands.length > 0));
  for (const command of [...commands, ...commands.flatMap(({ commands }) => commands)]) {
    const words = `${command.parent!.name()} ${command.name()}`.replace("reprise ", "");
    assert.match(page, new RegExp(`\`${words}\\b`));
    for (const { long } of command.options.filter(({ hidden }) => !hidden)) {
      assert.match(page, new RegExp(`${long}\\b`));
    }
  }
});

Deno.test("--set keeps the spaces of a skin, and drops those around a spaced-out =", async () => {
  using box = new Sandbox();
  const settings = ["blank_skin= ", "v_border= |", "p_skin = @", "width= 40 "];
  await box.ok(["flappy", ...settings.flatMap((setting) => ["--set", setting])]);
  const { blank_skin, v_border, p_skin, width } = (await box.json(["show", "last"])).options;
  assert.deepEqual([blank_skin, v_border, p_skin, width], [" ", " |", "@", 40]);
  await box.ok(["fury", "--set", "level= Hard "]);
});
