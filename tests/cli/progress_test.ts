import assert from "node:assert/strict";
import { Progress } from "../../cli/terminal/progress.ts";
import { Sandbox } from "../sandbox.ts";

Deno.test("a count that passes its total does not stop the work", () => {
  using progress = new Progress(1, "files");
  assert.doesNotThrow(() => progress.show(1.2));
});

Deno.test("a recording is imported whole if it is long enough to show progress", async () => {
  using box = new Sandbox();
  const endless = ["--set", "roll_range=100", "--max-steps", 300_000];
  await box.ok(["flappy", "--bot", "simple", "--seed", 1, "--headless", ...endless]);
  await box.ok(["export", "last", "--output", "long.jsonl"]);
  assert.equal((await box.json(["import", "long.jsonl", "--db", "new.db"])).added, 1);
  assert.deepEqual(box.sql("SELECT steps FROM sessions", box.path("new.db")), [{ steps: 300_000 }]);
});
