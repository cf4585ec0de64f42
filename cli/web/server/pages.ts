// The server's pages are made in a thread of their own, so that a slow one holds up no player.

import type { Player } from "../../../replays/session/names.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { PageResponse } from "../routes.ts";
import type { GameEntry } from "../registry.ts";
import { Thread } from "./thread.ts";

export interface Setup {
  db: string;
  games: Omit<GameEntry, "game">[];
}

export type PageRequest = Omit<PageContext, "db" | "games">;

export interface PageReply extends PageResponse {
  /** What went wrong, for the organiser. */
  fault?: string;
}

export type Job = { setup: Setup } & ({ page: PageRequest } | { game: string; player?: Player });

export class Pages extends Thread<Job> {
  constructor(readonly setup: Setup) {
    super(import.meta.resolve("./pages-worker.ts"));
  }

  get(page: PageRequest): Promise<PageReply> {
    return this.ask({ setup: this.setup, page });
  }

  /** A rating follows from all of a game's matches, so it is as slow as a page. */
  rating(game: string, player: Player | undefined): Promise<number> {
    return this.ask({ setup: this.setup, game, player });
  }
}
