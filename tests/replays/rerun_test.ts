import assert from "node:assert/strict";
import { GAMES } from "../../games/catalog.ts";
import type { Ask } from "../../games/core/ask.ts";
import type { Game, Outcome } from "../../games/core/game.ts";
import { applyEdits, withPictures } from "../../replays/formats/script-edit.ts";
import { Script, writeScript } from "../../replays/formats/script.ts";
import { rerunScript } from "../../replays/play/rerun-script.ts";
import { crashedSession } from "../../replays/session/crash.ts";
import { diff } from "../../replays/session/diff.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import { rerun, rerunInBatches, rerunText } from "../../replays/session/rerun.ts";
import { verify } from "../../replays/session/verify.ts";
import { runToEnd } from "../../replays/session/work.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { bytesOf, importSession, played } from "../recordings.ts";

function walk({ stride = 2, sides = 6, bug = "", player = "@", without = "" } = {}): Game {
  const choices = ["walk", "run", "boom"].filter((choice) => choice !== without);
  const ask: Ask = { id: "go", prompt: "Go?", kind: "choice", choices };
  return {
    id: "walk",
    rules: 1,
    options: () => ({}),
    start(_, { rng }) {
      if (bug === "start") throw new Error("no ground");
      let distance = 0;
      const run = {
        ask,
        outcome: undefined as Outcome | undefined,
        step(input: string) {
          if (input === "boom" && bug === "step") throw new Error("the bug");
          rng.int("weather", 1, sides);
          distance += input === "run" ? stride : 1;
          if (distance >= 9) run.outcome = { ending: "home", score: distance };
        },
        view: () => distance,
        checkpoint: () => ({ distance }),
      };
      return run;
    },
    render(distance) {
      if (distance === 1 && bug === "frame") throw new Error("no ink");
      return ["  # road  ", "", `${".".repeat(Number(distance))}\x1b[31m${player}\x1b[39m`];
    },
  };
}

function play(game: Game, ...answers: string[]): Log {
  try {
    const header = {
      origin: "live",
      player: "Ann",
      seed: 1,
      id: "00000001",
      startedMs: 0,
    } as const;
    const session = new SessionEngine(game, header);
    for (const answer of answers) session.answer(answer);
    session.frame();
    return session.log;
  } catch (error) {
    return crashedSession(error)!.log;
  }
}

const HOME = play(walk(), "walk", "run", "run", "run", "run");
const runScript = async (game: Game, text: string) =>
  rerunScript(game, await Script.open("t.txt", bytesOf(text), "file"));
const scriptOf = (...args: Parameters<typeof writeScript>) => [...writeScript(...args)].join("");

Deno.test("under an unchanged game, nothing differs and the same log comes out", async () => {
  for (const game of GAMES) {
    for (const log of [played(game, 3), played(game, 4, {}, 5)]) {
      const run = rerun(game, log);
      assert.equal(rerunText(run), "No step differs.");
      assert.deepEqual(run.session!.log, log);
      const { edits, misfit, crash } = await runScript(game, scriptOf(game, log));
      assert.deepEqual([edits.size, misfit, crash], [0, undefined, undefined]);
    }
  }
});

Deno.test("a rerun gives the first difference, and plays on to the new result", () => {
  const sooner = rerun(walk({ stride: 5 }), HOME);
  assert.deepEqual(sooner.difference, {
    step: 2,
    changes: [{ field: "checkpoint distance", old: 3, new: 6 }],
  });
  assert.deepEqual([sooner.session!.log.score, sooner.unplayed], [11, 2]);
  assert.equal(rerun(walk({ stride: 1 }), HOME).session!.log.ending, null);
  assert.equal(rerun(walk({ sides: 8 }), HOME).difference!.changes[0].field, "draw weather");
  assert.deepEqual(rerun(walk(), { ...HOME, score: 8 }).difference, {
    step: 5,
    changes: [{ field: "score", old: 8, new: 9 }],
  });
});

Deno.test("a rerun stops at the answer that no longer fits", () => {
  const { misfit, difference, session } = rerun(walk({ without: "run" }), HOME);
  assert.deepEqual([misfit!.step, misfit!.answer, difference, session!.steps], [
    2,
    "run",
    undefined,
    1,
  ]);
  const strict = { ...walk(), options: () => assert.fail("no such option") };
  assert.match(rerunText(rerun(strict, HOME)), /options no longer fit: .*no such option/);
});

Deno.test("each kind of crash is met again, by its log and its script, until it is mended", async () => {
  for (const [bug, steps] of [["start", 0], ["step", 2], ["frame", 1]] as const) {
    const game = walk({ bug });
    const log = play(game, ...["walk", "boom"].slice(0, steps));
    const script = scriptOf(game, log);
    assert.equal(rerun(game, log).crash!.step, steps);
    assert.equal((await runScript(game, script)).crash!.step, steps);
    const mended = rerun(walk(), log);
    assert.deepEqual([mended.difference!.changes[0].field, mended.session!.steps], [
      "crash",
      steps,
    ]);
    assert.equal((await runScript(walk(), script)).crash, undefined);

    const sides = [log, mended.session!.log].map((log, i) => ({
      name: "",
      game: i ? walk() : game,
      log,
    }));
    const parting = diff(sides)!;
    assert.deepEqual([parting.step, parting.sides[0].error], [steps, log.error]);
    assert.equal(diff([sides[0], sides[0]]), undefined);
  }
});

Deno.test("a crash in a picture in the middle of a game is found", async () => {
  const game = walk({ bug: "frame" });
  assert.equal(runToEnd(rerunInBatches(game, HOME, true)).crash!.step, 1);
  assert.equal((await runScript(game, scriptOf(game, HOME))).crash!.step, 1);
});

Deno.test("the script of a session that no longer verifies stops at a comment", () => {
  const game = { ...walk({ stride: 5 }), rules: 2 };
  assert.match(
    scriptOf(game, HOME, verify(game, HOME)),
    /@rules 2\n@seed 1\n@ask go: walk\n# .*first difference is at step 2.*\n@stop\n$/,
  );
});

Deno.test("an import carries a crash and notes, and nothing can be added after the crash", () => {
  const game = walk({ bug: "step" });
  const crashed: Log = {
    ...play(game, "walk", "boom"),
    notes: [[1, { note: "a" }], [2, { note: "b" }]],
  };
  using db = new Database(":memory:", "write");
  importSession(db, game, { ...play(game, "walk"), notes: [[1, { note: "a" }]] });
  importSession(db, game, crashed);
  const { error, notes } = loadSession(db, crashed.id)!;
  assert.deepEqual([error, notes], [crashed.error, crashed.notes]);
  assert.throws(() => importSession(db, game, play(game, "walk", "run")), /conflicts .* its error/);
});

Deno.test("an update changes only a script's values and pictures, however it is saved", async () => {
  const text = (score: number, answers: string, picture: string) =>
    `# Home\n@seed 1\n\n  walk # first\n  @Picture # here\n${picture}${answers}` +
    `@expect Score = ${score}  # why\n@expect ending home`;
  const before = text(9, "@ask go: run x4 # far\n", "  | old\n");
  const after = text(
    11,
    "@ask go: run x2 # far\n# Not played: @ask go: run x2\n",
    "  |   # road\n  |\n  | .@\n",
  );
  const game = walk({ stride: 5 });
  for (const save of [(s: string) => s, (s: string) => `\ufeff${s.replaceAll("\n", "\r\n")}`]) {
    const { edits } = await runScript(game, save(before));
    assert.equal(applyEdits(save(before), edits), save(after));
    assert.equal((await runScript(game, save(after.replaceAll("\n", "  \n")))).edits.size, 0);
  }
});

Deno.test("a kept picture notices what the checkpoints do not", async () => {
  const bare = withPictures("@seed 1\nwalk", 2);
  const kept = applyEdits(bare, (await runScript(walk(), bare)).edits);
  assert.equal(
    kept,
    "@seed 1\n@picture\n|   # road\n|\n| @\nwalk\n@picture\n|   # road\n|\n| .@\n",
  );
  const { pictures } = await runScript(walk({ player: "" }), kept);
  assert.deepEqual(pictures[1], {
    line: 7,
    step: 1,
    old: ["  # road", "", ".@"],
    new: ["  # road", "", "."],
  });
});

Deno.test("in a test, a bare answer may outlast the game, but may not be refused", async () => {
  assert.equal((await runScript(walk(), "@seed 1\nrun x99")).difference, undefined);
  const { misfit, misfitLine } = await runScript(walk(), "@seed 1\nwalk\n| jump\nwalk");
  assert.deepEqual([misfit!.answer, misfitLine], ["| jump", 3]);
});
