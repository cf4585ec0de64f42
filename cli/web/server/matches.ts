// The matches that the server has in play. The database has all of each, but for its clock.

import type { Game } from "../../../games/core/game.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { type Owner, seatOf } from "../../../replays/store/sessions/owners.ts";
import { ownerOf } from "../visitor.ts";
import type { Bots } from "./bots.ts";
import { Refused } from "./listen.ts";
import { Match, type SeatConnection } from "./match.ts";
import { storedSession } from "./opening.ts";
import { retryWhileBusy, type Saver } from "./writing.ts";

export class Matches {
  readonly #playing = new Map<string, Match>();

  constructor(readonly saver: Saver, readonly bots: Bots, readonly turnMs: number) {}

  get(id: string): Match | undefined {
    return this.#playing.get(id);
  }

  /** Those that are not decided, the latest last. */
  running(): Match[] {
    return [...this.#playing.values()].filter(({ session }) => !session.log.scores);
  }

  /** Starts a new session. `connections` has a gap for each bot. */
  start(session: SessionEngine, connections: (SeatConnection | undefined)[]): void {
    const match = this.#play(
      session,
      connections.map((connection) => connection && ownerOf(connection.visitor)),
    );
    connections.forEach((connection, seat) => connection && match.seat(seat, connection));
  }

  /** Gives a page its seat in the match `id`. Returns false if it has none there. */
  async resume(id: string, latest: Game, connection: SeatConnection): Promise<boolean> {
    const { lock } = this.saver, { db } = lock;
    // A match that has only just begun has no seats in the database yet.
    if (this.get(id)?.served.owner) await this.saver.save(this.get(id)!.served);
    const seat = seatOf(db, id, ownerOf(connection.visitor));
    if (seat === undefined) return false;
    while (this.get(id)?.stopped !== false) {
      await this.get(id)?.done;
      if (!await retryWhileBusy(db, () => lock.take(id))) {
        throw new Refused("This game is open in a terminal.");
      }
      try {
        if (!this.get(id)) this.#play(storedSession(db, latest, id));
      } catch (error) {
        lock.release(id);
        throw error;
      }
    }
    this.get(id)!.seat(seat, connection);
    return true;
  }

  /** Resolves once every answer that was taken has been stored. No one is forfeited. */
  async settled(): Promise<void> {
    const matches = [...this.#playing.values()];
    for (const match of matches) match.stop();
    await Promise.all(matches.map(({ done }) => done));
  }

  #play(session: SessionEngine, owner?: (Owner | undefined)[]): Match {
    const { game, log, id } = session;
    const people = log.seats!.filter(({ origin }) => origin !== "bot").length;
    const turnMs = people > 1 ? this.turnMs : undefined;
    const match = new Match(session, { game, log, owner }, this.saver, this.bots, turnMs);
    this.#playing.set(id, match);
    match.done.then(() => {
      this.#playing.delete(id);
      this.saver.lock.release(id);
      this.bots.forget(id);
    });
    return match;
  }
}
