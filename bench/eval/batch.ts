import { Worker } from "node:worker_threads";
import { InputError, messageOf } from "../../games/errors.ts";
import { workLimit } from "../../games/work-limit.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import { ERRORS, type Plan, type Reply, type Request, type Result } from "./plan.ts";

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

class Lane {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), {
    resourceLimits: LIMITS,
  });
  #size = 1;
  #slots = 1;
  #waiting: (PromiseWithResolvers<Reply> & { stopping: boolean }) | undefined;

  constructor() {
    this.#worker.on("message", (reply: Reply) => {
      if (!this.#waiting?.stopping || reply === "stopped") this.#waiting?.resolve(reply);
    });
    this.#worker.on("error", (error) => {
      this.#waiting?.reject(new InputError(`a job failed: ${messageOf(error)}`));
    });
  }

  /** How many seeds to take next, of the `left` that remain of `all`. */
  take(left: number, all: number, jobs: number): number {
    if (this.#slots === 1) return Math.min(this.#size, Math.ceil(left / (2 * jobs)));
    return Math.min(GAMES_A_SLOT * this.#slots, Math.ceil(all / jobs), left);
  }

  async play(plan: Plan, from: number, count: number): Promise<Result[][]> {
    const start = performance.now();
    const reply = await this.#send({ plan, from, count, limited: workLimit.on });
    if (reply === "stopped") return [];
    if ("error" in reply) throw new (ERRORS[reply.kind] ?? Error)(reply.error);
    const fitting = Math.floor(count * CHUNK_MS / (performance.now() - start));
    this.#size = Math.max(1, Math.min(fitting, 2 * count, MAX_CHUNK));
    this.#slots = reply.slots;
    return reply.results;
  }

  /** Lets the worker end its bots' processes. One that is stuck in a game's code cannot answer. */
  async close(): Promise<void> {
    await unlessAborted(this.#send("stop").catch(() => {}), AbortSignal.timeout(5000));
    this.#worker.terminate();
  }

  #send(request: Request): Promise<Reply> {
    this.#waiting = { ...Promise.withResolvers<Reply>(), stopping: request === "stop" };
    this.#worker.postMessage(request);
    return this.#waiting.promise;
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
  const lanes = Array.from({ length: Math.min(jobs, seeds) }, () => new Lane());
  const idle = [...lanes];
  const chunks: Promise<Result[][]>[] = [];
  let next = plan.first, open = true;
  const deal = (): void => {
    while (open && idle.length && next <= plan.last && chunks.length < MAX_AHEAD + jobs) {
      const lane = idle.pop()!;
      const count = lane.take(plan.last - next + 1, seeds, jobs);
      const chunk = lane.play(plan, next, count);
      next += count;
      chunks.push(chunk);
      // A failure is thrown below, when its turn comes.
      chunk.then(() => (idle.push(lane), deal()), () => open = false);
    }
  };
  try {
    for (deal(); chunks.length; deal()) {
      const results = await unlessAborted(chunks.shift()!, signal);
      if (!results) return;
      yield results;
    }
  } finally {
    open = false;
    await Promise.all(lanes.map((lane) => lane.close()));
  }
}
