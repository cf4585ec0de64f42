import { formatNumber } from "../../replays/reports/numbers.ts";
import { showStatus } from "../process/output.ts";

const WIDTH = 30;

/** A progress bar on standard error, if that is a terminal. Disposing of the bar erases it. */
export class Progress implements Disposable {
  readonly #start = performance.now();

  /** Without a total there is no bar, only the count. */
  constructor(readonly total: number | undefined, readonly unit: string) {}

  /** `done` may be fractional, to count an item that is partly done. */
  show(done: number): void {
    const { total, unit } = this;
    if (!total) return showStatus(`${formatNumber(done, 1)} ${unit}`);
    const filled = Math.floor(WIDTH * done / total);
    const seconds = (performance.now() - this.#start) / 1000 * (total - done) / done;
    showStatus(
      `${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ` +
        `${formatNumber(Math.floor(done))}/${formatNumber(total)} ${unit}` +
        (done ? `, ${formatNumber(seconds)} s left` : ""),
    );
  }

  [Symbol.dispose](): void {
    showStatus("");
  }
}
