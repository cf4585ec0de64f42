import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { MAX_ANSWER_LENGTH } from "../../games/core/ask.ts";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { Place } from "../../replays/play/aim.ts";
import { promptLine } from "../../replays/play/keyframes.ts";
import { leaves } from "../../replays/play/display.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Aim } from "./aim.ts";
import type { Screen } from "./screen.ts";

/** A picture with a question under it. */
export interface Page {
  frame: Frame;
  prompt: string;
  /** Why the last answer was refused. */
  error?: string;
  /** Whether to keep what is typed off the screen. */
  secret?: boolean;
  /** What to say under the question while there is no error. */
  remark?: string;
  /** Until then, Space and Enter on an empty line are taken for late presses, and dropped. */
  lateUntil?: number;
  /** The answer that each of some keys gives at once, while nothing has been typed. */
  keys?: Readonly<Record<string, string>>;
  /** Whether those keys are the only way to answer. */
  keysOnly?: boolean;
  /** Set if the frame has targets. */
  aim?: Aim;
}

interface Layout {
  top: number;
  line: number;
}

/** `frame` and a blank line, if that leaves it within `room` lines. */
export function spaced(frame: Frame, room: number): Frame {
  return frame.length < room && frame.at(-1) ? [...frame, ""] : frame;
}

export const TOO_SMALL = ink("yellow", "The window is too small to show it all.");

/** Whether `frame` needs more than `rows` lines, or is wider than the window. */
export function overflows(screen: Screen, frame: Frame, rows: number): boolean {
  return frame.length > rows || frame.some((line) => widthOf(line) > screen.columns);
}

/**
 * Shows a frame over one line and a message, with the cursor at `column` of that line. In a short
 * window, the top of the frame gives way. Returns the rows at which the frame begins, which may be
 * above the window, and at which the line is.
 */
export function showPage(
  screen: Screen,
  { frame, error, remark = "", secret }: Omit<Page, "prompt">,
  line: string,
  column?: number,
): Layout | undefined {
  if (screen.plain) {
    return void screen.print([...frame, escapeControls(error ?? remark), line], secret);
  }
  const message = error
    ? wrap(escapeControls(error), screen.columns).map((line) => ink("red", line))
    : [overflows(screen, frame, screen.rows - 2) ? TOO_SMALL : ink("dim", remark)];
  const room = Math.max(0, screen.rows - 1 - message.length);
  const shown = spaced(frame.slice(Math.max(0, frame.length - room)), room);
  const cursor = column === undefined ? undefined : { row: shown.length, column };
  screen.show([...shown, line, ...message], cursor);
  return { top: Math.min(0, room - frame.length), line: shown.length };
}

/** Keys that readline would take for more than editing. */
const IGNORED = ["up", "down", "ctrl-l", "ctrl-n", "ctrl-p"];

/** The least room for an answer beside its question. */
const ANSWER_COLUMNS = 12;

/**
 * Reads one answer: a line with readline's editing keys, one of the page's keys, or a target. Gives
 * nothing on Ctrl-C, Ctrl-D or an interrupt.
 */
export async function askLine(screen: Screen, page: Page): Promise<string | undefined> {
  const editor = createInterface({ input: new PassThrough(), terminal: true, historySize: 0 });
  const { keys = {}, aim } = page;
  screen.reportClicks(aim !== undefined);
  try {
    while (true) {
      const typed = page.secret || screen.plain ? "" : editor.line;
      const layout = showQuestion(screen, page, typed, editor.cursor);
      // A paste is taken whole before the next picture.
      for (let event = await screen.events.next(); event; event = await screen.events.next(0)) {
        const { name, key } = event, text = key?.text;
        const late = event.at < (page.lateUntil ?? 0) && !editor.line;
        if (late && (name === "enter" || name === "space")) continue;
        if (leaves(event) && !(name === "ctrl-d" && editor.line)) return;
        if (key && !editor.line && Object.hasOwn(keys, name)) return keys[name];
        if (aim && (key?.cell || (!editor.line && aim.takes(name)))) {
          const answer = key?.cell ? click(aim, layout!, key.cell) : aim.press(name);
          if (answer !== undefined) return answer;
          // The aim's hints take the place of a refusal, and a click may come next.
          page = { ...page, error: undefined };
          break;
        }
        if (page.keysOnly) continue;
        if (name === "enter") return editor.line;
        if (text) aim?.lower();
        // Readline slows down with every character, and a line this long is refused anyway.
        const full = editor.line.length > MAX_ANSWER_LENGTH && (text || name === "tab");
        if (!key || key.cell || full || IGNORED.includes(name)) continue;
        if (text || name === "tab") editor.write(text ?? " ");
        else if (screen.plain && name === "backspace") {
          // Under TERM=dumb readline edits nothing, and the terminal leaves a secret to us.
          const line = editor.line.replace(/.$/u, "");
          Object.assign(editor, { line, cursor: line.length });
        } else editor.write(null, key);
      }
    }
  } finally {
    screen.reportClicks(false);
    editor.close();
  }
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
  const line = aim?.choices ?? (page.keysOnly ? prompt : undefined);
  return line === undefined
    ? showTyping(screen, page, typed, cursor)
    : showPage(screen, page, line);
}

function showTyping(screen: Screen, page: Page, typed: string, cursor: number): Layout | undefined {
  const { columns } = screen;
  const beside = widthOf(promptLine(page.prompt)) + ANSWER_COLUMNS <= columns;
  const frame = beside ? page.frame : [...page.frame, ...wrap(page.prompt, columns)];
  const lead = promptLine(beside ? page.prompt : "");
  // A long answer scrolls, so that the cursor stays in the window.
  const before = [...escapeControls(typed.slice(0, cursor))].slice(-columns);
  while (before.length && widthOf(lead + before.join("")) >= columns) before.shift();
  const start = lead + before.join("");
  return showPage(
    screen,
    { ...page, frame },
    start + escapeControls(typed.slice(cursor)),
    widthOf(start),
  );
}
