import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { type Sandbox, until } from "../sandbox.ts";
import { idle, KEYS, Terminal, terminalTest } from "../terminal.ts";
import { together } from "../together.ts";

/** A game that on `spin` never returns, on `slow` takes a second, and on `throw` throws. */
function writeGame(box: Sandbox) {
  return box.write(
    "loop.js",
    `import { fromGenerator } from "reprise";
    let steps = 0;
    function* play() {
      for (;; steps++) {
        const choices = ["go", "spin", "slow", "throw"];
        const input = yield { id: "next", prompt: "Next?", kind: "choice", choices };
        if (input === "throw") throw new Error("no dice");
        if (input === "spin") for (Deno.writeTextFileSync("stuck", "");;);
        if (input === "slow") for (const end = Date.now() + 1000; Date.now() < end;);
      }
    }
    export default {
      id: "loop", rules: 1, options: () => ({}), render: () => ["Steps " + steps],
      start: () => fromGenerator(play(), { view: () => ({}), checkpoint: () => ({}) }),
    };`,
  );
}

const stuck = (box: Sandbox) => until(() => existsSync(box.path("stuck")), "the endless loop");

async function byCtrlC(box: Sandbox) {
  await using term = new Terminal(box, ["play", writeGame(box)]);
  await term.answer("Next?", "go\rspin");
  await stuck(box);
  await until(
    async () => (await term.type(KEYS.ctrlC), await idle(400), !term.fullScreen),
    "the end",
  );
  assert.match(await term.ends(130), /stopped by force/);
  assert.deepEqual(box.sql("SELECT steps FROM sessions"), [{ steps: 1 }]);
}

async function bySignalWithoutScreen(box: Sandbox) {
  const script = box.write("s.txt", "go\nspin");
  await using term = new Terminal(box, ["play", writeGame(box), "--script", script, "--headless"]);
  await stuck(box);
  await term.signal("SIGTERM");
  assert.match(await term.ends(143), /stopped by force/);
}

async function byHangUp(box: Sandbox) {
  await using term = new Terminal(box, ["play", writeGame(box)]);
  await term.answer("Next?", "spin");
  await stuck(box);
  assert.equal(await term.hangUp(), 129);
}

terminalTest("Ctrl-C, SIGTERM and a hang-up end a stuck game, which keeps its steps", async () => {
  await together([byCtrlC, bySignalWithoutScreen, byHangUp], (box, end) => end(box));
});

terminalTest("a game that was only slow gets its Ctrl-C back as a key", async (box) => {
  await using term = new Terminal(box, ["play", writeGame(box)]);
  await term.answer("Next?", "slow");
  await term.see("Steps 1");
  await idle(400);
  await term.type(KEYS.ctrlC);
  assert.match(await term.ends(0), /Unfinished after 1 step/);
});

terminalTest("a signal to a game that is not stuck saves it in good order", async (box) => {
  await using term = new Terminal(box, ["play", writeGame(box)]);
  await term.answer("Next?", "go");
  await term.see("Steps 1");
  await term.signal("SIGTERM");
  assert.match(await term.ends(143), /Continue it/);
});

terminalTest("a command that fails under --json says so in JSON", async (box) => {
  const failure = async (args: string[], stdin = "") =>
    JSON.parse((await box.fails(2, /./, [...args, "--json"], { stdin })).stdout);
  const thrown = await failure(["play", writeGame(box)], "go\nthrow");
  assert.match(thrown.error, /^loop stopped at step 2: no dice/);
  assert.equal(thrown.step, 2);
  assert.match((await failure(["show", "none.jsonl"])).error, /none\.jsonl/);
  assert.deepEqual(await failure(["list", "--zzz"]), { error: "unknown option '--zzz'" });
});
