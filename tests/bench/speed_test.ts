import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildSchool, LONG_FLIGHT, PASSWORD, pupil } from "../../bench/speed/school.ts";
import { type Case, CASES, median, Workload } from "../../bench/speed/workload.ts";
import { GAMES } from "../../games/catalog.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { Flight } from "../../games/flappy/flight.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { ratings } from "../../replays/store/boards/ratings.ts";
import { attemptsAt } from "../../replays/store/club/attempts.ts";
import { listChallenges } from "../../replays/store/club/challenges.ts";
import { authenticate } from "../../replays/store/club/passwords.ts";
import { Database } from "../../replays/store/db/database.ts";
import { isOwner } from "../../replays/store/sessions/owners.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { botSession } from "../sessions.ts";

for (const game of GAMES) {
  Deno.test(`each case of ${game.id}'s benchmark counts the steps of the bot's games`, async () => {
    using workload = await Workload.prepare(game, {}, 3);
    const { log } = await botSession(game, workload.bot, 1);
    assert.ok(log.steps > 1 && workload.games[0].bytes > log.steps);
    for (const name of CASES) assert.equal(workload.run(name), log.steps, name);
  });
}

/** Runs `work` while a method of `owner` is replaced. */
function broken<T extends object>(owner: T, name: keyof T, stub: unknown, work: () => void) {
  const sound = owner[name];
  Object.assign(owner, { [name]: stub });
  try {
    work();
  } finally {
    owner[name] = sound;
  }
}

Deno.test("the benchmark notices a case that does less than it counts", async () => {
  using workload = await Workload.prepare(flappy, {}, 1);
  workload.run("record");
  const fails = (names: readonly Case[], message: RegExp) => () => {
    for (const name of names) assert.throws(() => workload.run(name), message, name);
  };
  const played = ["simulate", "record", "render"] as const;
  broken(SessionEngine.prototype, "answer", () => {}, fails(played, /went wrong/));
  broken(Flight.prototype, "step", () => {}, fails(CASES, /went wrong|does not verify/));
  broken(Flight.prototype, "checkpoint", () => ({}), fails(played, /its high is undefined/));
  broken(Painter.prototype, "paint", () => "", fails(["render"], /bytes painted is 0/));
  broken(flappy, "render", () => ["still"], fails(["render"], /bytes painted is \d\d?,/));
  for (const name of CASES) assert.equal(workload.run(name), workload.games[0].inputs.length);
});

Deno.test("flappy's frames and ticks are small", async () => {
  using workload = await Workload.prepare(flappy, {}, 3);
  for (const name of CASES) workload.run(name);
  assert(workload.bytesPerFrame > 10 && workload.bytesPerFrame < 400);
  assert(workload.bytesPerStep > 1);
});

Deno.test("bench reports a module's four rates and its sizes, and stores nothing", async () => {
  using box = new Sandbox();
  const report = await box.json(["bench", join(ROOT, "docs/examples/words.ts")]);
  for (const name of CASES) assert(report[name].perSecond > 0, name);
  assert(report.render.bytesPerFrame > 1 && report.record.bytesPerStep > 1);
  assert(!existsSync(box.db));
});

Deno.test("a school's database has the size asked for, and its copies verify", async () => {
  using box = new Sandbox();
  const size = { players: 8, challenges: 2, sessions: 60, matches: 10, copies: 5, longFlight: 900 };
  await buildSchool(box.db, size);
  using db = new Database(box.db, "read");
  const { sessions, seeds } = db.get<{ sessions: number; seeds: number }>(
    "SELECT count(*) sessions, count(DISTINCT seed) seeds FROM sessions",
  )!;
  assert.equal(sessions, 60 + 10 + 1);
  assert(seeds < sessions);
  const results = ratings(db, "duel").map(({ wins, draws, losses }) => wins + draws + losses);
  assert.equal(results.reduce((a, b) => a + b), 2 * 10);
  const challenges = listChallenges(db).map((own) => [own.open, attemptsAt(db, own).length]);
  assert.deepEqual(challenges, [[true, 6], [false, 6]]);
  assert(await authenticate(db, pupil(7), PASSWORD));
  assert(isOwner(db, LONG_FLIGHT, pupil(0)));
  assert.equal((await box.run(["verify", "--all"])).code, 0);
});

Deno.test("a median is the middle value, or the mean of the middle two", () => {
  assert.equal(median([9, 1, 30]), 9);
  assert.equal(median([10, 1, 30, 2]), 6);
});
