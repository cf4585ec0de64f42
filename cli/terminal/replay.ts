// How a replay and its controls are laid out in a terminal.

import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { Position, Scene } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { overflows, spaced, TOO_SMALL } from "./prompt.ts";
import type { Screen } from "./screen.ts";

const LEGEND = "Space pause  ←→ step  [] jump  Home End  -+ speed  i info  t take over  q quit";
const SEATED_LEGEND =
  "Space pause  ←→ step  [] jump  -+ speed  s side  i info  t take over  q quit";
const STATES = { playing: "Playing", paused: "Paused ", end: "End    " };
const PANEL_LINES = 6;

export function replayPicture(screen: Screen, scene: Scene & { kind: "replay" }): Frame {
  const { line, position, position: { details, notice, turn, side } } = scene;
  const typing = [turn, line].filter((text) => text !== undefined);
  const cut = overflows(screen, scene.frame, screen.rows - 2 - typing.length);
  const controls = [
    ...details === undefined ? [] : panel(details, screen.columns),
    timeline(position, screen.columns),
    notice
      ? ink("yellow", `${notice}  Esc quit`)
      : cut
      ? `${TOO_SMALL} q quit`
      : ink("dim", side ? SEATED_LEGEND : LEGEND),
  ];
  const room = Math.max(0, screen.rows - controls.length - typing.length);
  const frame = scene.frame.slice(0, room);
  const game = [...typing.length ? spaced(frame, room) : frame, ...typing];
  // The controls keep to the bottom, where frames of changing height do not move them.
  while (game.length + controls.length < Math.min(screen.rows, 24)) game.push("");
  return [...game, ...controls];
}

function timeline({ state, step, steps, speed, side }: Position, columns: number): string {
  const label = STATES[state];
  const place = `step ${String(step).padStart(String(steps).length)}/${steps}  ` +
    `${Number(speed.toPrecision(4))}x`.padEnd(5) + (side ? ` side: ${escapeControls(side)}` : "");
  const width = Math.max(1, Math.min(columns, 80) - label.length - widthOf(place) - 3);
  const done = Math.round(width * step / Math.max(1, steps));
  const bar = ink("cyan", "█".repeat(done)) + "░".repeat(width - done);
  return `${ink("bold", label)} ${bar} ${place}`;
}

function panel(details: string, columns: number): string[] {
  const lines = wrap(escapeControls(details), Math.max(20, columns - 1));
  if (lines.length > PANEL_LINES) {
    lines.splice(PANEL_LINES - 1, Infinity, "... `show` has the rest");
  }
  return lines.map((line) => ink("yellow", line.replaceAll("\xa0", " ")));
}
