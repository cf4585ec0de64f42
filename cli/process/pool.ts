// Does the same work for each of many items on several threads, and gives the results in order.

import { setImmediate } from "node:timers/promises";
import { WorkerThread } from "../../bench/thread.ts";
import { flag } from "../flags/declare.ts";
import { wholeNumber } from "../flags/parsers.ts";
import type { LongTask } from "./long-task.ts";
import { type ChunkReply, type ItemRunner, type Job, runChunk } from "./pool-chunk.ts";
import type { PoolRequest } from "./pool-thread.ts";

export const jobsFlag = flag(
  "--jobs <n>",
  "sessions at once (default: the number of cores)",
  wholeNumber(1, 256),
);

/** Workers take a while to start, so they are started only if this much work seems to be left. */
const WORTH_WORKERS_MS = 800;
/** With this many items, workers are started without timing the first few. */
const WORTH_WORKERS_ITEMS = 5000;
const ESTIMATE_EVERY_MS = 100;
/** No more work is handed out while results of this many characters wait to be used. */
const MAX_WAITING = 12_000_000;
/**
 * The chunks that the workers have in hand between them, so that they work on while the main thread
 * is busy. One of an import's commits takes about as long as these do.
 */
const CHUNKS_IN_HAND = 40;
/** How long the workers get to close their files. One that is stuck in a game never replies. */
const CLOSE_MS = 2000;
/** By default, each worker's young generation would grow to 64 MB. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 16 };

interface Thread {
  /** Absent for the main thread. */
  worker?: WorkerThread<PoolRequest, ChunkReply>;
  /** The number of chunks that it has been given and has not finished. */
  load: number;
  chunkSize: number;
}

/** The items from `from` up to `to`. */
interface Chunk {
  from: number;
  to: number;
  /** Set once a thread has been given the chunk. It never rejects. */
  work?: Promise<void>;
  /** Set once that thread has finished. It is empty if the thread failed. */
  results?: string[];
}

/**
 * Runs a {@link Job}. The main thread is one of the `jobs` threads: it uses the results, and works
 * on items whenever none is ready. It also does again whatever fails, in that item's turn, so any
 * error is thrown as it would be with one thread.
 */
export class Pool<Setup, Item, Result> implements Disposable {
  readonly #main: Thread = { load: 0, chunkSize: 1 };
  readonly #workers: Required<Thread>[] = [];
  /** It is 0 if there may be no workers, or if any work has failed. */
  #maxWorkers: number;

  private constructor(
    readonly job: Job<Setup, Item, Result>,
    readonly setup: Setup,
    readonly runner: ItemRunner<Item, Result>,
    jobs: number,
  ) {
    // A worker reads reprise's own modules, and opens the database again.
    const isAllowed = (["read", "write"] as const)
      .every((name) => Deno.permissions.querySync({ name }).state === "granted");
    this.#maxWorkers = isAllowed ? jobs - 1 : 0;
  }

  static async open<Setup, Item, Result>(
    job: Job<Setup, Item, Result>,
    setup: Setup,
    jobs = navigator.hardwareConcurrency,
  ): Promise<Pool<Setup, Item, Result>> {
    return new Pool(job, setup, await job.open(setup), jobs);
  }

  /**
   * Yields each item with its result, in the order of `items`, and pauses `task`. Throws
   * `InterruptedError` after an interrupt. Only one call may be under way at a time.
   */
  async *map<T extends Item>(items: readonly T[], task: LongTask): AsyncGenerator<[T, Result]> {
    const queue: Chunk[] = [];
    /** The first item that is in no chunk yet. */
    let next = 0;
    let waiting = 0;
    let isOpen = true;

    const work = async (thread: Thread, chunk: Chunk): Promise<void> => {
      const results = await this.#run(thread, items.slice(chunk.from, chunk.to), task);
      const end = chunk.from + results.length;
      if (results.length > 0 && end < chunk.to) {
        queue.splice(queue.indexOf(chunk) + 1, 0, { from: end, to: chunk.to });
        chunk.to = end;
      }
      chunk.results = results;
      waiting += lengthOf(results);
      handOut();
    };
    /**
     * Gives a thread the first chunk that no thread has. Returns its work, unless there is none.
     */
    const give = (thread: Thread): Promise<void> | undefined => {
      if (!isOpen || !this.#maxWorkers || waiting > MAX_WAITING) return;
      let chunk = queue.find(({ work }) => !work);
      if (!chunk) {
        if (next === items.length) return;
        // Chunks shrink towards the end, so that the threads finish together.
        const share = Math.ceil((items.length - next) / (4 * (this.#maxWorkers + 1)));
        queue.push(chunk = { from: next, to: next += Math.min(thread.chunkSize, share) });
      }
      return chunk.work = work(thread, chunk);
    };
    const handOut = (): void => {
      while (this.#workers.length) {
        const thread = this.#workers.reduce((a, b) => b.load < a.load ? b : a);
        // A worker gets many chunks only if its items are quick, and as many are left for others.
        const { load, chunkSize } = thread;
        const takesMany = chunkSize > 1 && load * chunkSize < items.length - next;
        const most = Math.max(2, takesMany ? CHUNKS_IN_HAND / this.#workers.length : 0);
        if (load >= most || !give(thread)) return;
      }
    };
    const start = performance.now();
    const startIfWorthwhile = (): void => {
      const left = items.length - next;
      const leftMs = next && (performance.now() - start) / next * left;
      if (leftMs >= WORTH_WORKERS_MS || left >= WORTH_WORKERS_ITEMS) this.#startWorkers(left);
      handOut();
    };
    const timer = setInterval(startIfWorthwhile, ESTIMATE_EVERY_MS);

    try {
      for (startIfWorthwhile(); queue.length || next < items.length; handOut()) {
        if (queue.length === 0) queue.push({ from: next, to: ++next });
        const [chunk] = queue;
        while (chunk.work) {
          // Workers' replies are received only while the event loop runs.
          await setImmediate();
          if (chunk.results) break;
          await (give(this.#main) ?? task.waitFor(chunk.work));
          await task.pause();
        }
        queue.shift();
        for (let i = chunk.from; i < chunk.to; i++) {
          if (task.isDue) await task.pause();
          const text = chunk.results?.[i - chunk.from];
          yield [items[i], text ? JSON.parse(text) : await this.runner.run(items[i], task)];
        }
        waiting -= lengthOf(chunk.results ?? []);
      }
    } finally {
      isOpen = false;
      clearInterval(timer);
      await this.#closeFiles();
    }
  }

  #startWorkers(wanted: number): void {
    while (this.#workers.length < Math.min(this.#maxWorkers, wanted)) {
      const url = import.meta.resolve("./pool-thread.ts");
      this.#workers.push({ worker: new WorkerThread(url, HEAP_LIMITS), load: 0, chunkSize: 1 });
    }
  }

  /** Returns the results of the first one or more of `items`, or none if the work failed. */
  async #run(thread: Thread, items: Item[], task: LongTask): Promise<string[]> {
    thread.load++;
    try {
      const { results, nextSize } = thread.worker
        ? await thread.worker.call({ url: this.job.url, setup: this.setup, items })
        : await runChunk(this.runner, items, task);
      thread.chunkSize = nextSize;
      return results;
    } catch {
      this.#maxWorkers = 0;
      return [];
    } finally {
      thread.load--;
    }
  }

  /**
   * Has one thread after another close its files. SQLite removes a database's write-ahead log only
   * if the connection that closes is the last.
   */
  async #closeFiles(): Promise<void> {
    const deadline = performance.now() + CLOSE_MS;
    for (const { worker, load } of this.#workers) {
      const timeoutMs = Math.max(deadline - performance.now(), 0);
      await worker.call(load ? "stop" : "close", timeoutMs).catch(() => {});
    }
    this.runner.close();
  }

  [Symbol.dispose](): void {
    for (const { worker } of this.#workers) worker[Symbol.dispose]();
  }
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
