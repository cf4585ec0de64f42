import assert from "node:assert/strict";
import { ModuleWatcher } from "../../bench/watch/module-watcher.ts";
import { WatchRecorder } from "../../bench/watch/recorder.ts";
import { type Version, WatchedGame } from "../../bench/watch/watched-game.ts";
import type { Ask } from "../../games/core/ask.ts";
import { completeGame } from "../../games/core/definition.ts";
import { newLog } from "../../replays/session/log.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { Database } from "../../replays/store/db/database.ts";
import { latestSessions, loadSession } from "../../replays/store/sessions/sessions.ts";
import { writeWalk } from "../crashing.ts";
import { Sandbox, until } from "../sandbox.ts";
import { BOT, connectFour, person } from "../seats.ts";

const AUTHOR = { origin: "live", player: "ann", city: null } as const;

interface Edit {
  stride?: number;
  goal?: number;
  choices?: string[];
  /** Where it throws: at the answer with this name, in `start`, or in `render`. */
  bug?: string;
}

function walk({ stride = 2, goal = 99, choices = ["walk", "run"], bug }: Edit = {}): Version {
  const ask: Ask = { id: "go", prompt: "Go?", kind: "choice", choices };
  const failAt = (place: string) => assert.ok(bug !== place, `no ${place}`);
  const game = completeGame({
    id: "walk",
    rules: 1,
    start() {
      let distance = 0;
      failAt("start");
      return {
        ask,
        get outcome() {
          return distance >= goal ? { ending: "home", score: distance } : undefined;
        },
        step(input: string) {
          distance += input === "run" ? stride : 1;
          failAt(input);
        },
        view: () => distance,
        checkpoint: () => ({ distance }),
      };
    },
    render: (distance: unknown) => (failAt("render"), [`Distance ${distance}`]),
  });
  return { game, header: AUTHOR };
}

/** A game under `--watch`, with a database in memory. */
function sitting(version = walk()) {
  const db = new Database(":memory:", "write");
  const recorder = new WatchRecorder(db, "ann");
  const watched = new WatchedGame(recorder);
  watched.start(version, newLog(version.game, version.header));
  return {
    watched,
    answer(...answers: string[]) {
      try {
        for (const answer of answers) assert.equal(watched.session!.answer(answer), undefined);
      } catch (error) {
        watched.crashed(error);
      }
      recorder.save();
    },
    /** The stored logs, earliest first. */
    stored() {
      recorder.finish();
      return latestSessions(db, {}).reverse().map(({ id }) => loadSession(db, id)!);
    },
    shows(frame: string | undefined, step: number, steps: number, news = /^$/) {
      assert.deepEqual([watched.frame()[0], watched.status.step, watched.status.steps], [
        frame,
        step,
        steps,
      ]);
      assert.match(watched.status.news, news);
    },
    [Symbol.dispose]() {
      recorder[Symbol.dispose]();
      db[Symbol.dispose]();
    },
  };
}

Deno.test("a reload shows the same step, and says what differs from the last version", () => {
  using game = sitting();
  game.answer("walk", "run", "run");
  game.watched.reload(walk({ stride: 3 }));
  game.shows("Distance 7", 3, 3, /Step 2 is the first to differ: .* was 3, and is now 4\.$/);
  game.watched.reload(walk({ stride: 3 }));
  game.shows("Distance 7", 3, 3, /No step differs/);
  game.answer("walk");
  game.shows("Distance 8", 4, 4);
});

Deno.test("undoing an edit brings back the answers that it cut off", () => {
  using game = sitting();
  game.answer("walk", "run", "walk");
  const edits: [Edit, string | undefined, number, RegExp, RegExp?][] = [
    [{ choices: ["walk", "hop"] }, "Distance 1", 1, /At step 2, the answer "run" no longer fits/],
    [{ goal: 3 }, "Distance 3", 2, /now ends at step 2/],
    [{ bug: "run" }, "Distance 1", 2, /^$/, /crashed at step 2, on the answer "run": no run/],
    [{ bug: "start" }, undefined, 0, /^$/, /crashed while setting up: no start/],
    [{ bug: "render" }, undefined, 3, /^$/, /crashed while drawing step 3: no render/],
  ];
  for (const [edit, frame, step, news, problem = /^$/] of edits) {
    game.watched.reload(walk(edit));
    game.shows(frame, step, 3, news);
    assert.match(game.watched.problem?.message ?? "", problem);
    assert.deepEqual(game.stored().map(({ steps, error }) => [steps, error]), [[3, undefined]]);
    game.watched.reload(walk());
    game.shows("Distance 4", 3, 3, /No step differs/);
  }
});

Deno.test("the answer that crashed is played after the mend, and the crash stays stored", () => {
  using game = sitting(walk({ bug: "run" }));
  game.answer("walk", "run");
  game.shows("Distance 1", 2, 2);
  assert.match(game.watched.problem!.place.join("\n"), /^in .*watch_test.ts:\d+:\d+.*\n +\d+ \| /);
  game.watched.reload(walk({ bug: "run" }));
  game.watched.reload(walk());
  game.shows("Distance 3", 2, 2, /no longer crashes/);
  assert.equal(game.watched.problem, undefined);
  assert.deepEqual(game.stored().map(({ steps, error }) => [steps, error?.input]), [
    [1, "run"],
    [2, undefined],
  ]);
});

Deno.test("stepping back keeps the later answers until a different one is given", () => {
  using game = sitting(walk({ goal: 5 }));
  game.answer("run", "run", "walk");
  game.watched.move(-2);
  game.shows("Distance 2", 1, 3);
  game.watched.reload(walk({ goal: 5 }));
  game.shows("Distance 2", 1, 3, /No step differs/);
  game.answer("run");
  game.shows("Distance 4", 2, 3);
  game.watched.move(20);
  assert.equal(game.watched.session!.outcome?.ending, "home");
  assert.equal(game.stored().length, 1);
  game.watched.move(-20);
  game.answer("walk");
  game.shows("Distance 1", 1, 1);
  assert.deepEqual(game.stored().map(({ steps }) => steps), [3, 1]);
});

Deno.test("many saves leave one unranked session, which verifies under the last code", () => {
  using game = sitting();
  let version = walk();
  for (let stride = 3; stride < 13; stride++) {
    game.answer("run");
    game.watched.reload(version = walk({ stride, goal: 120 }));
    const [log, ...others] = game.stored();
    assert.deepEqual([others, log.unranked, log.freshSeed], [[], "seed", false]);
    requireVerified(version.game, log);
  }
  assert.equal(game.stored()[0].ending, "home");
});

Deno.test("against a bot, a step back is a whole turn, and a bot waits if answers are kept", () => {
  const against = (seats: Version["header"]["seats"]): Version => (
    { game: connectFour, header: { ...AUTHOR, seats } }
  );
  using game = sitting(against([BOT, person("ann", null)]));
  const { watched } = game;
  game.answer(..."12345");
  const moves = [-1, -1, -1, 1, 20].map((count) => {
    watched.move(count);
    return [watched.status.step, watched.isPaused];
  });
  assert.deepEqual(moves, [[3, false], [1, false], [0, true], [1, false], [5, false]]);
  assert.equal(watched.side, 1);
});

Deno.test("the watcher sees a rename, a new import, and a file that was missing", async () => {
  using box = new Sandbox();
  let saves = 0;
  using watcher = new ModuleWatcher(box.path(writeWalk(box)), () => saves++);
  const saved = async (edit: () => void) => {
    const before = saves;
    edit();
    await until(() => saves > before, "a save");
  };
  await watcher.load();
  await saved(() => {
    box.write("move.tmp", `export { move } from "./new/stride.ts";`);
    Deno.renameSync(box.path("move.tmp"), box.path("rules/move.ts"));
  });
  await assert.rejects(watcher.load(), /stride\.ts/);
  await saved(() => box.write("rules/new/stride.ts", "export const move = () => 1;"));
  assert.equal((await watcher.load()).id, "walk");
  await saved(() => box.write("rules/new/stride.ts", "export const move = () => 2;"));
});
