import { InputError } from "../../games/core/errors.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import { ThreadError, WorkerThread } from "../thread.ts";
import type { ChunkRequest, ChunkResult, GameResult, Plan } from "./plan.ts";

/**
 * The target duration of a chunk of seeds: short enough to balance the threads' load, and long
 * enough to keep the cost of messages low.
 */
const CHUNK_MS = 100;
const MAX_CHUNK = 1000;
/** How many finished chunks may be queued behind a slow earlier one. This bounds memory use. */
const MAX_QUEUED_CHUNKS = 64;
/** Slots sit idle during a chunk's last games, so a chunk has this many games for each slot. */
const GAMES_PER_SLOT = 32;
/**
 * By default, V8 lets each thread's young generation grow to 64 MB, and its old generation to four
 * times the live data. With a limit below 2 GB, the old generation grows only to twice the live
 * data.
 */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 2000 };

/** How long a thread gets to stop its bots' processes. A thread stuck in a game never replies. */
const STOP_MS = 5000;

/** One worker thread of a batch, with a chunk size that adapts to its speed. */
class BatchThread {
  readonly #thread = new WorkerThread<ChunkRequest, ChunkResult>(
    import.meta.resolve("./worker.ts"),
    HEAP_LIMITS,
  );
  #size = 1;
  #slots = 1;

  /** Returns how many seeds the next chunk should have, when `left` of `all` seeds remain. */
  nextChunkSize(left: number, all: number, jobs: number): number {
    if (this.#slots === 1) return Math.min(this.#size, Math.ceil(left / (2 * jobs)));
    return Math.min(GAMES_PER_SLOT * this.#slots, Math.ceil(all / jobs), left);
  }

  async play(plan: Plan, from: number, count: number): Promise<GameResult[][]> {
    const start = performance.now();
    const reply = await this.#thread.call({ plan, from, count }).catch((error) => {
      throw error instanceof ThreadError ? new InputError(`a job failed: ${error.message}`) : error;
    });
    const fitting = Math.floor(count * CHUNK_MS / (performance.now() - start));
    this.#size = Math.max(1, Math.min(fitting, 2 * count, MAX_CHUNK));
    this.#slots = reply.slots;
    return reply.results;
  }

  async close(): Promise<void> {
    using thread = this.#thread;
    await thread.call("stop", STOP_MS).catch(() => {});
  }
}

/**
 * Plays a batch on `jobs` threads, and yields each seed's results in seed order, so that whatever
 * is computed from them is the same for any number of jobs.
 */
export async function* playBatch(
  plan: Plan,
  jobs: number,
  signal: AbortSignal,
): AsyncGenerator<GameResult[][]> {
  const seeds = plan.last - plan.first + 1;
  const threads = Array.from({ length: Math.min(jobs, seeds) }, () => new BatchThread());
  const idle = [...threads];
  const chunks: Promise<GameResult[][]>[] = [];
  let next = plan.first;
  let open = true;
  const assignChunks = (): void => {
    while (open && idle.length && next <= plan.last && chunks.length < MAX_QUEUED_CHUNKS + jobs) {
      const thread = idle.pop()!;
      const count = thread.nextChunkSize(plan.last - next + 1, seeds, jobs);
      const chunk = thread.play(plan, next, count);
      next += count;
      chunks.push(chunk);
      // A failure is thrown by the loop below, when it reaches this chunk.
      chunk.then(() => (idle.push(thread), assignChunks()), () => open = false);
    }
  };
  try {
    for (assignChunks(); chunks.length; assignChunks()) {
      const results = await unlessAborted(chunks.shift()!, signal);
      if (!results) return;
      yield results;
    }
  } finally {
    open = false;
    await Promise.all(threads.map((thread) => thread.close()));
  }
}
