import process from "node:process";
import { formatNumber } from "../../replays/reports/numbers.ts";
import { printNote, showStatus } from "../process/output.ts";
import { isDumb } from "./capabilities.ts";

const WIDTH = 30;
/** The time between lines of progress in a log, which grows from the first to the second. */
const MIN_LOG_MS = 10_000, MAX_LOG_MS = 60_000;

/** A progress bar on standard error, if that is a terminal. Disposing of the bar erases it. */
export class Progress implements Disposable {
  readonly #start = performance.now();
  #done = 0;
  #skipped = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Without a total there is no bar, only the count. */
  constructor(readonly total: number | undefined, readonly unit: string) {}

  /**
   * `done` may be fractional, to count an item that is partly done. `skipped` of those items took
   * no work, so they are left out of the estimate.
   */
  show(done: number, skipped = 0): void {
    this.#done = Math.min(done, this.total ?? Infinity);
    this.#skipped = skipped;
    if (!this.total) return showStatus(this.#text());
    const filled = Math.floor(WIDTH * this.#done / this.total);
    showStatus(`${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${this.#text()}`);
  }

  /** Where no bar can be drawn, prints a line of progress now and then. Quick work prints none. */
  logIfRedirected(): void {
    if (process.stderr.isTTY && !isDumb()) return;
    const elapsed = (): number => performance.now() - this.#start;
    this.#timer = setTimeout(() => {
      printNote(`After ${formatNumber(Math.round(elapsed() / 1000))} s: ${this.#text()}`);
      this.logIfRedirected();
    }, Math.min(MAX_LOG_MS, Math.max(MIN_LOG_MS, elapsed() / 5)));
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    showStatus("");
  }

  #text(): string {
    const { total, unit } = this;
    const done = this.#done;
    if (!total) return `${formatNumber(done, 1)} ${unit}`;
    const worked = done - this.#skipped;
    const seconds = (performance.now() - this.#start) / 1000 * (total - done) / worked;
    return `${formatNumber(Math.floor(done))}/${formatNumber(total)} ${unit}` +
      (worked ? `, ${formatNumber(seconds)} s left` : "");
  }
}
