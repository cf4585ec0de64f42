import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

/** Shots off the grid, which lose an easy battle. */
const LOSE = "Z9\r".repeat(15);

/** Presses each key once its screen shows. */
async function walk(term: Terminal, ...steps: [string | RegExp, string][]) {
  for (const [screen, keys] of steps) {
    await term.see(screen);
    await term.type(keys);
  }
}

terminalTest("the home screen lists every game, and looking around stores nothing", async (box) => {
  const env = { REPRISE_GAMES: `${ROOT}/docs/examples/2048.ts` };
  await using term = new Terminal(box, [], { env });
  assert.match(await term.see("q: quit"), /tester, a guest[^]*> 1 +Flappy[^]*5 +2048/);
  await walk(
    term,
    ["> 1", KEYS.up],
    [/> p +Player/, KEYS.enter],
    ["WHO IS PLAYING?", "qt"],
    ["Today's 2048", "qr"],
    ["REPLAYS", "qb"],
    ["BOARDS", KEYS.enter],
    ["Nobody is on this board yet", KEYS.ctrlC],
  );
  assert.equal(await term.ends(), "");
  assert.ok(!existsSync(box.db));
});

terminalTest("a pipe or a dumb terminal gets the help", async (box) => {
  await using piped = new Terminal(box, [], { redirect: "> help.txt" });
  await using dumb = new Terminal(box, [], { env: { TERM: "dumb" } });
  await piped.ends();
  assert.equal(box.read("help.txt").split("\n")[0], "Usage: reprise [options] [command]");
  assert.match(await dumb.ends(), /Start with: reprise/);
});

terminalTest("a game is left, continued, finished and watched without an id", async (box) => {
  await using term = new Terminal(box, []);
  await walk(
    term,
    ["q: quit", "pg"],
    ["Name >", "Zoë\r"],
    ["Playing as Zoë, a guest", "2"],
    [/Nuke +off/, "n"],
    [/Nuke +on/, "1"],
    ["Your shot", "Z9\r"],
    ["14 of 15", KEYS.ctrlC],
    [/Continue +FURY, 1 step in/, "c"],
    ["14 of 15", LOSE],
    [/Out of turns\. Score: 0[^]*changed options[^]*q: back/, "q"],
    [/Replays +FURY, just now/, "r"],
    [/FURY +Zoë +Out of turns +0 +just now/, KEYS.enter],
    [/step \d+\/15/, "q"],
    ["REPLAYS", "qq"],
  );
  assert.match(await term.ends(), /Out of turns\. Score: 0/);
  const [{ player, options, steps }, ...others] = await box.json(["list"]);
  assert.deepEqual([player, options, steps, others], [
    "Zoë",
    { level: "easy", nuke: true },
    15,
    [],
  ]);
});

terminalTest("a player logs in once, and plays a challenge round by round", async (box) => {
  const { added: [ann] } = await box.json(["players", "add", "Ann, Oslo"]);
  await box.ok(["challenge", "create", "Cup", "--game", "fury", "--rounds", 2]);
  await using term = new Terminal(box, []);
  await walk(
    term,
    [/challenges +4 to play/, `t${KEYS.up}\r`],
    ["A challenge is for registered players", `${KEYS.up}\r`],
    ["has a password", "wrong\r"],
    ["not Ann's password", "\r"],
    ["WHO IS PLAYING?", `${KEYS.up}\r`],
    ["has a password", `${ann.password}\r`],
    [/> Cup \(FURY\) +round 1 of 2[^]*Welcome, Ann/, "\r"],
    ["Your shot", LOSE],
    [/Cup, round 1 of 2[^]*r: next round/, "r"],
    ["15 of 15", LOSE],
    [/Cup, round 2 of 2.*\nw: watch/, "q"],
    ["You scored 0, which is rank 1 of 1", "qb"],
    [/Cup \(FURY\) +Ann leads with 0/, `${KEYS.down}\r`],
    [/1 +Ann +Oslo +100.* you/, "qqr"],
    [/FURY +Ann.*\n +FURY +Ann/, "qpr"],
    ["Name >", "Bob\rOslo\rn\r"],
    // The rounds of an open challenge would give its games away.
    ["Playing as Bob of Oslo", "r"],
    ["Every game that you finish", KEYS.ctrlD],
  );
  await term.ends();
  assert.deepEqual(box.sql("SELECT DISTINCT player, city, unranked FROM sessions"), [
    { player: "Ann", city: "Oslo", unranked: "challenge" },
  ]);
});

terminalTest("a game that cannot begin says why, and a small window scrolls", async (box) => {
  box.write(".1-o-flappy", "height = 0");
  await using term = new Terminal(box, [], { columns: 40, rows: 9 });
  await walk(term, ["q: quit", "1"], [/height\s+must\s+be/, KEYS.end], [/> p +Player/, "q"]);
  await term.ends();
});

terminalTest("a long visit draws no warning from the runtime", async (box) => {
  await using term = new Terminal(box, []);
  for (let game = 0; game < 6; game++) {
    await walk(term, ["q: quit", "4"], [/DUEL\s+> 1 +Easy/, "1"], ["Where does", KEYS.ctrlC]);
  }
  await walk(term, ["q: quit", "q"]);
  await term.ends();
  assert.doesNotMatch(term.output, /Warning/);
});
