// From what the user typed to a registered player, a challenge, or a choice of sessions.

import { builtInGame, GAMES } from "../../games/catalog.ts";
import { at, didYouMean, InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { fullName } from "../../replays/names.ts";
import { type Challenge, findChallenge, listChallenges } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import type { Filter } from "../../replays/store/filter.ts";
import { type Account, accountsNamed, listPlayers } from "../../replays/store/players.ts";
import { readDate, zonedTime } from "../dates.ts";
import type { Flags } from "../flags.ts";
import { note } from "../output.ts";

/** The registered player whom `NAME` or `NAME, CITY` names, if it names one. */
export function namedAccount(db: Database, text: string | undefined): Account | undefined {
  if (!text) return;
  const [account, ...others] = accountsNamed(db, text);
  if (others.length === 0) return account;
  throw new InputError(
    `several players are called ${quote(text)}; add the city, as in ${quote(fullName(account))}`,
  );
}

export function requireAccount(db: Database, text: string): Account {
  const account = namedAccount(db, text);
  if (account) return account;
  const hint = didYouMean(text, listPlayers(db).map(fullName));
  throw new InputError(
    `${quote(text)} is not registered.${hint || " `reprise players list` lists those who are."}`,
  );
}

/** `daily` is that of `game`. */
export function requireChallenge(db: Database, name: string, game?: Game): Challenge {
  const found = findChallenge(db, name, game && [game]) ?? findChallenge(db, name, GAMES);
  if (found) return found;
  if (name.trim().toLowerCase() === "daily") {
    throw new InputError("each game has its own daily challenge; name one, as in daily-flappy");
  }
  const hint = didYouMean(name, listChallenges(db).map(({ name }) => name));
  throw new InputError(
    `there is no challenge ${quote(name)}.${hint || " `reprise challenge list` lists them."}`,
  );
}

/** What the flags of `scores` and `stats` choose. Each date is echoed as it was understood. */
export function filterOf(
  db: Database,
  flags: Flags,
  game: Pick<Game, "id"> | Game | undefined,
): Omit<Filter, "challenges"> & { challenges?: Challenge[] } {
  const date = (use: "since" | "until"): number | undefined => {
    const typed = flags[use];
    if (typed === undefined) return;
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
  return { sinceMs: date("since"), untilMs: date("until"), rules, imported, challenges };
}

/** Such as `Week 1 closes on Fri 2030-05-17 16:00 (UTC).` */
export function closing({ name, open, closesMs }: Challenge): string {
  if (closesMs === null) return `${name} is open until it is closed by hand.`;
  return `${name} ${open ? "closes" : "closed"} on ${zonedTime(closesMs)}.`;
}
