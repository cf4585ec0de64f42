// What `eval --challenge` prints and writes. None of it has a seed: games are known by their
// rounds.

import type { GameResult, Unit } from "../../../bench/eval/plan.ts";
import { modulesOf } from "../../../bench/load-game.ts";
import { hasSeats } from "../../../games/core/game.ts";
import { unknownFieldWarning } from "../../../replays/play/agent.ts";
import { describeIncomplete } from "../../../replays/reports/contest.ts";
import { BOM, csv } from "../../../replays/reports/csv.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { shortId } from "../../../replays/session/log.ts";
import { entriesOf } from "../../../replays/store/contests/entries.ts";
import { countedGames } from "../../../replays/store/contests/games.ts";
import { contestResults } from "../../../replays/store/contests/results.ts";
import { commandLine, sessionCommand } from "../../process/command-line.ts";
import { writeResult } from "../../process/files.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { contestLines } from "../scores/contests.ts";
import type { ContestSettings } from "./contest-settings.ts";
import type { ContestRun } from "./contest.ts";

/** About how many games are read at once for the CSV file. */
const CSV_GAMES = 50_000;

/**
 * Explains each entry's first forfeit of each kind. A bot's error may tell of a secret game, so it
 * goes to standard error, and stays out of the report that is passed on.
 */
export class ForfeitNotes {
  readonly #seen = new Set<string>();

  constructor(readonly run: ContestRun) {}

  add(unit: Unit, results: GameResult[]): void {
    const { flags, plan, entries } = this.run;
    const lineup = plan.lineups[unit.lineup];
    for (const [i, { ending, failure, session, unknownFields = [] }] of results.entries()) {
      for (const [bot, field] of unknownFields) {
        this.#printOnce(
          `${bot} field ${field}`,
          `${entries[bot].name}: ${unknownFieldWarning(field)}`,
        );
      }
      if (!failure) continue;
      const bot = lineup[failure.seat];
      const other = lineup.find((other) => other !== bot);
      const against = other === undefined ? "" : ` against ${entries[other].name}`;
      const seat = other === undefined ? [] : ["--seat", String(failure.seat)];
      const game = modulesOf(plan.game);
      this.#printOnce(
        `${bot} ${ending}`,
        `${entries[bot].name} forfeits round ${unit.from + i}${against}: ${failure.message}`,
        `  See it: ${sessionCommand({ ...flags, game }, "replay", shortId(session!), ...seat)}`,
      );
    }
  }

  #printOnce(key: string, ...lines: string[]): void {
    if (!this.#seen.has(key)) printNote(...lines.map(escapeControls));
    this.#seen.add(key);
  }
}

/** Prints the whole contest's table. `played` is how many of its games this run played. */
export async function printContestReport(
  run: ContestRun,
  { limits, sandbox }: ContestSettings,
  played: number,
): Promise<void> {
  const { db, flags, game, contest } = run;
  const results = contestResults(db, contest);
  const { ranking, against, games, missing, waiting } = results;
  if (flags.output) await writeResult(flags, gamesCsv(run, games));
  const leftOut = entriesOf(db, contest).flatMap(({ name, error }) => error ? { name, error } : []);
  const gap = describeIncomplete(contest, results);
  if (flags.json) {
    const { name: challenge, options, rounds } = contest;
    const pairs = against.flatMap((row, a) =>
      row.flatMap((pair, b) =>
        pair ? { name: ranking[a].name, against: ranking[b].name, ...pair } : []
      )
    );
    printJson({
      ...{ game: game.id, challenge, options, seeds: null, rounds, limits, sandbox },
      ...{ games, played, missing, ranking, ...hasSeats(game) && { pairs }, waiting, leftOut },
    });
  } else {
    const title = `${contest.name}: ${game.id}, ${formatCount(contest.rounds, "round")}`;
    const table = contestLines(results);
    print(escapeControls(`${title}, ${formatCount(games, "game")}`), ...table.length ? [""] : []);
    print(...table);
    if (leftOut.length) print("", "Left out, since they could not make a move:");
    print(...leftOut.map(({ name }) => escapeControls(`  ${name}`)));
  }
  const earlier = games > played ? `; ${formatNumber(games - played)} were stored already` : "";
  printNote(`Played ${formatCount(played, "game")}${earlier}.`);
  if (gap) return printNote(escapeControls(gap));
  if (games === 0) return;
  const close = commandLine(
    "challenge",
    "close",
    contest.slug,
    ...flags.db ? ["--db", flags.db] : [],
  );
  printNote(escapeControls(`To publish its replays, and take no more entries: ${close}`));
}

/** Yields every game that counts, as CSV. `games` is how many there are. */
function* gamesCsv({ db, game, contest }: ContestRun, games: number): Generator<string> {
  const seated = hasSeats(game);
  const sides = seated ? ["bot_0", "bot_1", "points_0", "points_1"] : ["bot", "score"];
  yield BOM + csv([["round", ...sides, "ending", "steps", "session"]]);
  const step = Math.ceil(contest.rounds * CSV_GAMES / (games + 1));
  for (let first = 1; first <= contest.rounds; first += step) {
    yield csv(
      countedGames(db, contest, first, first + step - 1).map((one) => [
        one.round,
        ...seated ? [one.entry, one.opponent, one.score, 1 - one.score] : [one.entry, one.score],
        one.ending,
        one.steps,
        one.session,
      ]),
    );
  }
}
