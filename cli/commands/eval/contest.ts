// `eval --challenge`: enters bots in a contest, and plays the games that its table lacks.

import type { BotSpec } from "../../../bench/bots/spec.ts";
import { playUnits } from "../../../bench/eval/batch.ts";
import { unitsOfPart } from "../../../bench/eval/part.ts";
import type { GameResult, Plan, Unit } from "../../../bench/eval/plan.ts";
import { unitsOf } from "../../../bench/eval/units.ts";
import { InputError } from "../../../games/core/errors.ts";
import { type Game, hasSeats } from "../../../games/core/game.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { pairings } from "../../../replays/reports/tournament.ts";
import { verify } from "../../../replays/session/verify.ts";
import type { Challenge } from "../../../replays/store/club/challenges.ts";
import {
  type Entry,
  requireOpen,
  seatsOf,
  seedsOf,
} from "../../../replays/store/contests/entries.ts";
import { anyGameOf, countGames, roundsPlayed } from "../../../replays/store/contests/games.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { requireChallenge } from "../../lookup/club.ts";
import { openDatabase } from "../../lookup/database.ts";
import { catchInterrupts, interrupted } from "../../process/interrupt.ts";
import { printNote } from "../../process/output.ts";
import type { EvalFlags } from "../eval.ts";
import { enterBots, playableUnits } from "./contest-entries.ts";
import { ForfeitNotes, printContestReport } from "./contest-report.ts";
import { settingsFor } from "./contest-settings.ts";
import { printContestPart } from "./part.ts";
import { GameProgress } from "./progress.ts";

/** One run of `eval` on a contest. `entries` has one for each of the plan's bots. */
export interface ContestRun {
  db: Database;
  flags: EvalFlags;
  game: Game;
  contest: Challenge;
  plan: Plan;
  entries: Entry[];
  /** The bots that have had no trial in this run, because they passed one in an earlier run. */
  untried: BotSpec[];
  jobs: number;
}

/** `source` is a built-in game's id or a module's path, and `words` are the values of `--bot`. */
export async function runContest(
  flags: EvalFlags,
  game: Game,
  source: string,
  words: string[],
): Promise<void> {
  const [name, another] = flags.challenge!;
  if (another !== undefined) throw new InputError("one contest is played at a time");
  if (flags.part && flags.output) {
    throw new InputError("--output lists a whole contest, so give it to the eval without --part");
  }
  using db = await openDatabase(flags, "write");
  const contest = requireChallenge(db, name, game);
  requirePlayable(db, contest, game);
  const settings = settingsFor(db, contest, flags);
  const { maxSteps, reaction, timeout, text, retries } = settings.limits;
  const plan: Plan = {
    game: source,
    options: contest.options,
    bots: [],
    lineups: [],
    first: 1,
    last: contest.rounds,
    maxSteps,
    reactionMs: reaction,
    timeoutMs: timeout,
    text,
    retries,
  };
  const jobs = flags.jobs ?? navigator.hardwareConcurrency;
  const run: ContestRun = { db, flags, game, contest, plan, entries: [], untried: [], jobs };
  catchInterrupts();
  await enterBots(run, words, settings);
  if (interrupted.aborted) return printNote("Interrupted before the first game.");
  const { entries } = run;
  plan.lineups = hasSeats(game) ? pairings(entries.length, game.seats) : entries.map((_, i) => [i]);
  plan.contestSeeds = seedsOf(db, contest);
  plan.record = { db: db.path, identities: entries.map(({ identity }) => identity) };
  const { part } = flags;
  const units = [...part ? unitsOfPart(plan, part) : unitsOf(plan)];
  const played = await playMissing(run, units);
  if (interrupted.aborted) {
    const games = formatCount(played, "game");
    return printNote(`Interrupted after ${games}. The same command continues from there.`);
  }
  if (part) printContestPart(run, part, units, played);
  else await printContestReport(run, settings, played);
}

/** Throws unless `contest` is an open contest of `game`, as the game is today. */
function requirePlayable(db: Database, contest: Challenge, game: Game): void {
  const { name, bots, rules, options } = contest;
  if (!bots) {
    throw new InputError(
      `${name} is a challenge for people, which bots cannot enter; ` +
        "`reprise challenge create --bots` makes a contest",
    );
  }
  if (contest.game !== game.id) {
    throw new InputError(`${name} is a contest of ${contest.game}, not of ${game.id}`);
  }
  requireOpen(db, contest);
  const advice = "play it with the game as it was, or create another contest";
  if (rules !== game.rules) {
    throw new InputError(
      `${name} has version ${rules} of the rules, and ${game.id} is at ${game.rules}; ${advice}`,
    );
  }
  const earlier = anyGameOf(db, contest);
  if (
    seatsOf(db, contest) !== (hasSeats(game) ? game.seats : 1) ||
    JSON.stringify(game.options(options) ?? {}) !== JSON.stringify(options) ||
    earlier && verify(game, earlier)
  ) {
    throw new InputError(`${game.id} has changed since ${name} began; ${advice}`);
  }
}

/**
 * Plays those of `wanted` that lack a game, and counts each in the table as it ends. Returns how
 * many games were played, without those that were found in the database.
 */
async function playMissing(run: ContestRun, wanted: Unit[]): Promise<number> {
  const { db, contest, plan, entries, jobs } = run;
  const lineups = plan.lineups.map((bots) => bots.map((bot) => entries[bot]));
  const counted = lineups.map((lineup) => roundsPlayed(db, lineup));
  const isMissing = ({ lineup, from, count }: Unit): boolean =>
    Array.from({ length: count }).some((_, i) => !counted[lineup].has(from + i));
  const units = await playableUnits(run, wanted.filter(isMissing));
  using progress = new GameProgress(units.reduce((sum, { count }) => sum + count, 0));
  plan.counter = progress.counter;
  const forfeits = new ForfeitNotes(run);
  let played = 0;
  for await (const { unit, results } of playUnits(plan, units, jobs, interrupted)) {
    const lineup = lineups[unit.lineup];
    const asGame = (result: GameResult) => ({ ...result, session: result.session!, lineup });
    countGames(db, contest, results.map(asGame));
    forfeits.add(unit, results);
    played += results.filter(({ reused }) => !reused).length;
    progress.update();
  }
  return played;
}
