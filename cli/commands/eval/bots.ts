// Turns the values of `--bot` into the bots of a batch, and tells the user who is not among them.

import { parse } from "node:path";
import { readContestBot } from "../../../bench/bots/contest-bot.ts";
import { withDistinctNames } from "../../../bench/bots/distinct-names.ts";
import { type LeftOut, readFolder } from "../../../bench/bots/folder.ts";
import { type BotSpec, namesFolder, readBotSpec } from "../../../bench/bots/spec.ts";
import { seedAt } from "../../../bench/eval/hidden.ts";
import type { Plan } from "../../../bench/eval/plan.ts";
import { sessionId } from "../../../bench/eval/session-id.ts";
import { playTrials } from "../../../bench/eval/trial.ts";
import { InputError } from "../../../games/core/errors.ts";
import { type Game, hasSeats } from "../../../games/core/game.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { pairings } from "../../../replays/reports/tournament.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { commandLine, shellWord } from "../../process/command-line.ts";
import { interrupted } from "../../process/interrupt.ts";
import { printNote, showStatus } from "../../process/output.ts";

/** The bots that may play, and those that may not. */
export interface Entrants {
  bots: BotSpec[];
  leftOut: LeftOut[];
}

/**
 * Reads every bot that `words` name, unless it has been read already. An entry of a folder that
 * cannot be run is left out.
 */
export function readBots(
  game: Game,
  words: (string | BotSpec)[],
  { allow = [], contest = false }: { allow?: readonly string[]; contest?: boolean },
): Entrants {
  const all = words.map((word) =>
    typeof word !== "string"
      ? { bots: [word], leftOut: [] }
      : namesFolder(game, word)
      ? readEntries(game, word, allow)
      : { bots: [(contest ? readContestBot : readBotSpec)(game, word, allow)], leftOut: [] }
  );
  const bots = withDistinctNames(all.flatMap(({ bots }) => bots));
  return {
    // A bot that is named twice plays itself, but a contest has each entry once.
    bots: contest ? [...new Map(bots.map((bot) => [bot.player, bot])).values()] : bots,
    leftOut: all.flatMap(({ leftOut }) => leftOut),
  };
}

function readEntries(game: Game, folder: string, allow: readonly string[]): Entrants {
  const { bots, leftOut, passedOver } = readFolder(game, folder, allow);
  for (const { path, reason } of passedOver) {
    printNote(escapeControls(`Passed over ${path}${reason ? `: ${reason}` : ""}`));
  }
  leftOut.forEach(printLeftOut);
  if (bots.length + leftOut.length === 0) {
    throw new InputError(
      `${folder} holds no entries: no TypeScript, JavaScript, Python or executable, and no folder`,
    );
  }
  if (bots.some(({ name }) => /^(main|bot)$/i.test(name))) {
    const example = shellWord(`${parse(folder).base}=${folder}`);
    printNote(escapeControls(`Each file is an entry. If the folder is one bot: --bot ${example}`));
  }
  return { bots, leftOut };
}

/** Returns the lineups of a batch of `bots`. Throws if they are too few for a game. */
export function lineupsFor(game: Game, given: string, bots: BotSpec[]): number[][] {
  if (bots.length === 0) {
    throw new InputError("every bot was left out, so there is nothing to play");
  }
  if (!hasSeats(game)) return bots.map((_, bot) => [bot]);
  if (bots.length > 1) return pairings(bots.length, game.seats);
  const [{ name, source = name }] = bots;
  const example = commandLine("eval", given, "--bot", source, "random");
  throw new InputError(`bots play ${game.id} against each other, so name two or more: ${example}`);
}

/**
 * Plays the trials of a batch that is no contest, and takes those who fail out of `plan`. A plain
 * bot file or command has no trial, and nor has an entry whose first game is stored already.
 */
export async function admitToBatch(
  game: Game,
  plan: Plan,
  jobs: number,
  db: Database | undefined,
): Promise<LeftOut[]> {
  const identities = plan.record?.identities ?? [];
  const isStored = (lineup: number[]): boolean => {
    const id = sessionId(
      game,
      plan,
      lineup.map((bot) => identities[bot]),
      seedAt(plan, plan.first),
    );
    return summaryOf(db!, id) !== undefined;
  };
  const isTried = ({ entry, isNamed }: BotSpec, bot: number): boolean =>
    Boolean(entry || isNamed) &&
    !(db && plan.lineups.some((lineup) => lineup.includes(bot) && isStored(lineup)));
  const { bots, leftOut } = await admit(game, plan, { jobs, isTried });
  if (plan.record) {
    plan.record.identities = identities.filter((_, i) => bots.includes(plan.bots[i]));
  }
  if (leftOut.length > 0 && hasSeats(game) && bots.length === 1) {
    throw new InputError(`only ${bots[0].name} is left, and it has nobody to play`);
  }
  plan.bots = bots;
  plan.lineups = lineupsFor(game, plan.game, bots);
  return leftOut;
}

/**
 * Gives a trial to each of the plan's bots that `isTried` chooses, and returns those who stay. Call
 * it once the plan has its limits. If it is interrupted, those who were not yet tried stay.
 */
export async function admit(
  game: Game,
  plan: Plan,
  { jobs, isTried }: { jobs: number; isTried: (bot: BotSpec, index: number) => boolean },
): Promise<Entrants> {
  const tried = plan.bots.filter((bot, i) => bot.command && isTried(bot, i));
  const errors = await tryBots(game, plan, tried, jobs);
  const leftOut = tried.filter((bot) => errors.has(bot))
    .map((bot) => ({ name: bot.player, error: errors.get(bot)! }));
  leftOut.forEach(printLeftOut);
  return { bots: plan.bots.filter((bot) => !errors.has(bot)), leftOut };
}

/** Plays the trials of `bots`, and returns the error of each that failed. */
export async function tryBots(
  game: Game,
  plan: Plan,
  bots: BotSpec[],
  jobs: number,
): Promise<Map<BotSpec, string>> {
  if (bots.length === 0) return new Map();
  showStatus(`Playing ${formatCount(bots.length, "trial")}`);
  return await playTrials(game, plan, bots, jobs, interrupted).finally(() => showStatus(""));
}

function printLeftOut({ name, error }: LeftOut): void {
  printNote(escapeControls(`Left out ${name}: ${error}`));
}
