import process from "node:process";
import { emitKeypressEvents, type Interface, type Key } from "node:readline";
import type { Frame } from "../../games/frame.ts";
import { EventQueue } from "../../replays/play/events.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { catchInterrupts, interrupt, interrupted } from "../interrupt.ts";
import { hasColour, write } from "../output.ts";

/** The other screen, without line wrapping; and back. */
const ENTER = "\x1b[?1049h\x1b[?7l";
const LEAVE = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l";
const CLEAR = "\x1b[m\x1b[H\x1b[2J";
const HIDE_CURSOR = "\x1b[?25l";
/** Signals that were sent together have all been handled after this long. */
const SIGNAL_MS = 20;

/** When results go to a pipe, the game can still be drawn on standard error. */
const output = [process.stdout, process.stderr].find((stream) => stream.isTTY);

export function hasTerminal(): boolean {
  return Deno.stdin.isTerminal() && output !== undefined;
}

/** The whole terminal: frames out, events in. Disposing of it puts the terminal back as it was. */
export class Screen implements Disposable {
  /** Keys, and the other events of a `Display`. */
  readonly events = new EventQueue<Key & { text?: string }>(interrupted);
  columns = 80;
  rows = 24;
  #painter: Painter | undefined;
  #cursor = "";
  #active = false;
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
    this.#enter();
    this.#reset();
  }

  /** Paints what changed. The cursor is shown at `cursor`, counted from 0, or else hidden. */
  show(frame: Frame, cursor?: { row: number; column: number }): void {
    if (!this.#active) return;
    let bytes = this.#painter ? "" : CLEAR + HIDE_CURSOR;
    this.#painter ??= new Painter(this.columns, hasColour(output!));
    bytes += this.#painter.paint(frame.slice(0, this.rows));
    const place = cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H\x1b[?25h` : "";
    if (!bytes && place === this.#cursor) return;
    write(output!, (this.#cursor && HIDE_CURSOR) + bytes + place);
    this.#cursor = place;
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
    else this.events.emit({ name, key: { ...key, text } });
  }

  #onSignal(signal: Deno.Signal, handle: () => void): void {
    if (Deno.build.os === "windows") return;
    Deno.addSignalListener(signal, handle);
    this.#undo.defer(() => Deno.removeSignalListener(signal, handle));
  }

  /** Measures the window, and has the next frame painted afresh. */
  #reset(name?: "resize" | "away"): void {
    const size = attempt(() => Deno.consoleSize());
    this.columns = size?.columns || 80;
    this.rows = size?.rows || 24;
    this.#painter = undefined;
    if (name) this.events.emit({ name });
  }

  #enter(): void {
    attempt(() => process.stdin.setRawMode(true));
    write(output!, ENTER);
    this.#active = true;
  }

  #leave(): void {
    if (!this.#active) return;
    this.#active = false;
    write(output!, LEAVE);
    attempt(() => process.stdin.setRawMode(false));
  }

  #suspend(): void {
    this.#leave();
    this.events.emit({ name: "away" });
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
    this.#reset("away");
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
