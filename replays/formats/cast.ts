// Exporting a session as an asciicast, the format that asciinema plays.

import type { Game } from "../../games/core/game.ts";
import { MAX_CAST_SIZE, throwIfLimitOn } from "../../games/core/work-limit.ts";
import { widthOf } from "../screen/cells.ts";
import { Painter } from "../screen/painter.ts";
import type { Log } from "../session/log.ts";
import { toJson } from "./json.ts";
import { screens, sessionTitle } from "./screens.ts";

/** Characters other than printable ASCII, which are slow to paint. */
const SLOW_CHARS = /[^ -~]/gu;
/** The number of ASCII characters that one slow character counts as, towards the size limit. */
const SLOW_WEIGHT = 50;
/** The number of characters that `measure` processes between yields. */
const CHARS_PER_YIELD = 10_000_000;

/**
 * Returns the terminal size that fits every screen. Yields an empty string from time to time, so
 * that the caller can cancel.
 */
function* measure(
  game: Game,
  log: Log,
  side?: number,
): Generator<"", { width: number; height: number }> {
  let width = 80, height = 24;
  let sinceYield = 0;
  for (const { screen } of screens(game, log, { side })) {
    height = Math.max(height, screen.length + 1);
    let size = 0;
    for (const line of screen) {
      const slow = line.match(SLOW_CHARS)?.length ?? 0;
      size += line.length + (SLOW_WEIGHT - 1) * slow;
      // `widthOf` is slow, so skip lines that cannot be the widest. A character takes at most two
      // columns.
      if (line.length + slow > width) width = Math.max(width, widthOf(line));
    }
    // Estimate the total from this frame alone, so that an oversized cast is refused early.
    if (size * log.steps > MAX_CAST_SIZE) throwIfLimitOn(MAX_CAST_SIZE, "characters for a cast");
    if ((sinceYield += size) < CHARS_PER_YIELD) continue;
    sinceYield = 0;
    yield "";
  }
  return { width, height };
}

/**
 * Yields the session as asciicast v2, one line at a time. A long session first yields some empty
 * strings while it is measured. `side` is the seat whose view is shown.
 */
export function* writeCast(game: Game, log: Log, side?: number): Generator<string> {
  const { width, height } = yield* measure(game, log, side);
  const timestamp = Math.floor(log.startedMs / 1000);
  yield `${toJson({ version: 2, width, height, timestamp, title: sessionTitle(log) })}\n`;

  let elapsedMs = 0;
  let rows = 0;
  const event = (bytes: string): string =>
    `${toJson([Math.round(elapsedMs) / 1000, "o", bytes])}\n`;
  yield event("\x1b[?25l\x1b[H\x1b[2J");
  const painter = new Painter(width, true);
  for (const { screen, ms } of screens(game, log, { side })) {
    const bytes = painter.paint(screen);
    if (bytes) yield event(bytes);
    elapsedMs += ms;
    rows = screen.length;
  }
  yield event(`\x1b[${rows + 1}H\x1b[?25h`);
}
