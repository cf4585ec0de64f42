// What a moving picture of a session shows, for a cast or an SVG image.

import type { ColourOptions } from "../../games/core/colour-render.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { nextKeyframes } from "../play/keyframes.ts";
import { escapeControls } from "../screen/escape.ts";
import { turnLine } from "../screen/picture.ts";
import { Cursor } from "../session/cursor.ts";
import type { Log } from "../session/log.ts";
import { verdictOf, versus } from "../session/seats.ts";

/** How long the last frame is shown. */
const LAST_FRAME_MS = 2000;

export interface ScreenOptions {
  /** The seat whose view is shown. By default it is a spectator's. */
  side?: number;
  /** Whether to leave out the questions and the answers. */
  hidesAnswers?: boolean;
  colour?: ColourOptions;
}

export function sessionTitle(log: Log): string {
  if (log.seats) {
    return escapeControls(
      `${log.game}, ${versus(log.seats)}: ${verdictOf(log) ?? "unfinished"}`,
    );
  }
  const result = log.ending === null ? "unfinished" : `${log.ending}, score ${log.score}`;
  return escapeControls(
    `${log.game}, played by ${log.player}${log.origin === "bot" ? " (a bot)" : ""}: ${result}`,
  );
}

/** Yields each screen, with how long it is shown and the number of steps played before it. */
export function* screens(
  game: Game,
  log: Log,
  { side, hidesAnswers, colour }: ScreenOptions,
): Generator<{ screen: Frame; ms: number; step: number }> {
  const cursor = new Cursor(game, log);
  const frameAt = (): Frame => {
    const { session } = cursor;
    const frame = session.frame(side, undefined, false, colour);
    if (!log.seats) return frame;
    return [...frame, turnLine(log, cursor.atEnd && log.scores ? undefined : session.ask.seat)];
  };
  for (; !cursor.atEnd; cursor.forward()) {
    const frame = frameAt();
    const keyframes = nextKeyframes(cursor, side);
    // The number and the timing of the keystrokes would give away an answer's length.
    const shown = hidesAnswers
      ? [{ line: "", ms: keyframes.reduce((sum, { ms }) => sum + ms, 0) }]
      : keyframes;
    for (const { line, ms } of shown) yield { screen: [...frame, line], ms, step: cursor.step };
  }
  yield { screen: frameAt(), ms: LAST_FRAME_MS, step: cursor.step };
}
