// The parts of a hosted game that only a match has: its turn clock, its bots, resigning, who is
// offline, and the offer of a rematch.

import { setTimeout as delay } from "node:timers/promises";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided, OUT_OF_TIME, RESIGNED } from "../../../replays/session/log.ts";
import { peopleIn } from "../../../replays/session/seats.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { ABORT_ACTION, type MatchFields, RESIGN_ACTION } from "../match-protocol.ts";
import type { GameEntry } from "../registry.ts";
import { type BotReply, playBotReply } from "./bots.ts";
import type { GameServices } from "./hosted-game.ts";
import { DisconnectError } from "./socket.ts";
import { TurnClock } from "./turn-clock.ts";

/** The shortest time that a bot's turn takes, so that a person sees their own move first. */
const BOT_PAUSE_MS = 400;

/** What a match needs from the `HostedGame` that it belongs to. */
export interface MatchHost {
  readonly session: SessionEngine;
  readonly entry: GameEntry;
  readonly services: GameServices;
  /** Whether a page is connected to `seat`. */
  isConnected(seat: number): boolean;
  /**
   * Queues `change`. If it returns true, the session is stored, the next turn is started and every
   * page is sent the new state.
   */
  update(change: () => boolean): void;
  /** Queues sending every page the current state. */
  broadcast(): void;
}

export class HostedMatch {
  /** The current turn's clock. Undefined if the match has none. */
  #clock: TurnClock | undefined;
  /** The seats whose players are waiting for a rematch. */
  #offering: number[] = [];
  /** The presence that the pages were last told of. */
  #toldPresence = JSON.stringify({ offline: [], rematch: false });

  constructor(readonly host: MatchHost) {}

  /** Only a match between people has a clock, and only until it is decided. */
  get hasClock(): boolean {
    const { seats = [], scores } = this.host.session.log;
    return !scores && peopleIn(seats) > 1;
  }

  /** Returns what the page of `seat`, or without one a spectator, is told about the match. */
  fieldsFor(seat?: number): MatchFields {
    const { log, ask, unmovedSeats } = this.host.session;
    return {
      seat,
      seats: log.seats!,
      turn: log.scores ? undefined : ask.seat,
      leftMs: this.#clock?.leftMs,
      canAbort: unmovedSeats.length > 0,
      ...this.#presence(),
    };
  }

  /** A player who is waiting for a rematch has left the match's page, but is not offline. */
  #presence(): Pick<MatchFields, "offline" | "rematch"> {
    const offline = this.host.session.log.seats!.flatMap(({ origin }, seat) =>
      origin === "bot" || this.host.isConnected(seat) || this.#offering.includes(seat) ? [] : seat
    );
    return { offline, rematch: this.#offering.length > 0 };
  }

  /** Requests an answer if it is a bot's turn. Otherwise starts any clock for the turn. */
  startTurn(): void {
    const { session, services: { turnMs, reportError } } = this.host;
    const { log, steps } = session;
    this.stopClock();
    if (isDecided(log)) return;
    // A person's answer or a resignation may have been ahead of `play` in the queue.
    const endTurn = (play: () => void): void =>
      this.#change(() => session.steps === steps && play());
    if (log.seats![session.ask.seat!].origin === "bot") {
      Promise.all([this.#askBot(), delay(BOT_PAUSE_MS)]).then(([reply]) =>
        endTurn(() => {
          // A bot also fails if the game cannot make its view, which is a crash and no forfeit.
          if ("reason" in reply) session.view(session.ask.seat);
          const failure = playBotReply(session, reply);
          if (failure) reportError(`session ${session.id}: ${failure}`);
        })
      );
    } else if (this.hasClock) {
      this.#clock = new TurnClock(turnMs, {
        expired: () => endTurn(() => session.abort() || session.forfeit(OUT_OF_TIME)),
        stalled: () => this.host.broadcast(),
      });
    }
  }

  /** A bot that ran out of time while the server was stalled is made anew, and asked once more. */
  async #askBot(): Promise<BotReply> {
    const { session, entry, services: { bots } } = this.host;
    let hasStalled = false;
    const clock = new TurnClock(Infinity, { expired(): void {}, stalled: () => hasStalled = true });
    const reply = await bots.answer(entry, session);
    clock.stop();
    const isExcused = "reason" in reply && reply.reason === "bot_hung" &&
      (hasStalled || clock.isStalled);
    if (!isExcused || isDecided(session.log)) return reply;
    bots.forget(session.id);
    return await bots.answer(entry, session);
  }

  /**
   * Queues a change to an undecided match. It is stored and sent if it plays or decides anything.
   */
  #change(change: () => void): void {
    const { log } = this.host.session;
    this.host.update(() => {
      const { steps } = log;
      if (isDecided(log)) return false;
      change();
      return log.steps > steps || isDecided(log);
    });
  }

  stopClock(): void {
    this.#clock?.stop();
    this.#clock = undefined;
  }

  /** Called when a seat's page connects or disconnects. */
  presenceChanged(): void {
    // The comparison is queued, so that pages that connect together are sent nothing more.
    this.host.update(() => {
      const presence = JSON.stringify(this.#presence());
      if (presence !== this.#toldPresence) this.host.broadcast();
      this.#toldPresence = presence;
      return false;
    });
  }

  /**
   * Handles something other than an answer that a seat's page asks for. A request to abort never
   * becomes a resignation, even if the last seat has moved while it was on its way.
   */
  act(seat: number, action: string): void {
    const { session } = this.host;
    if (action === ABORT_ACTION) this.#change(() => session.abort());
    else if (action === RESIGN_ACTION) {
      this.#change(() => session.abort() || session.forfeit(RESIGNED, seat));
    }
  }

  /** Tells the players which seats are waiting for a rematch. */
  offerRematch(seats: number[]): void {
    this.#offering = seats;
    this.presenceChanged();
  }

  /** Picks up the organiser's changes from the database: a renamed player, or a deleted match. */
  refresh(): void {
    const { session: { id, log }, services } = this.host;
    const stored = summaryOf(services.db, id);
    if (!stored) throw new DisconnectError("This match has been deleted.");
    if (JSON.stringify(stored.seats) === JSON.stringify(log.seats)) return;
    log.seats = stored.seats;
    this.host.broadcast();
  }
}
