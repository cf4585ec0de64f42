// The server's pages are rendered in a worker thread, so that a slow page does not block any game.

import { WorkerThread } from "../../../bench/thread.ts";
import type { Player } from "../../../replays/session/names.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { GameEntry } from "../registry.ts";
import type { PageResponse } from "../routes.ts";

export interface PageWorkerConfig {
  db: string;
  games: Omit<GameEntry, "game">[];
}

export type PageRequest = Omit<PageContext, "db" | "games">;

export interface PageReply extends PageResponse {
  /** The message of an unexpected error, to be shown to the organiser but not to the visitor. */
  internalError?: string;
}

export type PageWorkerCall =
  & { config: PageWorkerConfig }
  & ({ page: PageRequest } | { game: string; player?: Player });

/** A call that takes this long fails, and the thread is replaced. */
const TIMEOUT_MS = 120_000;

export class PageWorker extends WorkerThread<PageWorkerCall, PageReply | number> {
  constructor(readonly config: PageWorkerConfig) {
    super(import.meta.resolve("./pages-worker.ts"));
  }

  get(page: PageRequest): Promise<PageReply> {
    return this.call({ config: this.config, page }, TIMEOUT_MS) as Promise<PageReply>;
  }

  /** A rating is computed from all of a game's matches, which is too slow for the main thread. */
  rating(game: string, player: Player | undefined): Promise<number> {
    return this.call({ config: this.config, game, player }, TIMEOUT_MS) as Promise<number>;
  }
}
