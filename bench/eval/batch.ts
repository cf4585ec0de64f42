import { InputError } from "../../games/errors.ts";
import { workLimit } from "../../games/work-limit.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import { ERRORS, type Plan, type Reply, type Request, type Result } from "./plan.ts";

/** Chunks are sized to take about this long: short enough to share out, long enough to be cheap. */
const CHUNK_MS = 100;
const MAX_CHUNK = 1000;
/** Chunks that may wait for a slow one before them. It bounds memory. */
const MAX_AHEAD = 64;

class Lane {
  readonly #worker = new Worker(import.meta.resolve("./worker.ts"), { type: "module" });
  #size = 1;

  /** How many seeds to take next. */
  get size(): number {
    return this.#size;
  }

  async play(plan: Plan, from: number, count: number): Promise<Result[][]> {
    const start = performance.now();
    const reply = await this.#send({ plan, from, count, limited: workLimit.on });
    if (reply === "stopped") return [];
    if ("error" in reply) throw new (ERRORS[reply.kind] ?? Error)(reply.error);
    const fitting = Math.floor(count * CHUNK_MS / (performance.now() - start));
    this.#size = Math.max(1, Math.min(fitting, 2 * count, MAX_CHUNK));
    return reply.results;
  }

  /** Lets the worker end its bots' processes. One that is stuck in a game's code cannot answer. */
  async close(): Promise<void> {
    await unlessAborted(this.#send("stop").catch(() => {}), AbortSignal.timeout(5000));
    this.#worker.terminate();
  }

  #send(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#worker.onmessage = ({ data }) =>
        (request !== "stop" || data === "stopped") && resolve(data);
      this.#worker.onerror = (event) => {
        event.preventDefault();
        reject(new InputError(`a job failed: ${event.message}`));
      };
      this.#worker.postMessage(request);
    });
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
  const lanes = Array.from(
    { length: Math.min(jobs, plan.last - plan.first + 1) },
    () => new Lane(),
  );
  const idle = [...lanes];
  const chunks: Promise<Result[][]>[] = [];
  let next = plan.first, open = true;
  const deal = (): void => {
    while (open && idle.length && next <= plan.last && chunks.length < MAX_AHEAD + jobs) {
      const lane = idle.pop()!;
      const count = Math.min(lane.size, Math.ceil((plan.last - next + 1) / (2 * jobs)));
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
