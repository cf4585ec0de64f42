// The long commands show progress, stop on a signal, and say what they have done.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";
import { assertSound, storeFlights } from "./fixtures.ts";

let long: Uint8Array | undefined;

/** Writes `long.db`, which keeps each command busy for a while. */
function writeLong(box: Sandbox) {
  if (long) return box.write("long.db", long);
  storeFlights(box.path("long.db"), [100, ...Array(8).fill(400_000)], 1000);
  long = Deno.readFileSync(box.path("long.db"));
}

terminalTest("Ctrl-C stops an import, which counts what it has stored", async (box) => {
  writeLong(box);
  await using term = new Terminal(box, ["import", "long.db"]);
  await term.see(/[1-8]\/9 sessions/);
  await term.type(KEYS.ctrlC);
  const text = await term.ends(130);
  assert.match(text, /Stopped early. The same command adds the rest/);
  assert.doesNotMatch(text, /░/);
  const whole = box.sql("SELECT id FROM sessions WHERE steps IN (100, 400000)");
  assert.match(text, new RegExp(`Added ${whole.length},`));
  await assertSound(box);
});

terminalTest("SIGTERM stops verify, which does not say OK", async (box) => {
  writeLong(box);
  await using term = new Terminal(box, ["verify", "--all", "--db", "long.db"]);
  await term.see(/\d\/9 sessions/);
  await term.signal("SIGTERM");
  assert.match(await term.ends(143), /the rest was not verified.\n[0-8] verified, 0 failed/);
});

terminalTest("Ctrl-C stops an export, which leaves the old file", async (box) => {
  writeLong(box);
  box.write("out/game.cast", "yesterday's");
  await using term = new Terminal(box, "export last --db long.db -o out/game.cast".split(" "));
  await term.see(/MB written/);
  await term.type(KEYS.ctrlC);
  assert.match(await term.ends(130), /out\/game.cast was not written/);
  assert.deepEqual(readdirSync(box.path("out")), ["game.cast"]);
  assert.equal(box.read("out/game.cast"), "yesterday's");
});

Deno.test("SIGTERM ends an import that waits on a silent pipe", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  await box.exec(["mkfifo", "pipe.jsonl"]);
  const child = box.spawn([...REPRISE, "import", "pipe.jsonl"]);
  // This opens once the import has opened the other end.
  using _silent = await Deno.open(box.path("pipe.jsonl"), { write: true });
  child.kill("SIGTERM");
  await child.stdin.close();
  assert.equal((await within(child.output(), "reprise to exit")).code, 143);
});
