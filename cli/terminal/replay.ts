// Lays out the replay viewer in a terminal: the game's frame above the controls.

import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { ReplayPosition, Scene } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { overflows, TOO_SMALL, withBlankLine } from "./prompt.ts";
import type { Screen } from "./screen.ts";

const LEGEND = "Space pause  ←→ step  [] jump  Home End  -+ speed  i info  t take over  q quit";
const SEATED_LEGEND =
  "Space pause  ←→ step  [] jump  -+ speed  s side  i info  t take over  q quit";
const STATES = { playing: "Playing", paused: "Paused ", end: "End    " };
const PANEL_LINES = 6;

export function renderReplay(screen: Screen, scene: Scene & { kind: "replay" }): Frame {
  const { line, position, position: { details, notice, turn, side, stop, state } } = scene;
  const promptLines = [turn, line].filter((text) => text !== undefined);
  const isCropped = overflows(screen, scene.frame, screen.rows - 2 - promptLines.length);
  const controls = [
    ...stop && state === "end" ? stopPanel(stop.lines, screen.columns) : [],
    ...details === undefined ? [] : detailsPanel(details, screen.columns),
    timeline(position, screen.columns),
    notice
      ? ink("yellow", `${notice}  Esc quit`)
      : isCropped
      ? `${TOO_SMALL} q quit`
      : ink("dim", side ? SEATED_LEGEND : LEGEND),
  ];
  const room = Math.max(0, screen.rows - controls.length - promptLines.length);
  const frame = scene.frame.slice(0, room);
  const game = [...promptLines.length ? withBlankLine(frame, room) : frame, ...promptLines];
  // Pad, so that the controls stay at the bottom when the frame's height changes.
  while (game.length + controls.length < Math.min(screen.rows, 24)) game.push("");
  return [...game, ...controls];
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
  return `${ink("bold", label)} ${bar} ${place}`;
}

function stopPanel(lines: string[], columns: number): string[] {
  return lines.flatMap((line) => wrap(escapeControls(line), Math.max(20, columns - 1)))
    .slice(0, PANEL_LINES).map((line) => ink("red", line));
}

function detailsPanel(details: string, columns: number): string[] {
  const lines = wrap(escapeControls(details), Math.max(20, columns - 1));
  if (lines.length > PANEL_LINES) {
    lines.splice(PANEL_LINES - 1, Infinity, "... `show` has the rest");
  }
  return lines.map((line) => ink("yellow", line.replaceAll("\xa0", " ")));
}
