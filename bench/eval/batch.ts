import { InputError } from "../../games/core/errors.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import { ThreadError, WorkerThread } from "../thread.ts";
import type { ChunkRequest, ChunkResult, Plan, Result } from "./plan.ts";

/** Chunks are sized to take about this long: short enough to share out, long enough to be cheap. */
const CHUNK_MS = 100;
const MAX_CHUNK = 1000;
/** Chunks that may wait for a slow one before them. It bounds memory. */
const MAX_AHEAD = 64;
/** A chunk's last games leave slots empty, so a chunk has this many games for each slot. */
const GAMES_A_SLOT = 32;
/**
 * Left alone, V8 lets each thread's space for new objects grow to 64 MB, and that for old ones to
 * four times what is in use. Under a limit of less than 2 GB, the second only doubles.
 */
const LIMITS = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 2000 };

/** How long a thread has to end its bots' processes. One that is stuck in a game never answers. */
const STOP_MS = 5000;

/** A thread of the batch, and the size of the chunks of seeds that suit it. */
class BatchThread {
  readonly #thread = new WorkerThread<ChunkRequest, ChunkResult>(
    import.meta.resolve("./worker.ts"),
    LIMITS,
  );
  #size = 1;
  #slots = 1;

  /** How many seeds to take next, of the `left` that remain of `all`. */
  take(left: number, all: number, jobs: number): number {
    if (this.#slots === 1) return Math.min(this.#size, Math.ceil(left / (2 * jobs)));
    return Math.min(GAMES_A_SLOT * this.#slots, Math.ceil(all / jobs), left);
  }

  async play(plan: Plan, from: number, count: number): Promise<Result[][]> {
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
): AsyncGenerator<Result[][]> {
  const seeds = plan.last - plan.first + 1;
  const threads = Array.from({ length: Math.min(jobs, seeds) }, () => new BatchThread());
  const idle = [...threads];
  const chunks: Promise<Result[][]>[] = [];
  let next = plan.first, open = true;
  const assignChunks = (): void => {
    while (open && idle.length && next <= plan.last && chunks.length < MAX_AHEAD + jobs) {
      const thread = idle.pop()!;
      const count = thread.take(plan.last - next + 1, seeds, jobs);
      const chunk = thread.play(plan, next, count);
      next += count;
      chunks.push(chunk);
      // A failure is thrown below, when its turn comes.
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
