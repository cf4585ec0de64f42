// The sessions that are open on the server. Each is locked for as long as it is open.

import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided } from "../../../replays/session/log.ts";
import { lockedBy } from "../../../replays/store/sessions/locks.ts";
import { saveSession } from "../../../replays/store/sessions/sessions.ts";
import { CLOSED } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { runInSlices } from "../time-slices.ts";
import { ownerOf } from "../visitor.ts";
import { requireOpenable } from "./choose-session.ts";
import { type GameServices, HostedGame, type Opening, reportFailure } from "./hosted-game.ts";
import { reopenSession } from "./reopen-session.ts";
import { retryWhileBusy } from "./saver.ts";
import type { SeatConnection } from "./socket.ts";

/** How often the open games are compared with the database. */
const REFRESH_MS = 1500;

export class HostedGames implements AsyncDisposable {
  readonly #open = new Map<string, HostedGame>();
  /** The sessions that are being loaded. Pages that ask for one meanwhile share the load. */
  readonly #loading = new Map<string, Promise<boolean>>();

  constructor(readonly services: GameServices) {}

  get(id: string): HostedGame | undefined {
    return this.#open.get(id);
  }

  /** Returns the undecided games, in the order in which they were opened. */
  running(): HostedGame[] {
    return [...this.#open.values()].filter(({ session }) => !isDecided(session.log));
  }

  /** Returns the undecided games that have seats. */
  matches(): HostedGame[] {
    return this.running().filter(({ session }) => session.log.seats);
  }

  /** Compares every open game with the database now, as after a login or a logout. */
  refresh(): void {
    for (const game of this.#open.values()) game.refresh();
  }

  /** Opens a new session. `connections` is indexed by seat, with undefined for a bot's seat. */
  start(
    session: SessionEngine,
    entry: GameEntry,
    connections: (SeatConnection | undefined)[],
  ): void {
    const owners = connections.map((connection) => connection && ownerOf(connection.visitor));
    const game = this.#host(session, entry, { owner: session.log.seats ? owners : owners[0] });
    connections.forEach((connection, seat) => connection && game.connect(seat, connection));
  }

  /** Stores a session that crashed in its set-up, and that no page has opened. */
  async keepCrash({ game, log }: SessionEngine): Promise<void> {
    const { db } = this.services;
    reportFailure(this.services, log);
    await retryWhileBusy(db, () => saveSession(db, game, log));
  }

  /** Connects a page to its seat in a stored session. Locks and loads the session if need be. */
  async resume(
    id: string,
    entry: GameEntry,
    seat: number,
    connection: SeatConnection,
  ): Promise<void> {
    const { db } = this.services;
    requireOpenable(db, id, entry);
    while (this.get(id)?.isClosing !== false) {
      // The game may be closing because it has crashed.
      await this.get(id)?.closed.then(() => requireOpenable(db, id, entry));
      if (!this.get(id) && !this.#loading.has(id)) {
        this.#loading.set(id, this.#load(id, entry).finally(() => this.#loading.delete(id)));
      }
      if (await this.#loading.get(id) === false) {
        const where = lockedBy(db, id) === "server" ? "on another server" : "in a terminal";
        return connection.socket.close(CLOSED.elsewhere, `This game is open ${where}.`);
      }
    }
    this.get(id)!.connect(seat, connection);
  }

  /** Closes all games without forfeiting anyone, and waits until their answers are stored. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.#loading.values());
    const games = [...this.#open.values()];
    for (const game of games) game.close();
    await Promise.all(games.map(({ closed }) => closed));
  }

  /** Locks and opens a stored session. Returns false if another process has its lock. */
  async #load(id: string, entry: GameEntry): Promise<boolean> {
    const { db, saver: { lock } } = this.services;
    if (!await retryWhileBusy(db, () => lock.take(id))) return false;
    try {
      const { session, ticksMs } = await runInSlices(reopenSession(db, entry.game, id));
      this.#host(session, entry, { ticksMs });
      return true;
    } catch (error) {
      lock.release(id);
      throw error;
    }
  }

  #host(session: SessionEngine, entry: GameEntry, opening: Opening): HostedGame {
    const { id } = session;
    const { saver, bots } = this.services;
    const game = new HostedGame(session, entry, this.services, opening);
    this.#open.set(id, game);
    // Each game has a timer of its own, since refreshing them all at once would delay answers.
    const timer = setInterval(() => game.refresh(), REFRESH_MS);
    game.closed.then(() => {
      clearInterval(timer);
      this.#open.delete(id);
      saver.lock.release(id);
      bots.forget(id);
    });
    return game;
  }
}
