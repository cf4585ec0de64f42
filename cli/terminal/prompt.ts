// Shows a frame with a prompt under it, and reads the player's answer.

import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { MAX_ANSWER_LENGTH } from "../../games/core/ask.ts";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { Place } from "../../replays/play/aim.ts";
import { type AnswerGate, BEGUN_EARLY } from "../../replays/play/answer-gate.ts";
import { type Bindings, boundKey } from "../../replays/play/bindings.ts";
import { type DisplayEvent, isLeaveEvent } from "../../replays/play/display.ts";
import { promptLine } from "../../replays/play/keyframes.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Aim } from "./aim.ts";
import type { Key } from "./keys.ts";
import { LEGEND_KEY } from "./legend.ts";
import type { Screen } from "./screen.ts";

/** A frame with a prompt under it. */
export interface Page {
  frame: Frame;
  prompt: string;
  /** Why the last answer was refused. */
  error?: string;
  /** Whether to hide what is typed, as for a password. */
  secret?: boolean;
  /** The text under the prompt when there is no error. */
  remark?: string;
  /**
   * Until this time (by `performance.now()`), Space and Enter on an empty line are dropped, as late
   * presses meant for the preceding reaction test.
   */
  lateUntil?: number;
  /** Shortcut keys, each with the answer that it submits at once while the line is empty. */
  keys?: Bindings;
  /** Whether `keys` are the only way to answer. */
  keysOnly?: boolean;
  /** Returns the list of `keys`, which {@link LEGEND_KEY} shows in place of the frame. */
  legend?: () => Frame;
  /** Set if the frame has targets. */
  aim?: Aim;
}

/** The window rows at which a page's parts were shown. */
interface Layout {
  /** The row of the frame's first line. It is negative if the top of the frame was cut off. */
  top: number;
  /** The row of the prompt. */
  line: number;
}

/** Appends a blank line to `frame`, unless it already ends with one or fills `room` lines. */
export function withBlankLine(frame: Frame, room: number): Frame {
  return frame.length < room && frame.at(-1) ? [...frame, ""] : frame;
}

export const TOO_SMALL = ink("yellow", "The window is too small to show it all.");

/** Returns whether `frame` has more than `rows` lines, or is wider than the window. */
export function overflows(screen: Screen, frame: Frame, rows: number): boolean {
  return frame.length > rows || frame.some((line) => widthOf(line) > screen.columns);
}

/**
 * Shows a frame, then one or more lines with the cursor at `column`, then the error or remark. In a
 * short window, the top of the frame is cut off. Returns the layout, or undefined on a dumb
 * terminal.
 */
export function showPage(
  screen: Screen,
  { frame, error, remark = "", secret }: Omit<Page, "prompt">,
  line: string | string[],
  column?: number,
): Layout | undefined {
  const lines = [line].flat();
  if (screen.dumb) {
    return void screen.print([...frame, escapeControls(error ?? remark), ...lines], secret);
  }
  const message = error
    ? wrap(escapeControls(error), screen.columns).map((line) => ink("red", line))
    : [overflows(screen, frame, screen.rows - 1 - lines.length) ? TOO_SMALL : ink("dim", remark)];
  const room = Math.max(0, screen.rows - lines.length - message.length);
  const shown = withBlankLine(frame.slice(Math.max(0, frame.length - room)), room);
  const cursor = column === undefined ? undefined : { row: shown.length, column };
  screen.show([...shown, ...lines, ...message], cursor);
  return { top: Math.min(0, room - frame.length), line: shown.length };
}

/**
 * Keys that are not passed to readline, which would use them for history or to clear the screen.
 */
const IGNORED_KEYS = ["up", "down", "ctrl-l", "ctrl-n", "ctrl-p"];

/** The fewest columns for an answer beside its prompt. With fewer, it goes on the next line. */
const MIN_ANSWER_COLUMNS = 12;

/**
 * Reads one answer: a line typed with readline's editing keys, a shortcut key, or a target. Returns
 * undefined on Ctrl-C, Ctrl-D on an empty line, or an interrupt.
 */
export async function askLine(screen: Screen, page: Page): Promise<string | undefined> {
  const editor = createInterface({ input: new PassThrough(), terminal: true, historySize: 0 });
  const { keys = {}, aim } = page;
  const { gate } = screen;
  gate.open({ keys: page.keys, lateKeysUntil: page.lateUntil }, performance.now());
  screen.reportClicks(aim !== undefined);
  let showsLegend = false;
  try {
    while (true) {
      const typed = page.secret || screen.dumb ? "" : editor.line;
      const layout = showsLegend
        ? showPage(screen, { frame: page.legend!() }, ink("dim", `${LEGEND_KEY}: back to the game`))
        : showQuestion(screen, page, typed, editor.cursor);
      // Handle every queued event before repainting, so that a paste is painted only once.
      for (let event = await screen.events.next(); event; event = await screen.events.next(0)) {
        const { name, key } = event;
        const text = key?.text;
        if (isLeaveEvent(event) && !(name === "ctrl-d" && editor.line)) return;
        const isEditing = name === "backspace"
          ? gate.isErasing(event.at, !!editor.line)
          : editor.line;
        const closesChoices = name === "escape" && aim?.choices !== undefined;
        const shortcut = isEditing || closesChoices ? undefined : boundKey(keys, event);
        if (key && !isForPrompt(gate, event, editor.line, shortcut)) continue;
        if (shortcut !== undefined) return keys[shortcut];
        if (key && page.legend && (showsLegend || name === LEGEND_KEY)) {
          showsLegend = !showsLegend;
          break;
        }
        if (aim && (key?.cell || (!editor.line && aim.handles(name)))) {
          const answer = key?.cell ? click(aim, layout!, key.cell) : aim.press(name);
          if (answer !== undefined) return answer;
          // Clear the error so that the aiming hint shows, and repaint so that `layout` is right
          // for the next click.
          page = { ...page, error: undefined };
          break;
        }
        if (page.keysOnly) continue;
        if (name === "enter") {
          if (gate.endPhrase()) return editor.line;
          Object.assign(editor, { line: "", cursor: 0 });
          page = { ...page, error: BEGUN_EARLY };
          continue;
        }
        if (text) aim?.disarm();
        // Readline slows down with every character, and a line this long is refused anyway.
        const full = editor.line.length > MAX_ANSWER_LENGTH && (text || name === "tab");
        if (!key || key.cell || full || IGNORED_KEYS.includes(name)) continue;
        if (text || name === "tab") editor.write(text ?? " ");
        else if (screen.dumb && name === "backspace") {
          // Under TERM=dumb, readline does no editing. Nor does the terminal while a secret is
          // typed, because it is then in raw mode.
          const line = editor.line.replace(/.$/u, "");
          Object.assign(editor, { line, cursor: line.length });
        } else editor.write(null, key);
      }
    }
  } finally {
    gate.answered();
    screen.reportClicks(false);
    editor.close();
  }
}

/**
 * Returns whether a key or a click was meant for the prompt that is shown, at which `line` has been
 * typed. `shortcut` is the bound key that it stands for, if any. A paste may answer ahead.
 */
function isForPrompt(
  gate: AnswerGate,
  { name, at, key }: DisplayEvent<Key>,
  line: string,
  shortcut: string | undefined,
): boolean {
  const { cell, pasted, text } = key!;
  const isPress = !line && (name === "enter" || name === "space");
  if (isPress && gate.isLate("key", at)) return false;
  if (pasted) {
    gate.notePaste();
    return true;
  }
  if (cell) return gate.admitsPress({ x: cell.column, y: 2 * cell.row }, at);
  if (name !== "enter" && !isPress) gate.noteKey(at);
  if (shortcut !== undefined && gate.admitsShortcut(shortcut, at)) return true;
  if (name !== "enter" && !isPress) {
    return text ? gate.admitsCharacter(at, !line) : gate.wasShown(at);
  }
  if (gate.admitsPress("key", at) || (line && gate.wasShown(at))) return true;
  if (name === "enter") gate.endPhrase();
  return false;
}

function click(aim: Aim, { top, line }: Layout, { row, column }: Place): string | undefined {
  return row === line ? aim.clickChoice(column) : aim.click(row - top, column);
}

function showQuestion(
  screen: Screen,
  page: Page,
  typed: string,
  cursor: number,
): Layout | undefined {
  const { aim, frame, prompt, remark = "" } = page;
  if (aim) page = { ...page, frame: aim.mark(frame), remark: `${aim.hint}   ${remark}` };
  if (aim?.choices !== undefined) return showPage(screen, page, aim.choices);
  if (!page.keysOnly) return showTyping(screen, page, typed, cursor);
  return showPage(
    screen,
    page,
    widthOf(prompt) > screen.columns ? wrap(prompt, screen.columns) : prompt,
  );
}

function showTyping(screen: Screen, page: Page, typed: string, cursor: number): Layout | undefined {
  const { columns } = screen;
  const fitsBeside = widthOf(promptLine(page.prompt)) + MIN_ANSWER_COLUMNS <= columns;
  const frame = fitsBeside ? page.frame : [...page.frame, ...wrap(page.prompt, columns)];
  const prefix = promptLine(fitsBeside ? page.prompt : "");
  // A long answer scrolls, so that the cursor stays in the window.
  const before = [...escapeControls(typed.slice(0, cursor))].slice(-columns);
  while (before.length && widthOf(prefix + before.join("")) >= columns) before.shift();
  const start = prefix + before.join("");
  return showPage(
    screen,
    { ...page, frame },
    start + escapeControls(typed.slice(cursor)),
    widthOf(start),
  );
}
