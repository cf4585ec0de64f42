// Lays out what a terminal says about a game's keys.

import type { Ask } from "../../games/core/ask.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { keyLabel, keysFor } from "../../replays/play/bindings.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";

/** The key that shows the legend, unless the game has bound it. */
export const LEGEND_KEY = "?";

/** Lists a choice's keys and what they do, in as many columns as fit. */
export function legendOf(ask: Ask & { kind: "choice" }, columns: number): Frame {
  const { keys = {}, labels = {} } = ask;
  const entries = [...new Set(Object.values(keys))].map((input) => ({
    keys: escapeControls(keysFor(keys, input).map(keyLabel).join(" ")),
    words: escapeControls(Object.hasOwn(labels, input) ? labels[input] : input),
  }));
  const keysWidth = Math.max(...entries.map(({ keys }) => widthOf(keys)));
  const wordsWidth = Math.max(...entries.map(({ words }) => widthOf(words))) + 3;
  const cells = entries.map(({ keys, words }) =>
    `${" ".repeat(keysWidth - widthOf(keys))}${ink(["bold", "cyan"], keys)}  ` +
    `${words}${" ".repeat(wordsWidth - widthOf(words))}`
  );
  const across = Math.max(1, Math.floor(columns / widthOf(cells[0])));
  const rows = Math.ceil(cells.length / across);
  return Array.from(
    { length: rows },
    (_, row) => cells.filter((_, index) => index % rows === row).join("").trimEnd(),
  );
}
