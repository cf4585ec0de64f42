// `eval --part K/N`: the flag, its checks, and what a part says of itself.

import { InvalidArgumentError } from "commander";
import type { Part } from "../../../bench/eval/part.ts";
import type { Unit } from "../../../bench/eval/plan.ts";
import { InputError } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { partKeys } from "../../../replays/store/sessions/batches.ts";
import { type Flag, flag } from "../../flags/declare.ts";
import { openDatabase } from "../../lookup/database.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import type { EvalFlags } from "../eval.ts";
import type { ContestRun } from "./contest.ts";

const MAX_PARTS = 100_000;

function readPart(text: string): Part {
  const [, number, count] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.map(Number) ?? [];
  if (number >= 1 && number <= count && count <= MAX_PARTS) return { number, count };
  throw new InvalidArgumentError(
    count > MAX_PARTS
      ? "There can be at most 100,000 parts."
      : count > 0
      ? `Parts are numbered from 1, so these are 1/${count} to ${count}/${count}.`
      : "It must be K/N, such as 2/4 for the second of four parts.",
  );
}

export const part: Flag<Part | undefined> = flag(
  "--part <k/n>",
  "play only the kth of n shares, for import to bring together",
  readPart,
);

/** Throws if nothing could use the games of a batch's part. A contest always keeps its games. */
export async function requireUsablePart(flags: EvalFlags, { number }: Part): Promise<void> {
  if (!flags.record && (flags.hidden || !flags.output)) {
    throw new InputError(
      "--part needs --record, since import brings the parts together from their databases",
    );
  }
  if (!flags.hidden) return;
  using db = await openDatabase(flags, "read");
  if (partKeys(db).length > 0) return;
  const cause = "the parts of a hidden batch get their seeds from copies of one database, and " +
    `${db.path} is new or from an earlier release`;
  if (number > 1) throw new InputError(`${cause}. Play part 1 first, and copy its database`);
  printNote(escapeControls(`Copy this database for the other parts: ${cause}.`));
}

/** Returns the lines that end a part's report. */
export function onlyAPart({ record, challenge }: EvalFlags, { number, count }: Part): string[] {
  const only = `This is only part ${number} of ${count}.`;
  if (!record && !challenge) return [only];
  return [
    `${only} For the whole table, import every part's database,`,
    "and run the same command without --part.",
  ];
}

/** Having nothing to play is no error, so that one number of tasks suits a batch of any size. */
export function printEmptyPart(flags: EvalFlags, game: Game, part: Part): void {
  if (flags.json) return printJson({ game: game.id, games: 0, part });
  const shares = flags.challenge ? "blocks of games" : "seeds";
  print(`Part ${part.number} of ${part.count} is empty: there are fewer ${shares} than parts.`);
}

/** Prints no table, since a part has some of the pairings and lacks others. */
export function printContestPart(run: ContestRun, part: Part, units: Unit[], played: number): void {
  const { flags, game, contest, plan } = run;
  const games = units.reduce((sum, { count }) => sum + count, 0);
  if (flags.json) return printJson({ game: game.id, challenge: contest.name, games, part, played });
  if (games === 0) return printEmptyPart(flags, game, part);
  const all = formatCount(contest.rounds * plan.lineups.length, "game");
  const earlier = games > played ? `, and had ${formatNumber(games - played)} already` : "";
  print(
    escapeControls(`${contest.name}: played ${formatNumber(played)} of its ${all}${earlier}.`),
    ...onlyAPart(flags, part),
  );
}
