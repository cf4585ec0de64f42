// Lays out the replay viewer in a terminal: the game's frame above the controls.

import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { ReplayPosition, Scene } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { notesPage, notesPanel } from "./notes.ts";
import { overflows, TOO_SMALL, withBlankLine } from "./prompt.ts";
import type { Screen } from "./screen.ts";

const LEGEND = "Space pause  ←→ step  [] jump  Home End  -+ speed  i info  t take over  q quit";
const SEATED_LEGEND =
  "Space pause  ←→ step  [] jump  -+ speed  s side  i info  t take over  q quit";
const BEHIND_LEGEND = "Space pause  ←→ step  [] jump  End back to live  -+ speed  i info  q quit";
const STATES = { playing: "Playing", paused: "Paused ", end: "End    ", live: "Live   " };
const PANEL_LINES = 6;

export function renderReplay(screen: Screen, scene: Scene & { kind: "replay" }): Frame {
  const { line, position, position: { details, notice, turn, notes, reader } } = scene;
  const { columns, rows } = screen;
  if (notes && reader) {
    const { page, keys } = notesPage(notes, reader, columns, Math.max(1, rows - 2));
    return [...page, timeline(position, columns), notice ? ink("yellow", notice) : keys];
  }
  const promptLines = [turn, line].filter((text) => text !== undefined);
  const isCropped = overflows(screen, scene.frame, rows - 2 - promptLines.length);
  const controls = [
    ...details === undefined ? [] : detailsPanel(details, columns),
    timeline(position, columns),
  ];
  const room = Math.max(0, rows - controls.length - 1 - promptLines.length);
  // Notes take only the rows that the picture leaves free. What stops the replay may cover it.
  const free = Math.max(0, room - scene.frame.length);
  const isStopped = notes?.parts[0]?.kind === "stop";
  const panelRows = isStopped ? Math.max(free, Math.min(PANEL_LINES, room)) : free;
  const panel = notes ? notesPanel(notes, columns, Math.max(1, panelRows)) : [];
  const above = panelRows > 0 ? panel : [];
  const frame = scene.frame.slice(0, room - above.length);
  const game = [
    ...promptLines.length ? withBlankLine(frame, room - above.length) : frame,
    ...promptLines,
  ];
  const lastLine = notice
    ? ink("yellow", `${notice}  Esc quit`)
    : isCropped
    ? `${TOO_SMALL} q quit`
    : panelRows === 0 && panel[0] || ink("dim", legendOf(position));
  // Pad, so that the controls stay at the bottom when the frame's height changes.
  const height = (notes ? rows : Math.min(rows, 24)) - controls.length - 1;
  if (above.length && game.length + above.length < height) game.push("");
  game.push(...above);
  while (game.length < height) game.push("");
  return [...game, ...controls, lastLine];
}

function legendOf({ state, isLive, side, hasBotNotes }: ReplayPosition): string {
  if (isLive && state !== "live") return BEHIND_LEGEND;
  if (!hasBotNotes) return side ? SEATED_LEGEND : LEGEND;
  const keys = side ? "s side" : "-+ speed";
  return `Space pause  ←→ step  n p note  e slip  r read  ${keys}  t take over  q quit`;
}

function timeline(
  { state, step, steps, speed, side, stop }: ReplayPosition,
  columns: number,
): string {
  const label = STATES[state];
  const place = `step ${String(step).padStart(String(steps).length)}/${steps}  ` +
    `${Number(speed.toPrecision(4))}x`.padEnd(5) + (side ? ` side: ${escapeControls(side)}` : "") +
    (stop ? ` ${ink("red", stop.mark)} at the end` : "");
  const width = Math.max(1, Math.min(columns, 80) - label.length - widthOf(place) - 3);
  const done = Math.round(width * step / Math.max(1, steps));
  const bar = ink("cyan", "█".repeat(done)) + "░".repeat(width - done);
  return `${ink(state === "live" ? ["bold", "red"] : "bold", label)} ${bar} ${place}`;
}

function detailsPanel(details: string, columns: number): string[] {
  const lines = wrap(escapeControls(details), Math.max(20, columns - 1));
  if (lines.length > PANEL_LINES) {
    lines.splice(PANEL_LINES - 1, Infinity, "... `show` has the rest");
  }
  return lines.map((line) => ink("yellow", line.replaceAll("\xa0", " ")));
}
