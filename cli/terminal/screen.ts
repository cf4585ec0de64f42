import process from "node:process";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import { EventQueue } from "../../replays/play/events.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { catchInterrupts, interrupt, interrupted } from "../process/interrupt.ts";
import { draw, fitFor, hasColour } from "../process/output.ts";
import { noteScreen } from "../process/watchdog.ts";
import { drawable, isDumb } from "./abilities.ts";
import { CLEAR, ENTER, HIDE_CURSOR, LEAVE, MOUSE_OFF, MOUSE_ON, SHOW_CURSOR } from "./codes.ts";
import { type Key, KeyReader } from "./keys.ts";

const WINDOWS = Deno.build.os === "windows";
/** How often the window is measured where no signal can be relied on to tell of a new size. */
const MEASURE_MS = 200;
/** Signals that were sent together have all been handled after this long. */
const SIGNAL_MS = 20;

/** When results go to a pipe, the game can still be drawn on standard error. */
const output = [process.stdout, process.stderr].find((stream) => stream.isTTY);

export function hasTerminal(): boolean {
  return Deno.stdin.isTerminal() && output !== undefined;
}

/** For moving pictures, which a terminal without escape codes cannot show. */
export function requireRedrawing(): void {
  if (!isDumb()) return;
  throw new InputError(
    "this needs a terminal that can redraw, and TERM is dumb. Use another terminal, " +
      "or give a bot or a script --headless",
  );
}

/** The whole terminal: frames out, events in. Disposing of it puts the terminal back as it was. */
export class Screen implements Disposable {
  /** Keys, and the other events of a `Display`. */
  readonly events = new EventQueue<Key>(interrupted);
  /** Whether the terminal is dumb. It then edits each line itself, and pages follow one another. */
  readonly plain = isDumb();
  columns = 80;
  rows = 24;
  #painter: Painter | undefined;
  #cursor = "";
  #active = false;
  #mouse = false;
  #printed = "";
  readonly #undo = new DisposableStack();

  constructor() {
    catchInterrupts();
    const { stdin } = process;
    const keys = this.#undo.use(new KeyReader((key) => this.#onKey(key)));
    const read = (bytes: Uint8Array): void => keys.read(bytes);
    // Where the terminal edits the line, Ctrl-D ends the input.
    const end = this.plain ? () => interrupt(0) : hangUp;
    stdin.on("data", read).on("end", end).resume();
    // An error may come after the screen has closed, so this listener stays.
    if (!stdin.listeners("error").includes(hangUp)) stdin.on("error", hangUp);
    this.#undo.defer(() => void stdin.off("data", read).off("end", end).pause());
    this.#reset();
    if (this.plain) return;
    if (WINDOWS) this.#watchSize();
    else {
      this.#onSignal("SIGWINCH", () => this.#reset("resize"));
      // A shell's `kill` continues a stopped job for it to die, so that signal gets to go first.
      this.#onSignal("SIGCONT", () => setTimeout(() => this.#resume(), SIGNAL_MS));
    }
    this.#enter();
  }

  /** Paints what changed. The cursor is shown at `cursor`, counted from 0, or else hidden. */
  show(frame: Frame, cursor?: { row: number; column: number }): void {
    if (!this.#active) return;
    let bytes = this.#painter ? "" : CLEAR + HIDE_CURSOR;
    this.#painter ??= new Painter(this.columns, true);
    const lines = frame.slice(0, this.rows);
    bytes += drawable(
      this.#painter.paint(hasColour(output!) ? lines : lines.map((line) => fitFor(output!, line))),
    );
    const place = cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H${SHOW_CURSOR}` : "";
    if (!bytes && place === this.#cursor) return;
    draw(output!, (this.#cursor && HIDE_CURSOR) + bytes + place);
    this.#cursor = place;
  }

  /** While clicks are reported, the terminal cannot select text with them. */
  reportClicks(on: boolean): void {
    if (this.#active && on !== this.#mouse) draw(output!, on ? MOUSE_ON : MOUSE_OFF);
    this.#mouse = on;
  }

  /** On a plain terminal, prints a page under the last. A `secret` answer to it is not echoed. */
  print(page: Frame, secret = false): void {
    const text = page.map((line) => fitFor(output!, line)).join("\n");
    if (text === this.#printed) return;
    attempt(() => process.stdin.setRawMode(secret));
    draw(output!, `\n${text}`);
    this.#printed = text;
  }

  [Symbol.dispose](): void {
    if (this.#printed) draw(output!, "\n");
    if (this.plain) attempt(() => process.stdin.setRawMode(false));
    this.#leave();
    this.#undo.dispose();
  }

  #onKey(key: Key): void {
    const name = key.ctrl ? `ctrl-${key.name}` : key.name;
    // Once a line has been entered, the same question is a new one.
    if (name === "enter") this.#printed &&= "\n";
    if (name !== "ctrl-z") this.events.emit({ name, key });
    else if (WINDOWS || this.plain) this.events.emit({ name: "away" });
    else this.#suspend();
  }

  #watchSize(): void {
    const timer = setInterval(() => {
      const { columns, rows } = windowSize();
      if (columns !== this.columns || rows !== this.rows) this.#reset("resize");
    }, MEASURE_MS);
    this.#undo.defer(() => clearInterval(timer));
  }

  #onSignal(signal: Deno.Signal, handle: () => void): void {
    Deno.addSignalListener(signal, handle);
    this.#undo.defer(() => Deno.removeSignalListener(signal, handle));
  }

  /** Measures the window, and has the next frame painted afresh. */
  #reset(name?: "resize" | "away"): void {
    Object.assign(this, windowSize());
    this.#painter = undefined;
    if (name) this.events.emit({ name });
  }

  #enter(): void {
    attempt(() => process.stdin.setRawMode(true));
    draw(output!, ENTER + (this.#mouse ? MOUSE_ON : ""));
    this.#active = true;
    noteScreen(true);
  }

  #leave(): void {
    if (!this.#active) return;
    this.#active = false;
    noteScreen(false);
    draw(output!, LEAVE);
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

function windowSize(): { columns: number; rows: number } {
  const size = attempt(() => Deno.consoleSize());
  return { columns: size?.columns || 80, rows: size?.rows || 24 };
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
