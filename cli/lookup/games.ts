// Resolves command-line text to a game and its options.

import { loadGame, loadOwnGames } from "../../bench/load-game.ts";
import { builtInGame } from "../../games/catalog.ts";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { type Game, gameWithRules, hasSeats, versionOf } from "../../games/core/game.ts";
import { assignAll, readAssignment } from "../../games/core/set-options.ts";
import { findGame } from "../../replays/session/find-game.ts";
import type { Header } from "../../replays/session/header.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { storedSeats } from "../../replays/store/sessions/seat-rows.ts";
import { hasSessionsOf } from "../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../flags/shared.ts";

/**
 * Loads the user's own games: those of `--game`, and then those of REPRISE_GAMES. Modules that are
 * versions of one game give one game.
 */
export async function ownGames(flags: SessionFlags): Promise<Game[]> {
  return (await loadOwnGames(flags.game)).map(({ game }) => game);
}

export function notBuiltIn(id: string): string {
  return `${quote(id)} is not a built-in game; name its module with --game or in REPRISE_GAMES`;
}

/**
 * Returns a function that finds a session's game, under the rules version it was played with, among
 * the built-in games and the user's own. That function throws if the game is unknown. If only that
 * version is missing, it throws too, unless `orLatest` asks for the current version instead.
 */
export async function gameFinder(
  flags: SessionFlags,
): Promise<(header: Header, options?: { orLatest?: boolean }) => Game> {
  const own = await ownGames(flags);
  return (header, { orLatest } = {}) => {
    const game = findGame(header, own);
    if (game && orLatest && !versionOf(game, header.rules)) return game;
    if (game) return gameWithRules(game, header.rules);
    const which = builtInGame(header.game) ? "this " : "";
    throw new InputError(which + notBuiltIn(header.game));
  };
}

/** Returns `options` with each `--set` applied, validated and completed by the game. */
export function withSettings(
  game: Game,
  flags: { set?: string[] },
  options: unknown = {},
): unknown {
  const place = "--set";
  const settings = (flags.set ?? []).map((text) => ({
    ...withErrorPlace(place, () => readAssignment(text, "flag")),
    place,
  }));
  return assignAll(game, withErrorPlace(game.id, () => game.options(options)), settings);
}

export type NamedGame = Pick<Game, "id"> & Partial<Game>;

/**
 * Finds a game by id or module path. A user's game that has stored sessions is not loaded: the
 * result has only its id and any seat count. This also applies to a user's single-player game that
 * shares its id with a built-in game that has seats.
 */
export async function namedGame(db: Database, name: string): Promise<NamedGame> {
  const id = name.toLowerCase();
  const builtIn = builtInGame(id);
  if ((builtIn && !hasSeats(builtIn)) || !hasSessionsOf(db, id)) return await loadGame(name);
  const seats = storedSeats(db, id);
  return seats ? builtIn ?? { id, seats } : { id };
}
