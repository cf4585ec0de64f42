import process from "node:process";
import { figure, note, write } from "../output.ts";

const WIDTH = 30;

/** A progress bar on standard error, if that is a terminal. Disposing of it clears it away. */
export class Progress implements Disposable {
  readonly #start = performance.now();

  constructor(readonly total: number, readonly unit: string) {
    this.show(0);
  }

  show(done: number): void {
    const filled = Math.floor(WIDTH * done / this.total);
    const seconds = (performance.now() - this.#start) / 1000 * (this.total - done) / done;
    this.#draw(
      `${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${figure(done)}/${figure(this.total)} ` +
        this.unit + (done ? `, ${figure(seconds)} s left` : ""),
    );
  }

  /** Prints a line above the bar. */
  note(line: string): void {
    this.#draw("");
    note(line);
  }

  [Symbol.dispose](): void {
    this.#draw("");
  }

  #draw(line: string): void {
    const { stderr } = process;
    if (stderr.isTTY) write(stderr, `\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  }
}
