// The server's pages are made in a thread of their own, so that a slow one holds up no player.

import { WorkerThread } from "../../../bench/thread.ts";
import type { Player } from "../../../replays/session/names.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { GameEntry } from "../registry.ts";
import type { PageResponse } from "../routes.ts";

export interface Setup {
  db: string;
  games: Omit<GameEntry, "game">[];
}

export type PageRequest = Omit<PageContext, "db" | "games">;

export interface PageReply extends PageResponse {
  /** What went wrong, for the organiser. */
  fault?: string;
}

export type PagesCall =
  & { setup: Setup }
  & ({ page: PageRequest } | { game: string; player?: Player });

/** A page that takes this long is given up, and the thread is replaced. */
const TIMEOUT_MS = 120_000;

export class Pages extends WorkerThread<PagesCall, PageReply | number> {
  constructor(readonly setup: Setup) {
    super(import.meta.resolve("./pages-worker.ts"));
  }

  get(page: PageRequest): Promise<PageReply> {
    return this.call({ setup: this.setup, page }, TIMEOUT_MS) as Promise<PageReply>;
  }

  /** A rating is computed from all of a game's matches, which is too slow for the main thread. */
  rating(game: string, player: Player | undefined): Promise<number> {
    return this.call({ setup: this.setup, game, player }, TIMEOUT_MS) as Promise<number>;
  }
}
