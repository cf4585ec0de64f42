import process from "node:process";
import { InputError } from "../../games/core/errors.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import { keepLayout } from "../../games/core/layout.ts";
import { AnswerGate } from "../../replays/play/answer-gate.ts";
import { EventQueue } from "../../replays/play/events.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { catchInterrupts, interrupt, interrupted } from "../process/interrupt.ts";
import { hasColour, sanitiseFor, writeScreen } from "../process/output.ts";
import { setScreenOpen } from "../process/watchdog.ts";
import { isDumb, withAsciiFallback } from "./capabilities.ts";
import {
  CLEAR,
  ENTER_SCREEN,
  HIDE_CURSOR,
  LEAVE_SCREEN,
  MOUSE_OFF,
  MOUSE_ON,
  SHOW_CURSOR,
} from "./codes.ts";
import { type Key, KeyReader } from "./keys.ts";

const WINDOWS = Deno.build.os === "windows";
/** How often the window size is polled on Windows, where there is no reliable resize signal. */
const SIZE_POLL_MS = 200;
/** How long to wait so that signals that were sent together have all been handled. */
const SIGNAL_DELAY_MS = 20;
/** How long an announcement covers the last line of a frame that fills the window. */
const ANNOUNCEMENT_MS = 10_000;

/** When results go to a pipe, the game can still be drawn on standard error. */
export const screenStream = [process.stdout, process.stderr].find((stream) => stream.isTTY);

export function hasTerminal(): boolean {
  return Deno.stdin.isTerminal() && screenStream !== undefined;
}

/** Throws if the terminal is dumb, since animation needs escape codes. */
export function requireRedrawing(): void {
  if (!isDumb()) return;
  throw new InputError(
    "this needs a terminal that can redraw, and TERM is dumb. Use another terminal, " +
      "or give a bot or a script --headless",
  );
}

/**
 * Takes over the terminal, to paint frames and emit input events. Disposing of the screen restores
 * the terminal.
 */
export class Screen implements Disposable {
  /** Keys, and the other events of a `Display`. */
  readonly events = new EventQueue<Key>(interrupted);
  /** Judges which keys and clicks were meant for the prompt that reads them. */
  readonly gate = new AnswerGate(1);
  /**
   * Whether the terminal is dumb. If so, it does its own line editing, and pages are printed one
   * after another instead of being repainted.
   */
  readonly dumb = isDumb();
  columns = 80;
  rows = 24;
  #painter: Painter | undefined;
  #cursor = "";
  #active = false;
  #mouse = false;
  #printed = "";
  #shown: Parameters<Screen["show"]> = [[]];
  #announcement: { line: string; coversUntil: number } | undefined;
  readonly #cleanup = new DisposableStack();

  constructor() {
    catchInterrupts();
    const { stdin } = process;
    const keys = this.#cleanup.use(new KeyReader((key) => this.#onKey(key)));
    const read = (bytes: Uint8Array): void => keys.read(bytes);
    // On a dumb terminal, the end of the input means Ctrl-D. In raw mode it means a hang-up.
    const end = this.dumb ? () => interrupt(0) : hangUp;
    stdin.on("data", read).on("end", end).resume();
    // An error may come after the screen has closed, so this listener stays.
    if (!stdin.listeners("error").includes(hangUp)) stdin.on("error", hangUp);
    this.#cleanup.defer(() => void stdin.off("data", read).off("end", end).pause());
    this.#reset();
    if (this.dumb) return;
    if (WINDOWS) this.#pollSize();
    else {
      this.#onSignal("SIGWINCH", () => this.#reset("resize"));
      // A shell's `kill` sends a stopped job SIGCONT along with the fatal signal. Wait, so that the
      // fatal signal is handled first.
      this.#onSignal("SIGCONT", () => setTimeout(() => this.#resume(), SIGNAL_DELAY_MS));
    }
    this.#enter();
  }

  /**
   * Paints the parts of `frame` that have changed. The cursor is shown at `cursor`, counted from 0,
   * or hidden if that is absent.
   */
  show(frame: Frame, cursor?: { row: number; column: number }): void {
    this.#shown = [frame, cursor];
    if (!this.#active) return;
    let bytes = this.#painter ? "" : CLEAR + HIDE_CURSOR;
    this.#painter ??= new Painter(this.columns, true);
    const lines = frame.slice(0, this.rows);
    const news = this.#announcement;
    if (news && (lines.length < this.rows || performance.now() < news.coversUntil)) {
      lines[Math.min(lines.length, this.rows - 1)] = news.line;
    }
    bytes += withAsciiFallback(
      this.#painter.paint(
        hasColour(screenStream!)
          ? keepLayout(frame, lines)
          : lines.map((line) => sanitiseFor(screenStream!, line)),
      ),
    );
    const cursorCode = cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H${SHOW_CURSOR}` : "";
    if (!bytes && cursorCode === this.#cursor) return;
    writeScreen(screenStream!, (this.#cursor && HIDE_CURSOR) + bytes + cursorCode);
    this.#cursor = cursorCode;
  }

  /** Shows a line of news under this frame and every later one. */
  announce(text: string): void {
    if (this.dumb) return this.print([text]);
    const coversUntil = performance.now() + ANNOUNCEMENT_MS;
    this.#announcement = { line: ink(["bold", "yellow"], text), coversUntil };
    this.show(...this.#shown);
  }

  /** Turns mouse reporting on or off. While it is on, the user cannot select text by dragging. */
  reportClicks(on: boolean): void {
    if (this.#active && on !== this.#mouse) writeScreen(screenStream!, on ? MOUSE_ON : MOUSE_OFF);
    this.#mouse = on;
  }

  /** Prints a page below the previous one, for a dumb terminal. `secret` turns off echo. */
  print(page: Frame, secret = false): void {
    const text = page.map((line) => sanitiseFor(screenStream!, line)).join("\n");
    if (text === this.#printed) return;
    ignoringErrors(() => process.stdin.setRawMode(secret));
    writeScreen(screenStream!, `\n${text}`);
    this.#printed = text;
  }

  [Symbol.dispose](): void {
    if (this.#printed) writeScreen(screenStream!, "\n");
    if (this.dumb) ignoringErrors(() => process.stdin.setRawMode(false));
    this.#leave();
    this.#cleanup.dispose();
  }

  #onKey(key: Key): void {
    const name = key.ctrl ? `ctrl-${key.name}` : key.name;
    // After Enter, the next page must be printed even if it is the same as the last.
    if (name === "enter") this.#printed &&= "\n";
    if (name !== "ctrl-z") this.events.emit({ name, key });
    else if (WINDOWS || this.dumb) this.events.emit({ name: "away" });
    else this.#suspend();
  }

  #pollSize(): void {
    const timer = setInterval(() => {
      const { columns, rows } = windowSize();
      if (columns !== this.columns || rows !== this.rows) this.#reset("resize");
    }, SIZE_POLL_MS);
    this.#cleanup.defer(() => clearInterval(timer));
  }

  /** Paints the next frame in full, for when something else may have written to the terminal. */
  repaint(): void {
    this.#reset();
  }

  #onSignal(signal: Deno.Signal, handle: () => void): void {
    Deno.addSignalListener(signal, handle);
    this.#cleanup.defer(() => Deno.removeSignalListener(signal, handle));
  }

  /** Measures the window, forces a full repaint of the next frame, and emits `name` if given. */
  #reset(name?: "resize" | "away"): void {
    Object.assign(this, windowSize());
    this.#painter = undefined;
    if (name) this.events.emit({ name });
  }

  #enter(): void {
    ignoringErrors(() => process.stdin.setRawMode(true));
    writeScreen(screenStream!, ENTER_SCREEN + (this.#mouse ? MOUSE_ON : ""));
    this.#active = true;
    setScreenOpen(true);
  }

  #leave(): void {
    if (!this.#active) return;
    this.#active = false;
    setScreenOpen(false);
    writeScreen(screenStream!, LEAVE_SCREEN);
    ignoringErrors(() => process.stdin.setRawMode(false));
  }

  #suspend(): void {
    this.#leave();
    this.events.emit({ name: "away" });
    ignoringErrors(() => process.kill(0, "SIGTSTP"));
    // Without a shell's job control, SIGTSTP is ignored and no SIGCONT follows, so resume anyway.
    setTimeout(() => setTimeout(() => this.#active || this.#resume(), SIGNAL_DELAY_MS), 100);
  }

  #resume(): void {
    // A killed job runs in the background, where using the terminal would stop the process again.
    if (this.#cleanup.disposed || interrupted.aborted) return;
    // Another program may have changed the terminal's modes while this process was stopped.
    this.#leave();
    this.#enter();
    this.#reset("away");
  }
}

function windowSize(): { columns: number; rows: number } {
  const size = ignoringErrors(() => Deno.consoleSize());
  return { columns: size?.columns || 80, rows: size?.rows || 24 };
}

function hangUp(): void {
  interrupt(129);
}

/**
 * Returns the result of `call`, or undefined if it throws. Terminal calls fail after a hang-up, and
 * that must not prevent the session from being saved.
 */
function ignoringErrors<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}
