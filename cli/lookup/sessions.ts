// From what the user typed to a session.

import { existsSync } from "node:fs";
import { builtInGame } from "../../games/catalog.ts";
import { at, InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Log } from "../../replays/session/log.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { findSession } from "../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { openDatabase } from "./database.ts";
import { gameFinder } from "./games.ts";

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
export async function loadLog(flags: SessionFlags, name: string): Promise<Log> {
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

/** The game of the session that the user called `name`. Throws unless the session verifies. */
export async function verifiedGame(flags: SessionFlags, name: string, log: Log): Promise<Game> {
  const find = await gameFinder(flags);
  return at(name, () => {
    const game = find(log);
    requireVerified(game, log);
    return game;
  });
}
