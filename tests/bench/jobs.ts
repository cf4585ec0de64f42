import { readBotSpec } from "../../bench/bots/spec.ts";
import { SeedRunner } from "../../bench/eval/seed-runner.ts";
import { loadGame } from "../../bench/load-game.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionWriter } from "../../replays/store/sessions/sessions.ts";

/** Plays seeds 1 to `count` in this thread, as one job of `eval` does, and returns the results. */
export async function resultsOf(name, bots, count, more = {}) {
  const game = await loadGame(name);
  using db = more.record && new Database(more.record.db, "write");
  const job = new SeedRunner(game, {
    game: name,
    options: game.options({}),
    bots: bots.map((bot) => readBotSpec(game, bot)),
    lineups: bots.map((_, bot) => [bot]),
    first: 1,
    last: count,
    maxSteps: 200,
    reactionMs: 500,
    timeoutMs: 20_000,
    ...more,
  }, db && new SessionWriter(db, game));
  try {
    return [...await job.play(1, 1), ...await job.play(2, count - 1)].flat();
  } finally {
    await job.close();
  }
}

/** A batch that reaches seeds too large to guess, so that no bot plays ahead. */
export const STEP_BY_STEP = { last: 2 ** 40 };
