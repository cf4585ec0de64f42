// A menu that is navigated with the arrow keys.

import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import { isLeaveEvent } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { QuitError } from "./questions.ts";
import type { Screen } from "./screen.ts";
import { truncate } from "./table.ts";

/** A shortcut key, its label in the hints, and the value that it chooses. */
interface Shortcut<T> {
  key: string;
  label: string;
  value: T;
}

export interface Item<T> {
  /** A shortcut key that chooses this item at once. */
  key?: string;
  label: string;
  /** Dim text beside the label. */
  detail?: string;
  /** The value that Enter chooses. An item without a value cannot be chosen. */
  value?: T;
  /** The hint for Enter while this item is selected. The default is "choose". */
  enterLabel?: string;
  /** A second action, whose key works while this item is selected. */
  secondary?: Shortcut<T>;
  /** Whether a blank line comes before this item. */
  gapBefore?: boolean;
}

export interface Menu<T> {
  /** The lines above the list. In a short window, the top ones are dropped. */
  header: Frame;
  items: Item<T>[];
  /** A line under the list, which may hold colour. */
  notice?: string;
  /** The hint for `q`, which leaves the menu. The default is "back". */
  exitLabel?: string;
}

const MOVES: Record<string, number> = {
  up: -1,
  down: 1,
  tab: 1,
  pageup: -10,
  pagedown: 10,
  home: -Infinity,
  end: Infinity,
};
/** The number of rows reserved for the list before the header gets any. */
const MIN_LIST_ROWS = 10;

/** Formats key hints, such as "r: play again   q: quit", on as many lines as they need. */
export function keyHints(keys: Omit<Shortcut<never>, "value">[], columns: number): string[] {
  const lines: string[] = [];
  for (const { key, label } of keys) {
    const hint = `${ink(["bold", "cyan"], key)}: ${label}`;
    const longer = `${lines.at(-1)}   ${hint}`;
    if (lines.length && widthOf(longer) <= columns) lines[lines.length - 1] = longer;
    else lines.push(hint);
  }
  return lines;
}

/**
 * Shows a menu, with the item at `index` selected, and returns the chosen value and its index.
 * Returns undefined if the player goes back, and throws `QuitError` if they quit.
 */
export async function pick<T>(
  screen: Screen,
  menu: Menu<T>,
  index = 0,
): Promise<{ value: T; index: number } | undefined> {
  const { items } = menu;
  while (true) {
    index = Math.max(0, Math.min(index, items.length - 1));
    screen.show(renderMenu(screen, menu, index));
    const event = (await screen.events.next())!;
    const { name } = event;
    if (isLeaveEvent(event)) throw new QuitError();
    if (name === "q" || name === "escape") return;
    const shortcutIndex = items.findIndex(({ key }) => key === name);
    if (shortcutIndex >= 0) index = shortcutIndex;
    const { value, secondary }: Partial<Item<T>> = items[index] ?? {};
    if (value !== undefined && (shortcutIndex >= 0 || name === "enter")) return { value, index };
    if (secondary?.key === name) return { value: secondary.value, index };
    const move = MOVES[name] ?? 0;
    index = Math.abs(move) === 1
      ? (index + move + items.length) % (items.length || 1)
      : index + move;
  }
}

function renderMenu<T>({ columns, rows }: Screen, menu: Menu<T>, index: number): Frame {
  const { header, items, notice = "", exitLabel = "back" } = menu;
  const { value, enterLabel = "choose", secondary }: Partial<Item<T>> = items[index] ?? {};
  const footer = [
    "",
    ...notice ? wrap(notice, columns) : [],
    ...keyHints([
      ...items.length > 1 ? [{ key: "Up/Down", label: "move" }] : [],
      ...value === undefined ? [] : [{ key: "Enter", label: enterLabel }],
      ...secondary ? [secondary] : [],
      { key: "q", label: exitLabel },
    ], columns),
  ];
  const { lines, selectedLine } = renderItems(items, index, columns);
  const headerRows = Math.max(0, rows - footer.length - Math.min(lines.length, MIN_LIST_ROWS));
  const above = header.slice(Math.max(0, header.length - headerRows));
  const room = Math.max(1, rows - footer.length - above.length);
  const first = Math.max(0, Math.min(selectedLine - (room >> 1), lines.length - room));
  if (first + room < lines.length) footer[0] = ink("dim", "  ...");
  return [...above, ...lines.slice(first, first + room), ...footer];
}

/** Returns the items as lines, with the index of the selected item's line. */
function renderItems<T>(
  items: Item<T>[],
  index: number,
  columns: number,
): { lines: string[]; selectedLine: number } {
  const hasKeys = items.some(({ key }) => key);
  const room = Math.max(2, columns - (hasKeys ? 6 : 3));
  const labels = items.map(({ label }) => truncate(escapeControls(label), room));
  const width = Math.max(0, ...labels.map(widthOf));
  const lines: string[] = [];
  let selectedLine = 0;
  for (const [i, { key = " ", detail = "", gapBefore }] of items.entries()) {
    if (gapBefore && i > 0) lines.push("");
    if (i === index) selectedLine = lines.length;
    const padding = " ".repeat(width - widthOf(labels[i]) + 3);
    const rest = room - width - 3;
    lines.push(
      (i === index ? ink(["bold", "cyan"], "> ") : "  ") +
        (hasKeys ? `${ink("cyan", key)}  ` : "") +
        (i === index ? ink(["bold", "cyan"], labels[i]) : labels[i]) +
        (detail && rest > 1 ? padding + ink("dim", truncate(escapeControls(detail), rest)) : ""),
    );
  }
  return { lines, selectedLine };
}
