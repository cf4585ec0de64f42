// The public functions for reading, verifying and writing recordings. The store shares the helpers
// that turn a log into a `Session`.

import type { GameDefinition } from "../../games/core/definition.ts";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { type Game, gameWithRules } from "../../games/core/game.ts";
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
 * Parses the text of a recording and returns a read-only session, which can be inspected and forked
 * but takes no answers. `game` is required unless the game is built in. Throws if the recording is
 * malformed or does not verify.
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
  return readOnlySession(parseText(text), game);
}

/**
 * Runs a recording's game again and returns the first mismatch, or undefined if there is none.
 * `game` is required unless the game is built in. Throws if the recording is malformed.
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
  const log = parseText(text);
  return verify(gameOf(log, game), log);
}

/**
 * Returns a session as the text of a `.jsonl` recording. Commands accept such a file in place of a
 * session id. Throws for a fork that was given a seed of its own.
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

function parseText(text: string): Log {
  if (typeof text !== "string" || /^[^\n{]*\.jsonl$/i.test(text)) {
    throw new TypeError("expected the text of a recording; read its file first");
  }
  return format.parseRecording("recording", text);
}

/**
 * Returns the game that `log` was played in, at the version of the rules that the log names. Looks
 * at `given` first, and then at the built-in games. Throws if neither matches.
 */
export function gameOf(log: Log, given?: GameDefinition | string): Game {
  const found = findGame(log, given ? [resolveGame(given)] : []);
  if (!found) throw new InputError(`session ${log.id} needs the game "${log.game}" to be given`);
  return withErrorPlace(`session ${log.id}`, () => gameWithRules(found, log.rules));
}

/** Rebuilds `log` as a read-only session. Throws if the log does not verify. */
export function readOnlySession<Options, View>(
  log: Log,
  given?: GameDefinition<Options, View> | string,
): Session<View> {
  if (given && idOf(given) !== log.game) {
    const wanted = quote(idOf(given));
    throw new InputError(`session ${log.id} is of ${quote(log.game)}, not of ${wanted}`);
  }
  const game = gameOf(log, given);
  const engine = withErrorPlace(`session ${log.id}`, () => restoreVerified(game, log));
  return wrapEngine(engine as SessionEngine<View>, true);
}
