import { builtInGame } from "../../games/catalog.ts";
import { at, InputError } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import type { Challenge } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import type { Filter } from "../../replays/store/filter.ts";
import { zonedTime } from "../zoned-time.ts";
import type { Flags } from "../flags.ts";
import { note } from "../output.ts";
import { requireChallenge } from "./choose.ts";

/** What the flags of `scores` and `stats` choose. Each date is echoed as it was understood. */
export async function filterOf(
  db: Database,
  flags: Flags,
  game: Pick<Game, "id"> | Game | undefined,
): Promise<Omit<Filter, "challenges"> & { challenges?: Challenge[] }> {
  const date = async (use: "since" | "until"): Promise<number | undefined> => {
    const typed = flags[use];
    if (typed === undefined) return;
    const { readDate } = await import("../dates.ts");
    const ms = at(`--${use}`, () => readDate(typed, use));
    note(`Games begun ${use} ${zonedTime(ms)}.`);
    return ms;
  };
  const loaded = game && ("start" in game ? game : builtInGame(game.id));
  const named = flags.challenge?.map((name) => requireChallenge(db, name, loaded));
  const challenges = named && [...new Map(named.map((one) => [one.slug, one])).values()];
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
