import { InputError } from "../../games/core/errors.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import { ThreadError, WorkerThread } from "../thread.ts";
import { addGames } from "./game-counter.ts";
import { hasSecretSeeds } from "./hidden.ts";
import type {
  Chunk,
  ChunkRequest,
  ChunkResult,
  GameResult,
  Plan,
  Unit,
  UnitResult,
} from "./plan.ts";
import { blockSize, unitsOf } from "./units.ts";

/**
 * The target duration of a chunk of seeds: short enough to balance the threads' load, and long
 * enough to keep the cost of messages low.
 */
const CHUNK_MS = 100;
const MAX_CHUNK = 1000;
/**
 * The limit if a chunk costs no commit and no exchange with a bot's process. The results of a small
 * chunk are freed while they are young, which keeps the threads' heaps small.
 */
const MAX_CHEAP_CHUNK = 100;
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

/** The most results that are held while the lineups of one block of hidden seeds are played. */
const MAX_BLOCK_RESULTS = 100_000;

/** How long a thread gets to stop its bots' processes. A thread stuck in a game never replies. */
const STOP_MS = 5000;

/** One worker thread of a batch, with a chunk size that adapts to its speed. */
class BatchThread {
  readonly #thread = new WorkerThread<ChunkRequest, ChunkResult>(
    import.meta.resolve("./worker.ts"),
    HEAP_LIMITS,
  );
  readonly #maxSize: number;
  #size = 1;
  #slots = 1;
  #unsentPlan: Plan | undefined;

  constructor(plan: Plan) {
    this.#unsentPlan = plan;
    const isCheap = !plan.record && !plan.bots.some(({ command }) => command);
    this.#maxSize = isCheap ? MAX_CHEAP_CHUNK : MAX_CHUNK;
  }

  /** Returns how many seeds the next chunk should have, when `left` of `all` seeds remain. */
  nextChunkSize(left: number, all: number, jobs: number): number {
    if (this.#slots === 1) return Math.min(this.#size, Math.ceil(left / (2 * jobs)));
    return Math.min(GAMES_PER_SLOT * this.#slots, Math.ceil(all / jobs), left);
  }

  async play(chunk: Chunk): Promise<GameResult[][]> {
    const { count } = chunk;
    const plan = this.#unsentPlan;
    this.#unsentPlan = undefined;
    const start = performance.now();
    const reply = await this.#thread.call({ plan, chunk }).catch((error) => {
      throw error instanceof ThreadError ? new InputError(`a job failed: ${error.message}`) : error;
    });
    const fitting = Math.floor(count * CHUNK_MS / (performance.now() - start));
    this.#size = Math.max(1, Math.min(fitting, 2 * count, this.#maxSize));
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
  // A bot that is in one lineup meets each seed once, so its process can last for the whole batch.
  const seated = plan.lineups.flatMap((bots) => [...new Set(bots)])
    .filter((bot) => plan.bots[bot].command);
  const repeatsSeeds = new Set(seated).size < seated.length;
  if (hasSecretSeeds(plan) && repeatsSeeds) return yield* playByBlocks(plan, jobs, signal);
  const seeds = plan.last - plan.first + 1;
  let next = plan.first;
  const nextChunk = (thread: () => BatchThread): Chunk | undefined => {
    if (next > plan.last) return;
    const from = next;
    next += thread().nextChunkSize(plan.last - next + 1, seeds, jobs);
    return { from, count: next - from };
  };
  for await (const [, results] of playChunks(plan, nextChunk, jobs, signal)) yield results;
}

/**
 * Plays `units` on `jobs` threads, and yields their results in the same order. If the plan is
 * recorded, a unit's sessions are stored before it is yielded. Takes each unit only when a thread
 * is free for it, and keeps no more processes than one lineup for each job.
 */
export async function* playUnits(
  plan: Plan,
  units: Iterable<Unit>,
  jobs: number,
  signal: AbortSignal,
): AsyncGenerator<UnitResult> {
  const iterator = Iterator.from(units);
  for await (const [unit, bySeed] of playChunks(plan, () => iterator.next().value, jobs, signal)) {
    yield { unit, results: bySeed.flat() };
  }
}

/** Plays a batch as units, and yields each block's results once every lineup has played it. */
async function* playByBlocks(
  plan: Plan,
  jobs: number,
  signal: AbortSignal,
): AsyncGenerator<GameResult[][]> {
  const { lineups, record } = plan;
  const seeds = plan.last - plan.first + 1;
  // Unlike a contest, a hidden batch is never played again, so its blocks may suit the jobs.
  const size = plan.contestSeeds ? blockSize(seeds) : Math.min(
    blockSize(seeds),
    Math.ceil(seeds * lineups.length / jobs),
    Math.ceil(MAX_BLOCK_RESULTS / lineups.length),
  );
  // If a bot is named twice, its identical games share one session, so only the first is played.
  const keys = lineups.map((bots) => bots.map((bot) => record?.identities[bot] ?? bot).join("\n"));
  const sources = keys.map((key) => keys.indexOf(key));
  const lastPlayed = sources.findLastIndex((source, lineup) => source === lineup);
  const units = unitsOf(plan, size).filter(({ lineup }) => sources[lineup] === lineup);
  const columns: GameResult[][] = [];
  for await (const { unit, results } of playUnits(plan, units, jobs, signal)) {
    columns[unit.lineup] = results;
    if (unit.lineup !== lastPlayed) continue;
    addGames(plan.counter, "reused", (lineups.length - new Set(sources).size) * unit.count);
    yield results.map((_, seed) => sources.map((source) => columns[source][seed]));
  }
}

/**
 * Plays chunks until `nextChunk` has no more, and yields each with its results, in order.
 * `nextChunk` may ask for the thread that will play the chunk. Threads start as they are needed.
 */
async function* playChunks<C extends Chunk>(
  plan: Plan,
  nextChunk: (thread: () => BatchThread) => C | undefined,
  jobs: number,
  signal: AbortSignal,
): AsyncGenerator<[C, GameResult[][]]> {
  const threads: BatchThread[] = [];
  const idle: BatchThread[] = [];
  const queue: Promise<[C, GameResult[][]]>[] = [];
  let open = true;
  const freeThread = (): BatchThread => {
    if (idle.length === 0) threads.push(idle[0] = new BatchThread(plan));
    return idle[0];
  };
  const assignChunks = (): void => {
    while (open && threads.length - idle.length < jobs && queue.length < MAX_QUEUED_CHUNKS + jobs) {
      const chunk = nextChunk(freeThread);
      if (!chunk) return;
      const thread = freeThread();
      idle.shift();
      const played = thread.play(chunk).then((results): [C, GameResult[][]] => [chunk, results]);
      queue.push(played);
      // A failure is thrown by the loop below, when it reaches this chunk.
      played.then(() => (idle.push(thread), assignChunks()), () => open = false);
    }
  };
  try {
    for (assignChunks(); queue.length; assignChunks()) {
      const played = await unlessAborted(queue.shift()!, signal);
      if (!played) return;
      yield played;
    }
  } finally {
    open = false;
    await Promise.all(threads.map((thread) => thread.close()));
  }
}
