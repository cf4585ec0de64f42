// Copies the WAL into the database file in a worker thread, because that waits for the disk.

import { WorkerThread } from "../../../bench/thread.ts";
import { statOf } from "../../../replays/store/db/connect.ts";

const PERIOD_MS = 500;
const MAX_WAL_BYTES = 8 * 2 ** 20;

export class Checkpointer implements Disposable {
  readonly #path: string;
  /** Started when it is first needed. */
  #thread: WorkerThread<string, void> | undefined;
  #isWorking = false;
  readonly #timer: ReturnType<typeof setInterval>;

  constructor(path: string) {
    this.#path = Deno.realPathSync(path);
    this.#timer = setInterval(() => this.#checkpointIfDue(), PERIOD_MS);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#thread?.[Symbol.dispose]();
  }

  async #checkpointIfDue(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    try {
      if ((statOf(`${this.#path}-wal`)?.size ?? 0) < MAX_WAL_BYTES) return;
      this.#thread ??= new WorkerThread(import.meta.resolve("./checkpointer-worker.ts"));
      await this.#thread.call(this.#path);
    } catch {
      // The WAL keeps every commit until a later try succeeds. A full disk is reported by the
      // saves.
    } finally {
      this.#isWorking = false;
    }
  }
}
