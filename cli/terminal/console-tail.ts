// Keeps what a game logs, which would otherwise be written over its picture.

import { format } from "node:util";
import { escapeControls } from "../../replays/screen/escape.ts";

const METHODS = ["log", "info", "debug", "warn", "error"] as const;
const MAX_LINES = 100;

/** Takes over `console.log` and its kin until it is disposed of. */
export class ConsoleTail implements Disposable {
  #lines: string[] = [];
  readonly #original = Object.fromEntries(METHODS.map((name) => [name, console[name]]));

  constructor() {
    const keep = (...values: unknown[]): void => {
      this.#lines = [...this.#lines, ...format(...values).split("\n")].slice(-MAX_LINES);
    };
    for (const name of METHODS) console[name] = keep;
  }

  /** Returns the last `count` lines, with control characters escaped. */
  last(count: number): string[] {
    return count > 0 ? this.#lines.slice(-count).map(escapeControls) : [];
  }

  clear(): void {
    this.#lines = [];
  }

  [Symbol.dispose](): void {
    Object.assign(console, this.#original);
  }
}
