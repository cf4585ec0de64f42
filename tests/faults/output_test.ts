import assert from "node:assert/strict";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { terminalTest } from "../terminal.ts";
import { storeFlights } from "./fixtures.ts";

Deno.test("a reader that leaves after one line ends the command quietly", async () => {
  using box = new Sandbox();
  storeFlights(box.db, [50_000]);
  for (const args of [["show", "last"], ["export", "last"]]) {
    const pipeline = ["bash", "-c", 'set -o pipefail; "$@" | head -1', "bash"];
    const { code, stdout, stderr } = await box.exec([...pipeline, ...REPRISE, ...args]);
    assert.match(stdout, /^.+\n$/);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  }
});

Deno.test("a pipe that is closed from the start ends quietly, and a game is still saved", async () => {
  using box = new Sandbox();
  const play = ["oregon", "--bot", "best", "--headless"];
  for (const args of [play, ["list", "--json"], ["scores", "oregon", "--all"], ["--help"]]) {
    const child = box.spawn([...REPRISE, ...args]);
    await Promise.all([child.stdin.close(), child.stdout.cancel()]);
    assert.equal(await new Response(child.stderr).text(), "");
    assert.equal((await within(child.status, "reprise to exit")).code, 0);
  }
  assert.equal(box.sql("SELECT id FROM sessions WHERE ending IS NOT NULL").length, 1);
});

terminalTest("output that cannot be written is an error, not a short file", async (box) => {
  storeFlights(box.db, [100]);
  const full = ["sh", "-c", '"$@" > /dev/full', "sh", ...REPRISE];
  for (const args of [["export", "last"], ["list", "--json"], ["--help"]]) {
    const { code, stderr } = await box.exec([...full, ...args]);
    assert.match(stderr, /^reprise: cannot write the output: .*\n$/);
    assert.equal(code, 3);
  }
});
