import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { type Frame, ink } from "../../games/frame.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { promptLine } from "../../replays/screen/playback.ts";
import { inert } from "../../replays/screen/text.ts";
import { leaves, type Screen } from "./screen.ts";

/** A picture with a question under it. */
export interface Page {
  frame: Frame;
  prompt: string;
  /** Why the last answer was refused. */
  error?: string;
  /** Whether to keep what is typed off the screen. */
  secret?: boolean;
}

/** Shows a frame over one line and a message. In a short window, the top of the frame gives way. */
export function showPage(
  screen: Screen,
  frame: Frame,
  line: string,
  message = "",
  column?: number,
): void {
  const room = Math.max(0, screen.rows - 2);
  const gap = frame.length < room && frame.at(-1) !== "" ? [""] : [];
  const shown = [...frame.slice(Math.max(0, frame.length - room)), ...gap];
  if (frame.length > room) message ||= ink("yellow", "The window is too small to show it all.");
  const cursor = column === undefined ? undefined : { row: shown.length, column };
  screen.show([...shown, line, message], cursor);
}

/** Keys that readline would take for more than editing. */
const IGNORED = ["tab", "up", "down", "ctrl-l", "ctrl-n", "ctrl-p"];

/** Reads one line, with readline's editing keys. Gives nothing on Ctrl-C, Ctrl-D or an interrupt. */
export async function askLine(screen: Screen, page: Page): Promise<string | undefined> {
  const editor = createInterface({ input: new PassThrough(), terminal: true, historySize: 0 });
  const lead = promptLine(page.prompt);
  const error = page.error && ink("red", inert(page.error));
  try {
    while (true) {
      const before = page.secret ? [] : [...inert(editor.line.slice(0, editor.cursor))].slice(-500);
      const after = page.secret ? "" : inert(editor.line.slice(editor.cursor));
      // A long answer scrolls, so that the cursor stays in the window.
      while (before.length && widthOf(lead + before.join("")) >= screen.columns) {
        before.splice(0, 8);
      }
      const start = lead + before.join("");
      showPage(screen, page.frame, start + after, error, widthOf(start));
      // A paste is taken whole before the next picture.
      for (let event = await screen.next(); event; event = await screen.next(0)) {
        if (event.name === "enter") return editor.line;
        if (leaves(event) && !(event.name === "ctrl-d" && editor.line)) return;
        if (event.key && !IGNORED.includes(event.name)) editor.write(event.text ?? null, event.key);
      }
    }
  } finally {
    editor.close();
  }
}
