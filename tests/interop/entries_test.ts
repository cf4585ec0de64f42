import assert from "node:assert/strict";
import { Sandbox } from "../sandbox.ts";

/** It forgets to flush, as a first bot does. */
const BOT = `import json, random, sys
for line in sys.stdin:
    random.seed(1)
    print(json.dumps({"input": json.loads(line)["ask"]["candidates"][0]}))
`;

Deno.test("Python entries play, however they were saved, and stay as they were", async () => {
  using box = new Sandbox();
  box.write("in/kim.py", BOT);
  box.write("in/random.py", BOT);
  box.write("in/lee", `\ufeff#!/opt/lee/bin/python\n${BOT}`.replaceAll("\n", "\r\n"));
  box.write("in/Zoë, 7b/zoe/main.py", `open("log", "w")\nopen("moves.txt")\nimport helper\n`);
  box.write("in/Zoë, 7b/zoe/helper.py", BOT);
  box.write("in/Zoë, 7b/zoe/moves.txt", "");
  box.write("in/typo.py", "print(");
  const args = ["eval", "fury", "--bot", "in", "in/lee", "--seeds", "1..2", "--record"];
  const { bots, leftOut, failures } = await box.json(args);
  assert.deepEqual(
    bots.map(({ name }: { name: string }) => name),
    ["Zoë, 7b", "kim", "lee", "random.py", "in/lee"],
  );
  assert.equal(failures, undefined);
  assert.match(`${leftOut[0].name}: ${leftOut[0].error}`, /^typo: .*SyntaxError/);
  assert.match((await box.ok(args)).stderr, /10 of these games were in the database/);
});

Deno.test("--bot takes a Python file, with or without a name", async () => {
  using box = new Sandbox();
  box.write("kim.py", "import helper\n");
  box.write("helper.py", BOT);
  for (const bot of ["kim.py", "Kim=kim.py", "Lee=python3 -u kim.py"]) {
    await box.ok(["fury", "--bot", bot, "--headless"]);
  }
  const players = box.sql("SELECT player FROM sessions ORDER BY player").map((row) => row.player);
  assert.deepEqual(players, ["Kim", "Lee", "kim.py"]);
});
