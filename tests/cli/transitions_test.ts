import assert from "node:assert/strict";
import { duel, flappy, fury, play, readRecording } from "reprise";
import { words } from "../../docs/examples/words.ts";
import { Database } from "../../replays/store/db/database.ts";
import { selectSessions } from "../../replays/store/sessions/selection.ts";
import { saveSession } from "../../replays/store/sessions/sessions.ts";
import { played, sample, store } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { engineOf } from "../sessions.ts";

const rowsIn = (text) => text.split("\n").slice(0, -1).map((line) => JSON.parse(line));
const sessionsIn = ({ stdout }) => [...new Set(rowsIn(stdout).map(({ session }) => session))];

Deno.test("one session's transitions are the library's, with whose they are", async () => {
  using box = new Sandbox();
  const session = readRecording(Deno.readTextFileSync(sample("duel")));
  const { stdout } = await box.ok(["export", sample("duel"), "--format", "transitions"]);
  const whose = { session: session.id, game: "duel", player: "best" };
  assert.deepEqual(rowsIn(stdout), [...session.transitions()].map((one) => ({ ...whose, ...one })));
});

Deno.test("--all is filtered by game, player and rank", async () => {
  using box = new Sandbox();
  const seats = ["Ann", "Bob"].map((player) => ({ origin: "bot", player, city: null }));
  const logs = [
    played(flappy, 1),
    played(flappy, 2, { player: "Bob" }, 5),
    ...[3, 4, 5].map((seed) => played(fury, seed, { origin: "bot" })),
    played(duel, 6, { seats }),
  ];
  store(box.db, logs);
  const best = logs.slice(2, 5).sort((a, b) => b.score - a.score).slice(0, 2);
  const cases = [
    [["--format", "transitions"], logs],
    [["flappy"], logs.slice(0, 2)],
    [["--game", "duel"], [logs[5]]],
    [["--player", "bob"], [logs[1], logs[5]]],
    [["--ranked"], [logs[0]]],
    [["fury", "--top", 2], best],
  ];
  for (const [flags, wanted] of cases) {
    const found = sessionsIn(await box.ok(["export", "--all", ...flags]));
    assert.deepEqual(found, wanted.map(({ id }) => id), flags.join(" "));
  }
  await box.fails(2, /--top needs a game/, ["export", "--all", "--top", 1]);
  await box.fails(2, /--all takes a game/, ["export", "--all", "last"]);
  await box.fails(2, /needs --format transitions/, ["export", "--all", "--format", "cast"]);
  await box.fails(2, /--ranked chooses among/, ["export", "last", "--ranked"]);
});

Deno.test("--all names each session that it cannot run, and writes the others", async () => {
  using box = new Sandbox();
  const good = played(fury, 2), own = play(words, { seed: 1 });
  own.answer("zzzz");
  store(box.db, [{ ...played(fury, 1), score: 999 }, good]);
  using db = new Database(box.db, "write");
  saveSession(db, words, engineOf(own).log);
  const { stdout } = await box.fails(
    1,
    /00000001-fury: it does not verify[^]*"words" is not a built-in/,
    ["export", "--all", "-o", "all.jsonl", "--json"],
  );
  const { steps } = good;
  assert.deepEqual(
    [JSON.parse(stdout), rowsIn(box.read("all.jsonl")).length],
    [{ format: "transitions", output: "all.jsonl", sessions: 1, steps }, steps],
  );
  const module = `${ROOT}docs/examples/words.ts`;
  assert.deepEqual(sessionsIn(await box.ok(["export", "--all", module])), [own.id]);
});

Deno.test("a selection goes through every page, and leaves out what is stored meanwhile", () => {
  using db = new Database(":memory:", "write");
  const save = (seed) => saveSession(db, flappy, played(flappy, seed, {}, 0));
  const seeds = Array.from({ length: 2001 }, (_, seed) => seed);
  seeds.forEach(save);
  const { count, logs } = selectSessions(db, { game: "flappy" });
  save(5000);
  assert.deepEqual([count, Array.from(logs, ({ seed }) => seed)], [2001, seeds]);
});
