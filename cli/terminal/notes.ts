// Lays out a step's notes in a terminal: as a panel under the picture, or filling the window.

import { type Frame, type Ink, ink, wrap } from "../../games/core/frame.ts";
import type { ShownNotes } from "../../replays/play/display.ts";
import type { NoteReader } from "../../replays/play/note-reader.ts";
import { isolate } from "../../replays/screen/bidi.ts";

const INKS: Record<ShownNotes["parts"][number]["kind"], Ink> = {
  stop: "red",
  refused: "yellow",
  note: [],
  log: "dim",
  hint: "dim",
};
const MORE = "... r: read all";
const READER_KEYS = "↑↓ PgUp PgDn Home End scroll  ←→ step  n p note  r back";

function paragraphsOf({ heading, parts }: ShownNotes): [Ink, string][] {
  const lines = parts.flatMap(({ kind, lines }) =>
    lines.map((line): [Ink, string] => [INKS[kind], line])
  );
  return heading ? [["cyan", heading], ...lines] : lines;
}

/** Wraps the notes, but only as much of them as it takes to give more than `limit` lines. */
function linesOf(notes: ShownNotes, width: number, limit = Infinity): string[] {
  const lines: string[] = [];
  for (const [style, text] of paragraphsOf(notes)) {
    if (lines.length > limit) break;
    for (const line of wrap(text.slice(0, 2 * width * (limit + 1)), width)) {
      lines.push(ink(style, isolate(line)));
    }
  }
  return lines;
}

/**
 * Returns at most `rows` lines. Notes that need more lose their line breaks, and then their end.
 */
export function notesPanel(notes: ShownNotes, columns: number, rows: number): Frame {
  const width = Math.max(MORE.length + 10, columns - 1);
  const lines = linesOf(notes, width, rows);
  if (lines.length <= rows) return lines;
  const isStopped = notes.parts[0]?.kind === "stop";
  // A stack is read line by line.
  if (isStopped && rows > 2) return [...lines.slice(0, rows - 1), ink("cyan", MORE)];

  let room = 2 * width * (rows + 1);
  const joined = paragraphsOf(notes).flatMap(([style, text]) => {
    const start = text.trim().slice(0, Math.max(0, room));
    room -= start.length;
    return start ? ink(style, start) : [];
  });
  const flowed = wrap(joined.join("  "), width);
  if (flowed.length <= rows && room > 0) return flowed.map(isolate);
  const kept = flowed.slice(0, rows).map(isolate);
  const [last] = wrap(flowed[kept.length - 1], width - MORE.length - 1);
  return kept.with(-1, `${isolate(last)} ${ink("cyan", MORE)}`);
}

/** Wrapping a long note takes too long to do again at every key. */
const wrapped = new WeakMap<ShownNotes, { width: number; lines: string[] }>();

/** Returns `rows` lines of the notes from the reader's position, and a line that names its keys. */
export function notesPage(
  notes: ShownNotes,
  reader: NoteReader,
  columns: number,
  rows: number,
): { page: Frame; keys: string } {
  const width = Math.max(20, columns - 1);
  if (wrapped.get(notes)?.width !== width) {
    wrapped.set(notes, { width, lines: linesOf(notes, width) });
  }
  const { lines } = wrapped.get(notes)!;
  const top = reader.top(lines.length, rows);
  const shown = lines.length ? lines : [ink("dim", "This step has no notes.")];
  return {
    page: Array.from({ length: rows }, (_, row) => shown[top + row] ?? ""),
    keys: `${Math.min(top + rows, lines.length)}/${lines.length} lines  ${ink("dim", READER_KEYS)}`,
  };
}
