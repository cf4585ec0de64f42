import assert from "node:assert/strict";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";
import { files, GOLDEN } from "./fixtures.ts";

/** The permissions that docs/reference/install.md gives. */
const NARROW = ["--allow-read=saves", "--allow-write=saves", "--ignore-env"];
const DB = ["--db", "saves/reprise.db"];

function reprise(permissions: string[]) {
  return REPRISE.flatMap((word) => word === "-A" ? ["--no-prompt", ...permissions] : word);
}

terminalTest("one folder is all that it takes to play and record each game", async (box) => {
  box.write("saves/flappy.py", "speed_v = 5\nhigh = 999\n");
  const program = reprise(NARROW);
  const moves = {
    "flappy --config saves/flappy.py": " ",
    "fury --level easy": "A1\r",
    oregon: "no\r",
  };
  for (const [game, move] of Object.entries(moves)) {
    await using terminal = new Terminal(box, [...game.split(" "), ...DB], { program });
    await terminal.see(/Ctrl-C|Ready/);
    await terminal.type(move);
    await terminal.seeInFlight(/UTC {2}(?!0\.0s)|A1: |How good a shot/);
    await terminal.type(KEYS.ctrlC + KEYS.ctrlC);
    assert.match(await terminal.ends(), /Replay it/);
  }
  const { stdout, stderr } = await box.exec([...program, "verify", "--all", ...DB]);
  assert.match(stdout, /3 sessions verified/, stderr);
});

Deno.test("each of those permissions is needed, and a missing one is named", async () => {
  using box = new Sandbox();
  box.write("saves/flappy.py", "speed_v = 1\n");
  for (const missing of NARROW) {
    const program = reprise(NARROW.filter((flag) => flag !== missing));
    const { code, stderr } = await box.exec(
      [...program, "flappy", "--config", "saves/flappy.py", ...DB],
    );
    const kind = /read|write|env/.exec(missing)![0];
    assert.match(stderr, new RegExp(`^reprise: (?!unexpected).*--allow-${kind}.*\\n$`));
    assert.notEqual(code, 0);
  }
});

Deno.test("a read-only database verifies under them, and nothing is left beside it", async () => {
  using box = new Sandbox();
  Deno.chmodSync(box.path(box.write(DB[1], Deno.readFileSync(GOLDEN))), 0o444);
  const before = files(box);
  const { stdout, stderr } = await box.exec([...reprise(NARROW), "verify", "--all", ...DB]);
  assert.match(stdout, /16 sessions verified/, stderr);
  assert.deepEqual(files(box), before);
});
