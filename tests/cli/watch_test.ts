import assert from "node:assert/strict";
import { clockGame } from "../clock-game.ts";
import { writeWalk } from "../crashing.ts";
import { Sandbox, until } from "../sandbox.ts";
import { CONNECT_FOUR } from "../seats.ts";
import { idle, KEYS, Terminal, terminalTest } from "../terminal.ts";

const BACK = "\x15", FORWARD = "\x12", NEW = "\x0e";

terminalTest("play --watch follows an author through edits, errors and steps back", async (box) => {
  box.write(writeWalk(box), "export default {");
  await using terminal = new Terminal(box, ["play", "game.ts", "--watch"]);
  await terminal.see(/cannot be loaded[^]*game\.ts:1:/);
  writeWalk(box);
  await terminal.answer("Distance 0", "run");
  await terminal.answer("Distance 2", "boom");
  await terminal.see(/Distance 2[^]*"boom": the bug\nin move \(rules\/move.ts:2:\d+\)\n +2 \| if/);

  writeWalk(box, { bug: "none", stride: 8 });
  await terminal.see(/Distance 9[^]*Score: 9[^]*Step 1 is the first to differ/);
  box.write("rules/move.ts", "export const move = (;");
  await terminal.see(/Distance 9[^]*cannot be loaded[^]*rules\/move.ts:1:/);
  box.write("rules/move.ts", "export const move = (how) => (console.log({ how }), 1);");
  await terminal.see(/^Distance 2[^]*Ctrl-N: new\n\{ how: .run. \}\n\{ how: .boom. \}$/);
  writeWalk(box, { bug: "none" });
  await terminal.see(/Distance 3[^]*Go\?/);

  await terminal.type(BACK + BACK);
  await terminal.see(/Distance 0[^]*Step 0 of 2/);
  await terminal.type(FORWARD);
  await terminal.answer("Step 1 of 2", "run");
  await terminal.see("Distance 4");
  await terminal.type(NEW);
  await terminal.see(/Distance 0[^]*Step 0 {2}/);
  await terminal.type(KEYS.ctrlC);
  assert.match(await terminal.ends(), /Replay it: reprise replay \w+ --game game.ts/);
  assert.deepEqual(box.sql("SELECT steps, stopped, unranked FROM sessions"), [
    { steps: 1, stopped: "game_threw", unranked: "seed" },
    { steps: 2, stopped: null, unranked: "seed" },
    { steps: 2, stopped: null, unranked: "seed" },
  ]);
  await box.ok(["verify", "last", "--game", "game.ts"]);
});

terminalTest("after an edit that hangs, Ctrl-C works and --continue comes back", async (box) => {
  box.write("bug.txt", "@seed 5\nrun\nboom\nwalk\n");
  const play = ["play", writeWalk(box), "--watch"];
  {
    await using terminal = new Terminal(box, [...play, "--script", "bug.txt"]);
    await terminal.see("the bug");
    writeWalk(box, { bug: "none" });
    await terminal.answer("Distance 4", "walk");
    await terminal.see("Distance 5");
    box.write("rules/move.ts", "export const move = () => 1; while (true);");
    await terminal.see("Reloading");
    let code: number | undefined;
    terminal.exit().then((exited) => code = exited);
    await until(async () => (await terminal.type(KEYS.ctrlC), await idle(200), code), "an exit");
  }
  writeWalk(box, { bug: "none", stride: 3 });
  await using terminal = new Terminal(box, [...play, "--continue"]);
  await terminal.see(/Distance 6[^]*Step 4/);
  assert.deepEqual(box.sql("SELECT DISTINCT seed FROM sessions"), [{ seed: 5 }]);
});

terminalTest("a real-time game waits after a reload, and so does a bot", async (box) => {
  for (const [flags, wait] of [[[], "Ready"], [["--bot", "random"], "PAUSED"]] as const) {
    box.write("clock.ts", clockGame("Old"));
    await using terminal = new Terminal(box, ["play", "clock.ts", "--watch", ...flags]);
    await terminal.see("Old");
    await terminal.type(KEYS.enter);
    await terminal.seeInFlight(/Old [1-9]\d/);
    box.write("clock.ts", clockGame("New"));
    const ticks = Number(/New (\d+)/.exec(await terminal.see(new RegExp(`New[^]*${wait}`)))![1]);
    await terminal.type(BACK);
    await terminal.see(new RegExp(`New ${ticks - 1}\\n[^]*${wait}[^]*of ${ticks}`));
    await terminal.type(KEYS.enter);
    await terminal.seeInFlight(
      new RegExp(`New (${[1, 2, 3, 4, 5].map((n) => ticks + n).join("|")}|\\d{3})`),
    );
  }
});

terminalTest("in a match, a step back takes back the bot's reply too", async (box) => {
  await using terminal = new Terminal(box, ["play", CONNECT_FOUR, "--watch", "--seat", "1=random"]);
  await terminal.answer("Step 0", "4");
  await terminal.see("Step 2");
  await terminal.type(BACK);
  await terminal.see("Step 0 of 2");
});

Deno.test("--watch refuses what it cannot do", async () => {
  using box = new Sandbox();
  const play = ["play", writeWalk(box), "--watch"];
  await box.fails(2, /needs a terminal/, play);
  await box.fails(2, /cannot be used with/, [...play, "--headless"]);
  await box.fails(2, /needs a game's module/, ["serve", "--watch"]);
});
