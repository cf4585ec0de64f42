import process from "node:process";
import { emitKeypressEvents, type Interface, type Key } from "node:readline";
import type { Frame } from "../../games/frame.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { catchInterrupts, interrupt, interrupted } from "../interrupt.ts";
import { hasColour, write } from "../output.ts";

interface ScreenEvent {
  /**
   * A key (`enter`, `space`, `up`, `a`, `ctrl-c`, ...), or `resize`, or `resume` after the process
   * was stopped, or `quit` once it has been interrupted, or `wake` from {@link Screen.wake}.
   */
  name: string;
  /** When it came, by `performance.now()`. */
  at: number;
  text?: string;
  key?: Key;
}

/** The other screen, without line wrapping; and back. */
const ENTER = "\x1b[?1049h\x1b[?7l";
const LEAVE = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
const CLEAR = "\x1b[m\x1b[H\x1b[2J";
const HIDE_CURSOR = "\x1b[?25l";
/** Signals that were sent together have all been handled after this long. */
const SIGNAL_MS = 20;
/** Steps faster than a screen can show share a frame. */
export const FRAME_MS = 8;

/** When results go to a pipe, the game can still be drawn on standard error. */
const display = [process.stdout, process.stderr].find((stream) => stream.isTTY);

export function hasTerminal(): boolean {
  return Deno.stdin.isTerminal() && display !== undefined;
}

/** The whole terminal: frames out, events in. Disposing of it puts the terminal back as it was. */
export class Screen implements Disposable {
  columns = 80;
  rows = 24;
  #painter: Painter | undefined;
  #cursor = "";
  #active = false;
  readonly #events: ScreenEvent[] = [];
  #wake: (() => void) | undefined;
  #afterReturn = false;
  readonly #undo = new DisposableStack();

  constructor() {
    catchInterrupts();
    const { stdin } = process;
    // Escape alone is otherwise held back for half a second.
    emitKeypressEvents(stdin, { escapeCodeTimeout: 30 } as unknown as Interface);
    const onKey = (text: string | undefined, key: Key): void => this.#onKey(text, key);
    stdin.on("keypress", onKey).on("end", hangUp).on("error", hangUp).resume();
    this.#undo.defer(() => void stdin.off("keypress", onKey).off("end", hangUp).pause());
    this.#onSignal("SIGWINCH", () => this.#reset("resize"));
    // A shell's `kill` continues a stopped job for it to die, so that signal gets to go first.
    this.#onSignal("SIGCONT", () => setTimeout(() => this.#resume(), SIGNAL_MS));
    const wake = (): void => this.#wake?.();
    interrupted.addEventListener("abort", wake);
    this.#undo.defer(() => interrupted.removeEventListener("abort", wake));
    this.#enter();
    this.#reset();
  }

  /** Paints what changed. The cursor is shown at `cursor`, counted from 0, or else hidden. */
  show(frame: Frame, cursor?: { row: number; column: number }): void {
    if (!this.#active) return;
    let bytes = this.#painter ? "" : CLEAR + HIDE_CURSOR;
    this.#painter ??= new Painter(this.columns, hasColour(display!));
    bytes += this.#painter.paint(frame.slice(0, this.rows));
    const place = cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H\x1b[?25h` : "";
    if (!bytes && place === this.#cursor) return;
    write(display!, (this.#cursor && HIDE_CURSOR) + bytes + place);
    this.#cursor = place;
  }

  /** The next event, or nothing if `deadline` (by `performance.now()`) comes first. */
  async next(deadline = Infinity): Promise<ScreenEvent | undefined> {
    // Even past the deadline it waits once, so that keys and signals get their turn.
    for (let waited = false; !interrupted.aborted; waited = true) {
      const left = deadline - performance.now();
      if (this.#events.length || (waited && left < 1)) return this.#events.shift();
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#wake = resolve;
      const timer = setTimeout(resolve, Math.min(Math.max(0, left), 1e9));
      await promise;
      clearTimeout(timer);
    }
    return { name: "quit", at: performance.now() };
  }

  /** Ends a wait for the next event. */
  wake(): void {
    this.#emit({ name: "wake" });
  }

  /** Whether keys have been typed ahead, as in a paste. */
  get typedAhead(): boolean {
    return this.#events.some((event) => event.key);
  }

  [Symbol.dispose](): void {
    this.#leave();
    this.#undo.dispose();
  }

  #onKey(text: string | undefined, key: Key): void {
    // Pasted text may end its lines with CR LF, which is one Enter.
    const second = this.#afterReturn && key.name === "enter";
    this.#afterReturn = key.name === "return";
    if (second) return;
    const name = key.name === "return" ? "enter" : `${key.ctrl ? "ctrl-" : ""}${key.name ?? text}`;
    if (name === "ctrl-z") this.#suspend();
    else this.#emit({ name, text, key });
  }

  #emit(event: Omit<ScreenEvent, "at">): void {
    this.#events.push({ ...event, at: performance.now() });
    this.#wake?.();
  }

  #onSignal(signal: Deno.Signal, handle: () => void): void {
    if (Deno.build.os === "windows") return;
    Deno.addSignalListener(signal, handle);
    this.#undo.defer(() => Deno.removeSignalListener(signal, handle));
  }

  /** Measures the window, and has the next frame painted afresh. */
  #reset(name?: "resize" | "resume"): void {
    const size = attempt(() => Deno.consoleSize());
    this.columns = size?.columns || 80;
    this.rows = size?.rows || 24;
    this.#painter = undefined;
    if (name) this.#emit({ name });
  }

  #enter(): void {
    attempt(() => process.stdin.setRawMode(true));
    write(display!, ENTER);
    this.#active = true;
  }

  #leave(): void {
    if (!this.#active) return;
    this.#active = false;
    write(display!, LEAVE);
    attempt(() => process.stdin.setRawMode(false));
  }

  #suspend(): void {
    this.#leave();
    this.#emit({ name: "resume" });
    attempt(() => process.kill(0, "SIGTSTP"));
    // Where no shell does job control, the signal is dropped and no SIGCONT follows.
    setTimeout(() => setTimeout(() => this.#active || this.#resume(), SIGNAL_MS), 100);
  }

  #resume(): void {
    // In the background, touching the terminal would stop the process again.
    if (this.#undo.disposed || interrupted.aborted) return;
    // Whoever had the terminal meanwhile may have changed its modes.
    this.#leave();
    this.#enter();
    this.#reset("resume");
  }
}

function hangUp(): void {
  interrupt(129);
}

/** For calls that fail once the terminal has hung up, when the session is still to be saved. */
function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** Whether an event asks to leave a prompt or a picture. */
export function leaves(event: ScreenEvent | undefined): boolean {
  return ["quit", "ctrl-c", "ctrl-d"].includes(event?.name ?? "");
}

/**
 * Keeps a picture up for `ms`, dropping keys, and for that long again after a suspension. Returns
 * false if asked to leave.
 */
export async function hold(screen: Screen, picture: () => void, ms: number): Promise<boolean> {
  for (let deadline = performance.now() + ms;;) {
    picture();
    const event = await screen.next(deadline);
    if (!event || leaves(event)) return !event;
    if (event.name === "resume") deadline = performance.now() + ms;
  }
}
