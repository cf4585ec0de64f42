import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { MAX_CAST_SIZE, pastLimit } from "../../games/core/work-limit.ts";
import { Cursor } from "../session/cursor.ts";
import type { Log } from "../session/log.ts";
import { turnLine } from "../screen/picture.ts";
import { nextKeyframes } from "../play/keyframes.ts";
import { widthOf } from "../screen/cells.ts";
import { escapeControls } from "../screen/escape.ts";
import { Painter } from "../screen/painter.ts";
import { verdictOf, versus } from "../session/seats.ts";
import { toJson } from "./json.ts";

/** How long the last frame stays. */
const HOLD_MS = 2000;
/** Characters that are slow to paint, and how many plain ones each counts for. */
const SLOW = /[^ -~]/gu, SLOW_WEIGHT = 50;
/** The characters that are measured between two chances to stop. */
const PAUSE_SIZE = 10_000_000;

function titleOf(log: Log): string {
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

function* screens(game: Game, log: Log, side?: number): Generator<{ screen: Frame; ms: number }> {
  const cursor = new Cursor(game, log);
  const frameAt = (): Frame => {
    const { session } = cursor, frame = session.frame(side);
    if (!log.seats) return frame;
    return [...frame, turnLine(log, cursor.atEnd && log.scores ? undefined : session.ask.seat)];
  };
  for (; !cursor.atEnd; cursor.forward()) {
    const frame = frameAt();
    for (const { line, ms } of nextKeyframes(cursor, side)) yield { screen: [...frame, line], ms };
  }
  yield { screen: frameAt(), ms: HOLD_MS };
}

/** The window that holds every screen. It yields no text, only now and then a chance to stop. */
function* measure(
  game: Game,
  log: Log,
  side?: number,
): Generator<"", { width: number; height: number }> {
  let width = 80, height = 24, sincePause = 0;
  for (const { screen } of screens(game, log, side)) {
    height = Math.max(height, screen.length + 1);
    let size = 0;
    for (const line of screen) {
      const slow = line.match(SLOW)?.length ?? 0;
      size += line.length + (SLOW_WEIGHT - 1) * slow;
      // Measuring is slow, and a character takes two columns at most.
      if (line.length + slow > width) width = Math.max(width, widthOf(line));
    }
    // Judged as if every frame were this one, so that the refusal need not wait for the work.
    if (size * log.steps > MAX_CAST_SIZE) pastLimit(MAX_CAST_SIZE, "characters for a cast");
    if ((sincePause += size) < PAUSE_SIZE) continue;
    sincePause = 0;
    yield "";
  }
  return { width, height };
}

/** The session as asciicast v2, a line at a time. A long one begins with some empty strings. */
export function* writeCast(game: Game, log: Log, side?: number): Generator<string> {
  const { width, height } = yield* measure(game, log, side);
  const timestamp = Math.floor(log.startedMs / 1000);
  yield `${toJson({ version: 2, width, height, timestamp, title: titleOf(log) })}\n`;

  let clock = 0, rows = 0;
  const event = (bytes: string): string => `${toJson([Math.round(clock) / 1000, "o", bytes])}\n`;
  yield event("\x1b[?25l\x1b[H\x1b[2J");
  const painter = new Painter(width, true);
  for (const { screen, ms } of screens(game, log, side)) {
    const bytes = painter.paint(screen);
    if (bytes) yield event(bytes);
    clock += ms;
    rows = screen.length;
  }
  yield event(`\x1b[${rows + 1}H\x1b[?25h`);
}
