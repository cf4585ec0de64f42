// The library's way from a recording or a stored session to a `Session`, and back to a recording.

import { completeGame, type GameDefinition } from "../games/definition.ts";
import { at, InputError, quote } from "../games/errors.ts";
import { type Game, underRules } from "../games/game.ts";
import { Cursor } from "./cursor.ts";
import { findGame } from "./find-game.ts";
import { storableLog } from "./fork.ts";
import * as format from "./formats/recording.ts";
import { handOver, requireSession } from "./library.ts";
import type { Log } from "./log.ts";
import { Session } from "./session.ts";
import { type Mismatch, requireVerified, verify } from "./verify.ts";

/**
 * The session in a recording's text. It can be looked at and forked, but takes no answers. Throws if
 * the recording is malformed or does not verify. A game of your own must be given.
 *
 * @example
 * ```ts
 * import { fury, play, readRecording, writeRecording } from "reprise";
 *
 * const text = writeRecording(play(fury)); // Or the text of a file from `reprise export`.
 * console.log(readRecording(text, fury).view().turnsLeft);
 * ```
 */
export function readRecording<Options, View>(
  text: string,
  game?: GameDefinition<Options, View>,
): Session<View> {
  return sessionOf(logIn(text), game);
}

/**
 * Runs a recording's game again and returns the first difference, if there is one. Throws if the
 * recording is malformed. A game of your own must be given.
 *
 * @example
 * ```ts
 * import { fury, play, verifyRecording, writeRecording } from "reprise";
 *
 * const text = writeRecording(play(fury, { seed: 7 }));
 * console.log(verifyRecording(text.replace('"seed":7', '"seed":8')));
 * ```
 */
export function verifyRecording(text: string, game?: GameDefinition): Mismatch | undefined {
  const log = logIn(text);
  return verify(gameOf(log, game), log);
}

/**
 * A session as the text of a `.jsonl` recording, which the commands take in place of an id.
 *
 * @example
 * ```ts
 * import { fury, play, writeRecording } from "reprise";
 *
 * console.log(writeRecording(play(fury, { seed: 7 })));
 * ```
 */
export function writeRecording(session: Session): string {
  requireSession(session);
  return [...format.writeRecording(storableLog(session))].join("");
}

function logIn(text: string): Log {
  if (typeof text !== "string" || /^[^\n{]*\.jsonl$/i.test(text)) {
    throw new TypeError("expected the text of a recording; read its file first");
  }
  return format.parseRecording("recording", text);
}

/** The rules that `log` was played under: those of the game that is `given`, or of a built-in one. */
export function gameOf(log: Log, given?: GameDefinition): Game {
  const found = findGame(log, given ? [completeGame(given)] : []);
  if (!found) throw new InputError(`session ${log.id} needs the game "${log.game}" to be given`);
  return at(`session ${log.id}`, () => underRules(found, log.rules));
}

const readBack = new WeakSet<Session>();

/** Whether a session came from a recording or a store, and so was not played by this program. */
export function isReadBack(session: Session): boolean {
  return readBack.has(session);
}

/** It takes no answers, since they would pass for those of whoever played it. */
export function sessionOf<Options, View>(
  log: Log,
  given?: GameDefinition<Options, View>,
): Session<View> {
  if (given && given.id !== log.game) {
    throw new InputError(`session ${log.id} is of ${quote(log.game)}, not of ${quote(given.id)}`);
  }
  const game = gameOf(log, given);
  at(`session ${log.id}`, () => requireVerified(game, log));
  const { session } = new Cursor(game, log, new Session(game, log)).seek(log.steps);
  // Giving up is no step, so running the steps does not bring it.
  Object.assign(session.log, { stopped: log.stopped }, log.scores && { scores: log.scores });
  session.seal(new InputError("a session that was read back takes no answers; play its fork()"));
  readBack.add(session);
  return handOver(session as Session<View>);
}
