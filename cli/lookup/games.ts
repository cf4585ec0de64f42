// From what the user typed to a game and its options.

import { loadGame, ownModules } from "../../bench/load-game.ts";
import { builtInGame } from "../../games/catalog.ts";
import { at, InputError, quote } from "../../games/core/errors.ts";
import { type Game, hasSeats, underRules } from "../../games/core/game.ts";
import { assignAll, readAssignment } from "../../games/core/set-options.ts";
import { findGame } from "../../replays/session/find-game.ts";
import type { Header } from "../../replays/session/header.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { storedSeats } from "../../replays/store/sessions/seat-rows.ts";
import { holdsGame } from "../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../flags/shared.ts";

/** The games of `--game`, and then those of REPRISE_GAMES. */
export function ownGames(flags: SessionFlags): Promise<Game[]> {
  return Promise.all([...flags.game ?? [], ...ownModules()].map(loadGame));
}

export function notBuiltIn(id: string): string {
  return `${quote(id)} is not a built-in game; name its module with --game or in REPRISE_GAMES`;
}

/** Finds the rules that a session was played under, among the built-in games and the user's own. */
export async function gameFinder(flags: SessionFlags): Promise<(header: Header) => Game> {
  const own = await ownGames(flags);
  return (header) => {
    const game = findGame(header, own);
    if (game) return underRules(game, header.rules);
    const which = builtInGame(header.game) ? "this " : "";
    throw new InputError(which + notBuiltIn(header.game));
  };
}

/** `options` with each `--set` applied, resolved by the game. */
export function withSettings(
  game: Game,
  flags: { set?: string[] },
  options: unknown = {},
): unknown {
  const place = "--set";
  const settings = (flags.set ?? []).map((text) => ({
    ...at(place, () => readAssignment(text, "flag")),
    place,
  }));
  return assignAll(game, at(game.id, () => game.options(options)), settings);
}

export type NamedGame = Pick<Game, "id"> & Partial<Game>;

/**
 * A game by its id or its module. One that the database holds may be known by its id alone. That
 * goes for a user's own game for one too, where a built-in game with seats has taken its id since.
 */
export async function namedGame(db: Database, name: string): Promise<NamedGame> {
  const id = name.toLowerCase(), builtIn = builtInGame(id);
  if ((builtIn && !hasSeats(builtIn)) || !holdsGame(db, id)) return await loadGame(name);
  const seats = storedSeats(db, id);
  return seats ? builtIn ?? { id, seats } : { id };
}
