// The matches that the server has in play. The database has all of each, but for its clock.

import type { Game } from "../../../games/game.ts";
import type { Session } from "../../../replays/session.ts";
import { type Owner, seatOf } from "../../../replays/store/served.ts";
import { ownerOf } from "../visitor.ts";
import type { Bots } from "./bots.ts";
import { Refused } from "./listen.ts";
import { Match, type Sitter } from "./match.ts";
import { storedSession } from "./opening.ts";
import { type Saver, whenFree } from "./writing.ts";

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

  /** Starts a new session. `sitters` has a gap for each bot. */
  start(session: Session, sitters: (Sitter | undefined)[]): void {
    const match = this.#play(session, sitters.map((sitter) => sitter && ownerOf(sitter.visitor)));
    sitters.forEach((sitter, seat) => sitter && match.seat(seat, sitter));
  }

  /** Gives a page its seat in the match `id`. Returns false if it has none there. */
  async resume(id: string, latest: Game, sitter: Sitter): Promise<boolean> {
    const { holder } = this.saver, { db } = holder;
    // A match that has only just begun has no seats in the database yet.
    if (this.get(id)?.served.owner) await this.saver.save(this.get(id)!.served);
    const seat = seatOf(db, id, ownerOf(sitter.visitor));
    if (seat === undefined) return false;
    while (this.get(id)?.stopped !== false) {
      await this.get(id)?.done;
      if (!await whenFree(db, () => holder.take(id))) {
        throw new Refused("This game is open in a terminal.");
      }
      try {
        if (!this.get(id)) this.#play(storedSession(db, latest, id));
      } catch (error) {
        holder.release(id);
        throw error;
      }
    }
    this.get(id)!.seat(seat, sitter);
    return true;
  }

  /** Resolves once every answer that was taken has been stored. No one is forfeited. */
  async settled(): Promise<void> {
    const matches = [...this.#playing.values()];
    for (const match of matches) match.stop();
    await Promise.all(matches.map(({ done }) => done));
  }

  #play(session: Session, owner?: (Owner | undefined)[]): Match {
    const { game, log, id } = session;
    const people = log.seats!.filter(({ origin }) => origin !== "bot").length;
    const turnMs = people > 1 ? this.turnMs : undefined;
    const match = new Match(session, { game, log, owner }, this.saver, this.bots, turnMs);
    this.#playing.set(id, match);
    match.done.then(() => {
      this.#playing.delete(id);
      this.saver.holder.release(id);
      this.bots.forget(id);
    });
    return match;
  }
}
