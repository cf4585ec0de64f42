// A script with a seed determines a whole session, so `replay` and `diff` accept one as a session.

import { existsSync } from "node:fs";
import { lines } from "../../replays/formats/lines.ts";
import { playOn } from "../../replays/play/loop.ts";
import { ScriptDriver, ScriptError } from "../../replays/play/script.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { crashedSession } from "../../replays/session/crash.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { defaultPlayFlags } from "../play/flags.ts";
import { newSession, openScript, playerName } from "../play/setup.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { printError, printNote } from "../process/output.ts";
import { ownGames } from "./games.ts";
import { gameOfScript } from "./script-game.ts";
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

/**
 * Plays a script. After an error in it, or a crash of the game, returns the steps so far, which
 * help in debugging it.
 */
async function playScript(flags: SessionFlags, path: string): Promise<Log> {
  const script = await openScript(path);
  const game = gameOfScript(script, await ownGames(flags), flags.game);
  const who = { origin: "script", player: playerName({}) } as const;
  let session: SessionEngine | undefined;
  try {
    session = newSession(game, defaultPlayFlags(flags), { script, who });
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
    const crashed = crashedSession(error);
    if (crashed) return crashed.log;
    if (!(error instanceof ScriptError)) throw error;
    printError(error.message);
    Deno.exitCode = 2;
  }
  return session!.log;
}
