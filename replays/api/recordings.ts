// The library's way from a recording or a stored session to a `Session`, and back to a recording.

import type { GameDefinition } from "../../games/core/definition.ts";
import { at, InputError, quote } from "../../games/core/errors.ts";
import { type Game, underRules } from "../../games/core/game.ts";
import * as format from "../formats/recording.ts";
import type { SessionEngine } from "../session/engine.ts";
import { findGame } from "../session/find-game.ts";
import { storableLog } from "../session/fork.ts";
import type { Log } from "../session/log.ts";
import { restoreVerified } from "../session/restore.ts";
import { type Mismatch, verify } from "../session/verify.ts";
import { idOf, resolveGame } from "./arguments.ts";
import { internalsOf, type Session, wrapEngine } from "./session.ts";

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
  game?: GameDefinition<Options, View> | string,
): Session<View> {
  return readBack(logIn(text), game);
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
export function verifyRecording(
  text: string,
  game?: GameDefinition | string,
): Mismatch | undefined {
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
  return [...format.writeRecording(storableLog(internalsOf(session).engine))].join("");
}

function logIn(text: string): Log {
  if (typeof text !== "string" || /^[^\n{]*\.jsonl$/i.test(text)) {
    throw new TypeError("expected the text of a recording; read its file first");
  }
  return format.parseRecording("recording", text);
}

/** The rules that `log` was played under: those of the game that is `given`, or of a built-in one. */
export function gameOf(log: Log, given?: GameDefinition | string): Game {
  const found = findGame(log, given ? [resolveGame(given)] : []);
  if (!found) throw new InputError(`session ${log.id} needs the game "${log.game}" to be given`);
  return at(`session ${log.id}`, () => underRules(found, log.rules));
}

/** The read-only session that `log` describes. Throws unless it verifies. */
export function readBack<Options, View>(
  log: Log,
  given?: GameDefinition<Options, View> | string,
): Session<View> {
  if (given && idOf(given) !== log.game) {
    const wanted = quote(idOf(given));
    throw new InputError(`session ${log.id} is of ${quote(log.game)}, not of ${wanted}`);
  }
  const game = gameOf(log, given);
  const engine = at(`session ${log.id}`, () => restoreVerified(game, log));
  return wrapEngine(engine as SessionEngine<View>, true);
}
