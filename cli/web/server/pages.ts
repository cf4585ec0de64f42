// The server's pages are made in a thread of their own, so that a slow one holds up no player.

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

export class Pages implements Disposable {
  readonly #worker = new Worker(import.meta.resolve("./pages-worker.ts"), { type: "module" });
  /** The worker answers in the order that it was asked. */
  readonly #waiting: ((reply: PageReply) => void)[] = [];

  constructor(readonly setup: Setup) {
    this.#worker.onmessage = ({ data }) => this.#waiting.shift()!(data);
  }

  get(request: PageRequest): Promise<PageReply> {
    this.#worker.postMessage({ setup: this.setup, request });
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}
