// Resolves command-line text to a session.

import { existsSync } from "node:fs";
import { builtInGame } from "../../games/catalog.ts";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Log } from "../../replays/session/log.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { findSession } from "../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { openDatabase } from "./database.ts";
import { gameFinder } from "./games.ts";

/**
 * Whether `name` refers to a file, not a stored session. Ids contain no dots or slashes, and `last`
 * or a name that looks like an id is never treated as a file.
 */
export function isFilePath(name: string): boolean {
  return /[./\\]/.test(name) || (!/^(last|[0-9a-f-]+)$/i.test(name) && existsSync(name));
}

/** Reads a recording. `pause` is awaited before each chunk of the file. */
export async function readRecordingFile(path: string, pause?: () => Promise<void>): Promise<Log> {
  const { readRecording } = await import("../../replays/formats/recording.ts");
  return readRecording(path, fileBytes(path), pause);
}

/** Loads a session by id, `last` or file path. The database is not opened for a file. */
export async function loadLog(flags: SessionFlags, name: string): Promise<Log> {
  if (isFilePath(name)) return readRecordingFile(name);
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

/** Verifies a session and returns its game. Throws if it fails, with `name` in the message. */
export async function verifiedGame(flags: SessionFlags, name: string, log: Log): Promise<Game> {
  const find = await gameFinder(flags);
  return withErrorPlace(name, () => {
    const game = find(log);
    requireVerified(game, log);
    return game;
  });
}
