// A list that is moved through with the arrow keys.

import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import { leaves } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { cut } from "./table.ts";
import { Left } from "./questions.ts";
import type { Screen } from "./screen.ts";

/** A key, the words for it, and what it chooses. */
interface Choice<T> {
  key: string;
  label: string;
  value: T;
}

export interface Item<T> {
  /** A key that chooses it at once. */
  key?: string;
  label: string;
  /** Dim words beside the label. */
  detail?: string;
  /** What Enter chooses. An item without it is only to be read. */
  value?: T;
  /** The word for Enter on this item. */
  verb?: string;
  /** Another key that works while the item is marked. */
  also?: Choice<T>;
  /** Whether a blank line comes before it. */
  apart?: boolean;
}

export interface Menu<T> {
  /** What stands above the list. In a short window, its top gives way. */
  head: Frame;
  items: Item<T>[];
  /** A line under the list, which may hold colour. */
  notice?: string;
  /** The word for leaving it. */
  exit?: string;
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
/** The fewest lines that the head leaves for the list. */
const LIST_ROWS = 10;

/** Such as "r: play again   q: quit", on as many lines as it takes. */
export function keyHints(keys: Omit<Choice<never>, "value">[], columns: number): string[] {
  const lines: string[] = [];
  for (const { key, label } of keys) {
    const hint = `${ink(["bold", "cyan"], key)}: ${label}`, longer = `${lines.at(-1)}   ${hint}`;
    if (lines.length && widthOf(longer) <= columns) lines[lines.length - 1] = longer;
    else lines.push(hint);
  }
  return lines;
}

/**
 * Waits for a choice, with the mark first on the item `at`. Gives nothing if the player goes back,
 * and throws `Left` if they leave altogether.
 */
export async function pick<T>(
  screen: Screen,
  menu: Menu<T>,
  at = 0,
): Promise<{ value: T; at: number } | undefined> {
  const { items } = menu;
  while (true) {
    at = Math.max(0, Math.min(at, items.length - 1));
    screen.show(picture(screen, menu, at));
    const event = (await screen.events.next())!, { name } = event;
    if (leaves(event)) throw new Left();
    if (name === "q" || name === "escape") return;
    const named = items.findIndex(({ key }) => key === name);
    if (named >= 0) at = named;
    const { value, also }: Partial<Item<T>> = items[at] ?? {};
    if (value !== undefined && (named >= 0 || name === "enter")) return { value, at };
    if (also?.key === name) return { value: also.value, at };
    const move = MOVES[name] ?? 0;
    at = Math.abs(move) === 1 ? (at + move + items.length) % (items.length || 1) : at + move;
  }
}

function picture<T>({ columns, rows }: Screen, menu: Menu<T>, at: number): Frame {
  const { head, items, notice = "", exit = "back" } = menu;
  const { value, verb = "choose", also }: Partial<Item<T>> = items[at] ?? {};
  const foot = [
    "",
    ...notice ? wrap(notice, columns) : [],
    ...keyHints([
      ...items.length > 1 ? [{ key: "Up/Down", label: "move" }] : [],
      ...value === undefined ? [] : [{ key: "Enter", label: verb }],
      ...also ? [also] : [],
      { key: "q", label: exit },
    ], columns),
  ];
  const { lines, marked } = list(items, at, columns);
  const spare = Math.max(0, rows - foot.length - Math.min(lines.length, LIST_ROWS));
  const above = head.slice(Math.max(0, head.length - spare));
  const room = Math.max(1, rows - foot.length - above.length);
  const first = Math.max(0, Math.min(marked - (room >> 1), lines.length - room));
  if (first + room < lines.length) foot[0] = ink("dim", "  ...");
  return [...above, ...lines.slice(first, first + room), ...foot];
}

/** The items as lines, and which of those has the mark. */
function list<T>(
  items: Item<T>[],
  at: number,
  columns: number,
): { lines: string[]; marked: number } {
  const hasKeys = items.some(({ key }) => key);
  const room = Math.max(2, columns - (hasKeys ? 6 : 3));
  const labels = items.map(({ label }) => cut(escapeControls(label), room));
  const width = Math.max(0, ...labels.map(widthOf));
  const lines: string[] = [];
  let marked = 0;
  for (const [i, { key = " ", detail = "", apart }] of items.entries()) {
    if (apart && i > 0) lines.push("");
    if (i === at) marked = lines.length;
    const padding = " ".repeat(width - widthOf(labels[i]) + 3), rest = room - width - 3;
    lines.push(
      (i === at ? ink(["bold", "cyan"], "> ") : "  ") + (hasKeys ? `${ink("cyan", key)}  ` : "") +
        (i === at ? ink(["bold", "cyan"], labels[i]) : labels[i]) +
        (detail && rest > 1 ? padding + ink("dim", cut(escapeControls(detail), rest)) : ""),
    );
  }
  return { lines, marked };
}
