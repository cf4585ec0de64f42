// Does the same work for each of many items on several threads, and gives the results in order.

import { setImmediate } from "node:timers/promises";
import { WorkerThread } from "../../bench/thread.ts";
import { flag } from "../flags/declare.ts";
import { wholeNumber } from "../flags/parsers.ts";
import type { LongTask } from "./long-task.ts";
import type { ChunkReply, PoolRequest } from "./pool-thread.ts";

export const jobsFlag = flag(
  "--jobs <n>",
  "sessions at once (default: the number of cores)",
  wholeNumber(1, 256),
);

/** Lets long work be stopped, and show its progress. */
export type Pauser = Pick<LongTask, "pause" | "runItem">;

/**
 * Does the work for one item. It must print and change nothing, because an item may be run twice.
 * Its result must be plain JSON.
 */
export interface ItemRunner<Item, Result> {
  run(item: Item, pauser: Pauser): Promise<Result>;
  /** Closes any file that `run` has kept open. More items may follow. */
  close(): void;
}

/** A module exports this as `job`, so that each thread can load it and open a runner of its own. */
export interface Job<Setup, Item, Result> {
  /** The `import.meta.url` of the module. */
  url: string;
  open(setup: Setup): Promise<ItemRunner<Item, Result>>;
}

/** Threads take a while to start, so they are started only if this much work seems to be left. */
const WORTH_THREADS_MS = 800;
/** With this many items, threads are started without timing the first few. */
const WORTH_THREADS_ITEMS = 5000;
const ESTIMATE_EVERY_MS = 100;
/** The target duration of a chunk: short enough to balance the load, and long beside a message. */
const CHUNK_MS = 50;
const MAX_CHUNK_ITEMS = 1000;
/**
 * No more work is handed out while results of this many characters wait to be used. That bounds the
 * memory, and the work that the main thread has left when the threads have finished.
 */
const MAX_WAITING = 2_000_000;
/**
 * The chunks that the threads have in hand between them, so that they work on while the main thread
 * is busy. One of an import's commits takes about as long as these do.
 */
const CHUNKS_IN_HAND = 32;
/** How long the threads get to close their files. One that is stuck in a game never replies. */
const CLOSE_MS = 2000;
/** By default, each thread's young generation would grow to 64 MB. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 16 };

interface Thread {
  worker: WorkerThread<PoolRequest, ChunkReply>;
  /** The number of chunks that it has been sent and has not answered. */
  load: number;
  chunkSize: number;
}

/** The items from `from` up to `to`. `results` is JSON text for each, once a thread has replied. */
interface Chunk {
  from: number;
  to: number;
  sent?: Promise<void>;
  results?: string[];
}

/**
 * Runs a {@link Job}. The main thread does the work itself until threads are worth starting. It also
 * does whatever a thread fails to do, so any error is thrown as it would be without threads.
 */
export class Pool<Setup, Item, Result> implements Disposable {
  readonly #threads: Thread[] = [];
  /** The most threads to use. It is 0 if there may be none, or if one has failed. */
  #limit: number;

  private constructor(
    readonly job: Job<Setup, Item, Result>,
    readonly setup: Setup,
    readonly runner: ItemRunner<Item, Result>,
    jobs: number,
  ) {
    // A thread reads reprise's own modules, and opens the database again.
    const isAllowed = (["read", "write"] as const)
      .every((name) => Deno.permissions.querySync({ name }).state === "granted");
    this.#limit = isAllowed && jobs > 1 ? jobs : 0;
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

    const send = async (thread: Thread, chunk: Chunk): Promise<void> => {
      const results = await this.#call(thread, items.slice(chunk.from, chunk.to));
      if (!results) return;
      chunk.results = results;
      waiting += lengthOf(results);
      const from = chunk.from + results.length;
      if (from < chunk.to) queue.splice(queue.indexOf(chunk) + 1, 0, { from, to: chunk.to });
      chunk.to = from;
      handOut();
    };
    const handOut = (): void => {
      while (isOpen && this.#limit && this.#threads.length) {
        const thread = this.#threads.reduce((a, b) => b.load < a.load ? b : a);
        // A thread whose items are slow gets only one in advance, since another may be free sooner.
        const inHand = thread.chunkSize > 1 ? CHUNKS_IN_HAND / this.#threads.length : 0;
        if (thread.load >= Math.max(inHand, 2)) return;
        let chunk = queue.find(({ sent }) => !sent);
        if (waiting > MAX_WAITING && !(chunk && chunk === queue[0])) return;
        if (!chunk) {
          if (next === items.length) return;
          // Chunks shrink towards the end, so that the threads finish together.
          const share = Math.ceil((items.length - next) / (4 * this.#limit));
          chunk = { from: next, to: next += Math.min(thread.chunkSize, share) };
          queue.push(chunk);
        }
        chunk.sent = send(thread, chunk);
      }
    };
    const start = performance.now();
    const startIfWorthwhile = (): void => {
      const left = items.length - next;
      const leftMs = next && (performance.now() - start) / next * left;
      if (leftMs < WORTH_THREADS_MS && left < WORTH_THREADS_ITEMS) return;
      this.#startThreads(left);
      handOut();
    };
    const timer = setInterval(startIfWorthwhile, ESTIMATE_EVERY_MS);

    try {
      for (startIfWorthwhile(); queue.length || next < items.length;) {
        handOut();
        if (queue.length === 0) queue.push({ from: next, to: ++next });
        const [chunk] = queue;
        if (chunk.sent) await task.waitFor(chunk.sent);
        queue.shift();
        for (let i = chunk.from; i < chunk.to; i++) {
          if (task.isDue) await task.pause();
          const text = chunk.results?.[i - chunk.from];
          yield [items[i], text ? JSON.parse(text) : await this.runner.run(items[i], task)];
        }
        waiting -= lengthOf(chunk.results ?? []);
        // Replies are received only while the event loop runs.
        if (chunk.sent) await setImmediate();
      }
    } finally {
      isOpen = false;
      clearInterval(timer);
      await this.#closeFiles();
    }
  }

  #startThreads(wanted: number): void {
    while (this.#threads.length < Math.min(this.#limit, wanted)) {
      const url = import.meta.resolve("./pool-thread.ts");
      this.#threads.push({ worker: new WorkerThread(url, HEAP_LIMITS), load: 0, chunkSize: 1 });
    }
  }

  /** Returns the results of the first one or more of `items`, or undefined if the thread failed. */
  async #call(thread: Thread, items: Item[]): Promise<string[] | undefined> {
    thread.load++;
    try {
      const request = { url: this.job.url, setup: this.setup, items, budgetMs: 4 * CHUNK_MS };
      const { results, ms } = await thread.worker.call(request);
      const fitting = Math.floor(results.length * CHUNK_MS / ms);
      thread.chunkSize = Math.max(1, Math.min(fitting, 2 * results.length, MAX_CHUNK_ITEMS));
      return results;
    } catch {
      this.#limit = 0;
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
    for (const { worker, load } of this.#threads) {
      const timeoutMs = Math.max(deadline - performance.now(), 0);
      await worker.call(load ? "stop" : "close", timeoutMs).catch(() => {});
    }
    this.runner.close();
  }

  [Symbol.dispose](): void {
    for (const { worker } of this.#threads) worker[Symbol.dispose]();
  }
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
