// Resolves command-line text to a registered player, a challenge or an entry of a contest.

import { GAMES } from "../../games/catalog.ts";
import { didYouMean, InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { foldName, fullName } from "../../replays/session/names.ts";
import {
  type Challenge,
  findChallenge,
  listChallenges,
} from "../../replays/store/club/challenges.ts";
import { type Account, accountsNamed, listPlayers } from "../../replays/store/club/players.ts";
import { entriesOf, type Entry } from "../../replays/store/contests/entries.ts";
import type { Database } from "../../replays/store/db/database.ts";

/** Returns the account that matches `NAME` or `NAME, CITY`, if any. Throws if several match. */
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

/** Finds a challenge by name, or throws. The name `daily` means the daily challenge of `game`. */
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

export function requireEntry(db: Database, contest: Challenge, name: string): Entry {
  if (!contest.bots) throw new InputError(`${contest.name} is for people, so it has no entries`);
  const entries = entriesOf(db, contest);
  const found = entries.find((entry) => foldName(entry.name) === foldName(name));
  if (found) return found;
  const hint = didYouMean(name, entries.map((entry) => entry.name));
  throw new InputError(`${contest.name} has no entry ${quote(name)}.${hint}`);
}
