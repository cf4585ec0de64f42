import assert from "node:assert/strict";
import { join } from "node:path";
import { play } from "reprise";
import { findFault, fixedAnswers } from "../../bench/check/find-fault.ts";
import { loadGame } from "../../bench/load-game.ts";
import { words } from "../../docs/examples/words.ts";
import { newLog } from "../../replays/session/log.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { Terminal, terminalTest } from "../terminal.ts";

const SOURCE = Deno.readTextFileSync(join(ROOT, "docs/examples/words.ts"));
const GAME = ["--game", "words.ts"];

/** The word of seed 3, which a lost game shows. */
const SECRET = (() => {
  const session = play(words, { seed: 3, options: { tries: 1 } });
  session.answer("zzzz");
  return session.view().secret;
})();

/** The game lies outside the checkout, as a user's would. */
function withWords(box = new Sandbox()) {
  box.write("words.ts", SOURCE);
  return box;
}

Deno.test("a module is played, recorded, replayed, verified, resumed and shared", async () => {
  using box = withWords();
  const stdin = `@seed 3\nzzzz\nno\n${SECRET.toUpperCase()}\n@expect score 40\n`;
  const played = await box.json(["play", "words.ts"], { stdin });
  assert.deepEqual([played.game, played.steps, played.ending], ["words", 2, "found"]);
  await box.fails(2, /name its module with --game/, ["replay", "last"]);
  assert.deepEqual(await box.json(["replay", "last", ...GAME]), played);

  await box.ok(["export", "last", "-o", "game.jsonl", ...GAME]);
  await box.ok(["verify", "game.jsonl", ...GAME]);
  assert.equal((await box.json(["import", "game.jsonl", "--db", "club.db", ...GAME])).added, 1);
  await box.ok(["export", "last", "-o", "game.txt", ...GAME]);
  const again = await box.json(["play", "words.ts", "--script", "game.txt", "--no-record"]);
  assert.deepEqual(again, { ...played, id: null });

  await box.ok(["resume", "last", "--at", 0, ...GAME], { stdin: SECRET });
  const { stdout } = await box.ok(["scores", "words", "--all", "--format", "csv"]);
  assert.match(stdout, /^1,tester,.*\b50\b.*\r?\n2,tester,.*\b40\b/m);
});

Deno.test("a module is evaluated, checked and trained on", async () => {
  using box = withWords();
  const { bots: [{ endings, best }] } = await box.json(
    ["eval", "words.ts", "--bot", "random", "--set", "tries=9", "--record", "--jobs", 1],
  );
  assert.equal(endings.found + endings.stumped, 100);
  assert.equal((await box.json(best.command.split(" ").slice(1))).score, 90);
  assert.equal((await box.json(["check", "words.ts", "--steps", 100])).fault, null);
  const stdin = `{"op": "reset", "seed": 3}\n{"op": "step", "input": "${SECRET}"}\n`;
  assert.match((await box.ok(["env", "words.ts"], { stdin })).stdout, /"reward":50/);
});

Deno.test("changed rules fail old sessions, unless the old version is kept", async () => {
  using box = withWords();
  await box.ok(["play", "words.ts", "--seed", 3], { stdin: SECRET });
  const changed = SOURCE.replace("score: 10 *", "score: 20 *");
  const verify = (source) => ["verify", "last", "--game", box.write("new.ts", source)];
  await box.fails(1, /score: expected 100, found 50/, verify(changed));
  await box.fails(2, /needs version 1/, verify(changed.replace("rules: 1", "rules: 2")));
  await box.ok(verify(
    `import { words as first } from "./words.ts";\n` +
      changed.replace("rules: 1", "rules: 2, earlier: [first]"),
  ));
});

Deno.test("a module that is no game is refused with the cause", async () => {
  using box = new Sandbox();
  await box.fails(2, /there is no game module missing\.ts/, ["play", "missing.ts"]);
  for (
    const [i, [source, message]] of [
      ["export const x = ", /bad0\.ts: it cannot be loaded/],
      ["export const x = 1;", /must export one Game/],
      [SOURCE.replace('"words"', '"fury"'), /belongs to a built-in game/],
      [SOURCE.replace("rules: 1,", ""), /rules is a version number/],
    ].entries()
  ) await assert.rejects(loadGame(box.path(box.write(`bad${i}.ts`, source))), message);
});

terminalTest("a module played by hand is ranked", async (box) => {
  await using terminal = new Terminal(withWords(box), ["play", "words.ts"]);
  await terminal.answer("Your guess?", "no");
  await terminal.see("Type four letters.");
  for (let left = 5; left > 0; left--) await terminal.answer(`Tries left: ${left}`, "zzzz");
  assert.match(await terminal.ends(), /The word was[^]*reprise replay \w+ --game words\.ts/);
  assert.match((await box.ok(["scores", "words.ts"])).stdout, /1 +tester +0/);
});

Deno.test("a game that throws ends a batch with the seed, and is not the bot's fault", async () => {
  using box = new Sandbox();
  box.write("words.ts", SOURCE.replace("WORDS.length - 1", "WORDS.length"));
  const args = ["eval", "words.ts", "--bot", "random", "--jobs", 2, "--json"];
  const message = /^reprise: seed 14: words stopped at step 1: .*\(words\.ts:\d+/;
  assert.match(JSON.parse((await box.fails(2, message, args)).stdout).error, /^seed 14: words/);
});

/** A game of one step, whose score is `score`. */
function oneStep(box, { defaults = "{}", ending = "done", score = "0" }) {
  return box.write(
    "one.js",
    `export default {
      id: "one", rules: 1, render: () => [""],
      options(given) {
        const options = { ...${defaults}, ...given };
        if (options.min > options.max) throw new Error("min is above max");
        return options;
      },
      start: (options, { epochMs }) => ({
        ask: { id: "go", prompt: "Go?", kind: "choice", choices: ["go"] },
        step() { this.outcome = { ending: ${JSON.stringify(ending)}, score: ${score} }; },
        view: () => ({}), checkpoint: () => ({}),
      }),
    };`,
  );
}

Deno.test("options whose ranges hang on each other are set together", async () => {
  using box = new Sandbox();
  const game = oneStep(box, { defaults: "{ min: 1, max: 6 }", score: "options.min" });
  const args = ["play", game, "--bot", "random", "--set", "min=10"];
  assert.equal((await box.json([...args, "--set", "max=20"])).score, 10);
  await box.fails(2, /--set: min is above max/, args);
});

Deno.test("a bot on a chosen seed is told the same time as in eval", async () => {
  using box = new Sandbox();
  const game = oneStep(box, { score: "epochMs + 5" });
  const { bots: [{ mean }] } = await box.json(["eval", game, "--bot", "random", "--seeds", 1]);
  const { score } = await box.json(["play", game, "--bot", "random", "--seed", 1]);
  assert.deepEqual([mean, score], [5, 5]);
});

Deno.test("check finds options and endings that a recording cannot hold", async () => {
  using box = new Sandbox();
  const infinite = oneStep(box, { defaults: "{ cap: Infinity }" });
  await box.fails(1, /options are not plain JSON: its "cap"/, ["check", infinite]);
  const game = await loadGame(box.path(oneStep(box, { ending: "Won!\n" })));
  const header = newLog(game, { origin: "bot", player: "check", seed: 1 });
  assert.match(
    findFault(game, header, fixedAnswers(["go"])).fault.message,
    /an ending on one line/,
  );
});

Deno.test("a module's own bots play and are evaluated, and an edited one starts anew", async () => {
  using box = withWords();
  const withBots = (bots) =>
    box.write(
      "mine.ts",
      `import { words } from "./words.ts"; export default { ...words, bots: ${bots} };`,
    );
  const batch = ["eval", "mine.ts", "--bot", "one-word", "--seeds", 3, "--record"];
  withBots(`{ "one-word": () => () => "${SECRET}" }`);
  const played = await box.json(["play", "mine.ts", "--bot", "One-Word", "--seed", 3]);
  assert.deepEqual([played.ending, played.steps], ["found", 1]);
  assert.deepEqual((await box.json(batch)).bots[0].endings, { found: 1 });
  withBots(`{ "one-word": () => () => "zzzz" }`);
  assert.deepEqual((await box.json(batch)).bots[0].endings, { stumped: 1 });

  withBots(`{ "one-word": "zzzz" }`);
  await box.fails(2, /the game's bots: "one-word" must be/, batch);
  await box.fails(2, /the game's bots: "one-word" must be/, ["check", "mine.ts"]);
  await box.ok(["play", "mine.ts", "--bot", "random"]);
});
