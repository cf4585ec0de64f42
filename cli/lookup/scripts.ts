// A script with a seed determines a whole session, so `replay` and `diff` accept one as a session.

import { existsSync } from "node:fs";
import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { lines } from "../../replays/formats/lines.ts";
import type { Script } from "../../replays/formats/script.ts";
import { playOn } from "../../replays/play/loop.ts";
import { ScriptDriver, ScriptError } from "../../replays/play/script.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Log } from "../../replays/session/log.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { defaultPlayFlags } from "../play/flags.ts";
import { newSession, openScript, playerName } from "../play/setup.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { printError, printNote } from "../process/output.ts";
import { notBuiltIn, ownGames } from "./games.ts";
import { isFilePath, loadLog } from "./sessions.ts";

/** Like `loadLog`, but `name` may also be a script, which is played without being stored. */
export async function loadLogOrScript(
  flags: SessionFlags,
  name: string,
): Promise<{ log: Log; isScript: boolean }> {
  const isScript = isFilePath(name) && await isScriptFile(name);
  return { log: await (isScript ? playScript : loadLog)(flags, name), isScript };
}

/**
 * Whether `path` is a script. A recording may have any file name, so the first non-blank line
 * decides. A pipe can be read only once, so it is never treated as a script.
 */
async function isScriptFile(path: string): Promise<boolean> {
  if (!existsSync(path) || !Deno.statSync(path).isFile) return false;
  const start = /\.(txt|script)$/i.test(path) ? /^\s*[^{\s]/ : /^\s*[#@]/;
  try {
    for await (const line of lines(path, fileBytes(path))) if (line.trim()) return start.test(line);
  } catch {
    // Leave the error to the recording reader, which has higher size limits.
  }
  return false;
}

/** Plays a script. After an error in it, returns the steps so far, which help in debugging it. */
async function playScript(flags: SessionFlags, path: string): Promise<Log> {
  const script = await openScript(path);
  if (script.seed === undefined) {
    throw new InputError(`${path}: the script has no @seed, so each run of it is another game`);
  }
  const who = { origin: "script", player: playerName({}) } as const;
  const game = await gameOf(flags, script);
  const session = newSession(game, defaultPlayFlags(flags), { script, who });
  try {
    await playOn(
      session,
      new ScriptDriver(session, script, (text) => printNote(escapeControls(text))),
    );
    const unused = await script.peek();
    if (unused) {
      printNote(
        escapeControls(`${path}:${unused.line}: the game was over, so the rest was not played.`),
      );
    }
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    printError(error.message);
    Deno.exitCode = 2;
  }
  return session.log;
}

async function gameOf(flags: SessionFlags, { name, game: id }: Script): Promise<Game> {
  const own = await ownGames(flags);
  if (id === undefined) {
    if (flags.game?.length === 1) return own[0];
    throw new InputError(`${name}: the script needs a line that names its game, as in @game fury`);
  }
  const game = own.find((game) => game.id === id) ?? builtInGame(id);
  if (game) return game;
  throw new InputError(`${name}: ${notBuiltIn(id)}`);
}
