// The server's pages are made in a thread of their own, so that a slow one holds up no player.

import type { Player } from "../../../replays/names.ts";
import type { Place } from "../pages/layout.tsx";
import type { Reply } from "../routes.ts";
import type { Shelved } from "../shelf.ts";

export interface Setup {
  db: string;
  games: Omit<Shelved, "game">[];
  /** Whether the work limit is on. */
  limited: boolean;
}

export type PageRequest = Omit<Place, "db" | "games">;

export interface PageReply extends Reply {
  /** What went wrong, for the organiser. */
  fault?: string;
}

export type Job = { page: PageRequest } | { game: string; player: Player | undefined };

export class Pages implements Disposable {
  readonly #worker = new Worker(import.meta.resolve("./pages-worker.ts"), { type: "module" });
  /** The worker answers in the order that it was asked. */
  readonly #waiting: ((reply: never) => void)[] = [];

  constructor(readonly setup: Setup) {
    this.#worker.onmessage = ({ data }) => this.#waiting.shift()!(data as never);
  }

  get(page: PageRequest): Promise<PageReply> {
    return this.#ask({ page });
  }

  /** A rating follows from all of a game's matches, so it is as slow as a page. */
  rating(game: string, player: Player | undefined): Promise<number> {
    return this.#ask({ game, player });
  }

  #ask<Reply>(job: Job): Promise<Reply> {
    this.#worker.postMessage({ setup: this.setup, job });
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}
