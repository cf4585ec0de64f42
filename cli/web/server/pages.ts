// The server's pages are rendered in worker threads, so that no page holds up a game. There is a
// thread for each kind of work, so that slow kinds do not hold up quick ones.

import { ThreadError, WorkerThread } from "../../../bench/thread.ts";
import { type Game, hasSeats } from "../../../games/core/game.ts";
import type { Player } from "../../../replays/session/names.ts";
import type { PlayerRating } from "../../../replays/store/boards/ratings.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { GameEntry } from "../registry.ts";
import type { PageResponse } from "../routes.ts";
import type { Gzipped } from "./bodies.ts";
import { FairQueue, type QueueOptions } from "./fair-queue.ts";
import { limitGarbage } from "./garbage.ts";
import type { Progress } from "./spectator-updates.ts";

export interface PageWorkerConfig {
  db: string;
  games: Omit<GameEntry, "game">[];
  site?: PageContext["site"];
}

export type PageRequest = Omit<PageContext, "db" | "games" | "site">;

export interface PageReply extends Omit<PageResponse, "body"> {
  body: Gzipped;
  /** The message of an unexpected error, to be shown to the organiser but not to the visitor. */
  internalError?: string;
}

export type PageTask =
  | { kind: "warmUp" }
  /** If `isShared`, the requests have one route and query, and their content is made once. */
  | { kind: "pages"; requests: PageRequest[]; isShared: boolean }
  | { kind: "rating"; game: string; player?: Player }
  | { kind: "progress"; id: string; positions: number[] };

export type PageWorkerCall = PageTask & { config: PageWorkerConfig };

interface ThreadOptions {
  /** The most requests that the thread is given at once. */
  maxJobs: number;
  /** Whether a page's content is the same for every visitor. */
  isShared: boolean;
  /**
   * A thread whose heap reaches this size is replaced. V8 lets garbage grow in proportion to it,
   * and its default would double the thread's memory.
   */
  maxHeapMb: number;
}

const THREADS = {
  /** Ranks, ratings and the pages that lead into a game. None grows with the database. */
  quick: { maxJobs: 8, isShared: false, maxHeapMb: 256 },
  /** Boards and lists, a page at a time. */
  lists: { maxJobs: 1, isShared: false, maxHeapMb: 256 },
  /**
   * Downloads and statistics, which read all of a game's sessions. A long download is made in
   * pieces.
   */
  reports: { maxJobs: 4, isShared: true, maxHeapMb: 256 },
  /** Replays and spectators. These are run in slices, so a long session lets short ones pass. */
  replays: { maxJobs: 4, isShared: true, maxHeapMb: 1024 },
} satisfies Record<string, ThreadOptions>;
type ThreadName = keyof typeof THREADS;

export function threadFor(route: string, games: readonly Game[]): ThreadName {
  const game = games.find(({ id }) => route.toLowerCase().startsWith(`scores/${id}.`));
  // A download of ratings is short, and comes from the same large cache as their page.
  if (game && hasSeats(game)) return "lists";
  if (/^stats\/|\.(csv|json)$/.test(route)) return "reports";
  if (route.startsWith("sessions/")) return "replays";
  return /^(login$|register$|lobby$|play\/)/.test(route) ? "quick" : "lists";
}

/** A call that takes this long fails, and the thread is replaced. */
const TIMEOUT_MS = 120_000;
/**
 * Ranks and ratings are brought up to date this often. The recount that follows a removal or an
 * import is then over before a player asks for a rank.
 */
const WARM_UP_MS = 250;
const WARM_UP_RETRY_MS = 60_000;
/** V8's default young heap would be most of a thread's memory. */
const YOUNG_HEAP_MB = 6;

/**
 * One worker thread and its queue of pages. Starting a thread blocks the main one for up to 100 ms,
 * so that is done at once, before anyone is playing.
 */
class PageThread implements Disposable {
  readonly queue: FairQueue<PageRequest, PageReply>;
  #isDisposed = false;
  readonly #worker: WorkerThread<PageWorkerCall, unknown>;

  constructor(readonly config: PageWorkerConfig, readonly options: ThreadOptions) {
    const { maxJobs, isShared, maxHeapMb } = options;
    this.#worker = new WorkerThread(import.meta.resolve("./pages-worker.ts"), {
      maxYoungGenerationSizeMb: YOUNG_HEAP_MB,
      maxOldGenerationSizeMb: maxHeapMb,
    });
    this.queue = new FairQueue(
      maxJobs,
      (requests) => this.call({ kind: "pages", requests, isShared }),
    );
  }

  async call<Result>(task: PageTask): Promise<Result> {
    if (this.#isDisposed) throw new ThreadError("its thread was ended");
    return await this.#worker.call({ ...task, config: this.config }, TIMEOUT_MS) as Result;
  }

  [Symbol.dispose](): void {
    this.#isDisposed = true;
    this.#worker[Symbol.dispose]();
  }
}

/** All the work that the server does for pages and spectators, outside its main thread. */
export class PageWorker implements Disposable {
  /** Resolves once ranks and ratings have been counted, after which they are quick. */
  readonly ready: Promise<unknown>;
  readonly #threads: Record<ThreadName, PageThread>;
  /** Pages and messages pass through the main thread, and are garbage once sent. */
  readonly #garbageLimit = limitGarbage();
  #warmUpTimer: ReturnType<typeof setTimeout> | undefined;
  #isDisposed = false;

  constructor(readonly config: PageWorkerConfig) {
    this.#threads = {
      quick: new PageThread(config, THREADS.quick),
      lists: new PageThread(config, THREADS.lists),
      reports: new PageThread(config, THREADS.reports),
      replays: new PageThread(config, THREADS.replays),
    };
    this.ready = this.#warmUp();
  }

  get(
    thread: ThreadName,
    request: PageRequest,
    asker: Omit<QueueOptions, "key">,
  ): Promise<PageReply> {
    const { route, query } = request;
    const { queue, options } = this.#threads[thread];
    const key = options.isShared ? JSON.stringify([route, query]) : undefined;
    return queue.add(request, { ...asker, key });
  }

  rating(game: string, player: Player | undefined): Promise<PlayerRating> {
    return this.#threads.quick.call({ kind: "rating", game, player });
  }

  /** Returns what to send to the spectators of session `id`, who have `positions` steps so far. */
  progress(id: string, positions: number[]): Promise<Progress | undefined> {
    return this.#threads.replays.call({ kind: "progress", id, positions });
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#warmUpTimer);
    this.#isDisposed = true;
    this.#garbageLimit[Symbol.dispose]();
    for (const thread of Object.values(this.#threads)) thread[Symbol.dispose]();
  }

  async #warmUp(): Promise<void> {
    // Whatever makes this fail also fails the next page, which reports it.
    const delayMs = await this.#threads.quick.call({ kind: "warmUp" })
      .then(() => WARM_UP_MS, () => WARM_UP_RETRY_MS);
    if (!this.#isDisposed) this.#warmUpTimer = setTimeout(() => this.#warmUp(), delayMs);
  }
}
