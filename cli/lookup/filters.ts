import { builtInGame } from "../../games/catalog.ts";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { zonedTime } from "../../replays/reports/times.ts";
import type { Challenge } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import type { Filter } from "../../replays/store/sessions/filter.ts";
import { flag, type FlagValues, toggle } from "../flags/declare.ts";
import { wholeNumber } from "../flags/parsers.ts";
import { printNote } from "../process/output.ts";
import { requireChallenge } from "./club.ts";

export const FILTER_FLAGS = {
  since: flag("--since <date>", 'only games begun from then on, such as monday or "1 May"'),
  until: flag("--until <date>", "only games begun up to then"),
  rules: flag("--rules <n>", "only games under this version of the rules", wholeNumber(0)),
  imported: toggle("--no-imported", "leave out what came by import"),
};

/** Builds a filter from the flags of `scores` or `stats`, and prints how each date was parsed. */
export async function filterOf(
  db: Database,
  flags: FlagValues<typeof FILTER_FLAGS> & { challenge?: string[] },
  game: Pick<Game, "id"> | Game | undefined,
): Promise<Omit<Filter, "challenges"> & { challenges?: Challenge[] }> {
  const date = async (use: "since" | "until"): Promise<number | undefined> => {
    const typed = flags[use];
    if (typed === undefined) return;
    const { readDate } = await import("../../replays/reports/dates.ts");
    const ms = withErrorPlace(`--${use}`, () => readDate(typed, use));
    printNote(`Games begun ${use} ${zonedTime(ms)}.`);
    return ms;
  };
  const loaded = game && ("start" in game ? game : builtInGame(game.id));
  const named = flags.challenge?.map((name) => requireChallenge(db, name, loaded));
  const challenges = named && [...new Map(named.map((found) => [found.slug, found])).values()];
  if (game && challenges?.every((challenge) => challenge.game !== game.id)) {
    const [{ name, game: other }] = challenges;
    throw new InputError(`${name} is a challenge of ${other}, not of ${game.id}`);
  }
  const { rules, imported } = flags;
  return {
    sinceMs: await date("since"),
    untilMs: await date("until"),
    rules,
    imported,
    challenges,
  };
}
