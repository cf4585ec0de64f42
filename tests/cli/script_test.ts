import assert from "node:assert/strict";
import { REPRISE, Sandbox } from "../sandbox.ts";

const FLIGHT = "@seed 7\nwait x12\nflap\n";

Deno.test("a file and a pipe play the same game, and flags win over directives", async () => {
  using box = new Sandbox();
  const file = await box.json(["flappy", "--script", box.write("s.txt", FLIGHT)]);
  const piped = await box.json(["flappy"], { stdin: FLIGHT });
  assert.deepEqual({ ...piped, id: file.id }, file);
  assert.deepEqual([file.seed, file.ending], [7, "crashed"]);
  assert.deepEqual(box.sql("SELECT DISTINCT step, input FROM inputs"), [
    { step: 13, input: "flap" },
  ]);
  const stdin = `@set width=30\n@set height=9\n${FLIGHT}`;
  await box.ok(["flappy", "--script", "-", "--seed", 8, "--set", "width=40"], { stdin });
  assert.deepEqual(
    box.sql(`SELECT seed, options ->> 'width' w, options ->> 'height' h FROM sessions`).at(-1),
    { seed: 8, w: 40, h: 9 },
  );
});

Deno.test("an empty pipe gives the last frame and the score, and says how to play", async () => {
  using box = new Sandbox();
  const { stdout, stderr } = await box.ok(["flappy"], { stdin: "\n" });
  assert.match(stdout, /^-{79}\nGame over! Score: 0 /m);
  assert.match(stderr, /read as a script.*\nTo play by hand, run this in a terminal: .*flappy\n/);
});

Deno.test("each expectation that fails is named, and the exit code is 1", async () => {
  using box = new Sandbox();
  const text = `${FLIGHT}wait x999\n@expect ending CRASHED\n@expect score 30\n@expect steps 1`;
  const { code, stderr } = await box.run(["flappy", "--script", box.write("s.txt", text)]);
  assert.equal(code, 1);
  assert.match(stderr, /^s.txt:4: the game was over.*\n.*s.txt:6: expected score 30, found 0\n/);
  assert.match(stderr, /s.txt:7: expected steps 1, found \d+\n$/);
  await box.ok(["fury", "--level", "easy"], { stdin: "A1\n@expect ending unfinished\n" });
});

Deno.test("a broken script is refused by file and line, and leaves no session", async () => {
  using box = new Sandbox();
  const file = box.write("s.txt", `${FLIGHT}flpa\n`);
  await box.fails(2, /s.txt:4: .*Did you mean "flap"/, ["flappy", "--script", file]);
  await box.fails(2, /standard input:4: unknown directive/, ["flappy"], { stdin: `${FLIGHT}@x` });
  await box.fails(2, /gone.txt: no such file/, ["flappy", "--script", "gone.txt"]);
  assert.deepEqual(box.sql("SELECT id FROM sessions"), []);
});

Deno.test("an endless pipe is let go", async () => {
  using box = new Sandbox();
  const yes = (word: string, ...args: string[]) =>
    box.exec(["sh", "-c", `yes ${word} | "$@"`, "sh", ...REPRISE, ...args]);
  assert.match((await yes("wait", "flappy")).stdout, /Game over! Score/);
  const { code, stderr } = await yes("y", "oregon");
  assert.match(stderr, /1000 refused answers in a row/);
  assert.equal(code, 2);
});

Deno.test("a broken settings file is refused by file and line, and left as it is", async () => {
  using box = new Sandbox();
  const text = "widht = 5\nheight = 'tall'\n";
  box.write(".1-o-flappy", text);
  await box.fails(2, /\.1-o-flappy:2: height must be a whole number/, ["flappy"]);
  await box.fails(2, /gone.py: no such file/, ["flappy", "--config", "gone.py"]);
  // A script with a seed does not read it.
  await box.ok(["flappy"], { stdin: FLIGHT });
  assert.equal(box.read(".1-o-flappy"), text);
  const { stderr } = await box.ok(["flappy", "--config", box.write("rc", "\nwidht = 5")]);
  assert.match(stderr, /^rc:2: unknown key "widht" is ignored. Did you mean "width"/);
});
