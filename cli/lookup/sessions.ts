// From what the user typed to a database, a session or a game.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadGame, ownModules } from "../../bench/load-game.ts";
import { builtInGame } from "../../games/catalog.ts";
import { at, InputError, quote } from "../../games/core/errors.ts";
import { type Game, hasSeats, underRules } from "../../games/core/game.ts";
import { assignAll, readAssignment } from "../../games/core/set-options.ts";
import { findGame } from "../../replays/session/find-game.ts";
import type { Header } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import type { Mode } from "../../replays/store/db/connect.ts";
import { Database } from "../../replays/store/db/database.ts";
import { storedSeats } from "../../replays/store/sessions/seat-rows.ts";
import { findSession, holdsGame } from "../../replays/store/sessions/sessions.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { fileBytes } from "../process/file-bytes.ts";
import type { Flags } from "../flags/parsers.ts";

export async function databasePath(flags: Flags): Promise<string> {
  return flags.db || Deno.env.get("REPRISE_DB") ||
    join((await import("env-paths")).default("reprise", { suffix: "" }).data, "reprise.db");
}

export async function openDatabase(flags: Flags, mode: Mode): Promise<Database> {
  return new Database(await databasePath(flags), mode);
}

/** No id holds a dot or a slash, and `last` is never a file. */
export function namesFile(name: string): boolean {
  return /[./\\]/.test(name) || (!/^(last|[0-9a-f-]+)$/i.test(name) && existsSync(name));
}

/** `pause` is awaited before each piece of the file. */
export async function readRecordingFile(path: string, pause?: () => Promise<void>): Promise<Log> {
  const { readRecording } = await import("../../replays/formats/recording.ts");
  return readRecording(path, fileBytes(path), pause);
}

/** The session that an id, `last` or a file's name stands for. A file needs no database. */
export async function loadLog(flags: Flags, name: string): Promise<Log> {
  if (namesFile(name)) return readRecordingFile(name);
  const game = name.toLowerCase();
  if (builtInGame(game)) {
    throw new InputError(
      `${game} is a game, not a session. \`reprise list ${game}\` lists its sessions, and ` +
        `\`reprise scores ${game} --output scores.csv\` exports its scores.`,
    );
  }
  using db = await openDatabase(flags, "read");
  return findSession(db, name);
}

/** The games of `--game`, and then those of REPRISE_GAMES. */
export function ownGames(flags: Flags): Promise<Game[]> {
  return Promise.all([...flags.game ?? [], ...ownModules()].map(loadGame));
}

export function notBuiltIn(id: string): string {
  return `${quote(id)} is not a built-in game; name its module with --game or in REPRISE_GAMES`;
}

/** Finds the rules that a session was played under, among the built-in games and the user's own. */
export async function gameFinder(flags: Flags): Promise<(header: Header) => Game> {
  const own = await ownGames(flags);
  return (header) => {
    const game = findGame(header, own);
    if (game) return underRules(game, header.rules);
    const which = builtInGame(header.game) ? "this " : "";
    throw new InputError(which + notBuiltIn(header.game));
  };
}

/** The game of the session that the user called `name`. Throws unless the session verifies. */
export async function verifiedGame(flags: Flags, name: string, log: Log): Promise<Game> {
  const find = await gameFinder(flags);
  return at(name, () => {
    const game = find(log);
    requireVerified(game, log);
    return game;
  });
}

/** `options` with each `--set` applied, resolved by the game. */
export function withSettings(game: Game, flags: Flags, options: unknown = {}): unknown {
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
