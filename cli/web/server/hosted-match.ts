// The parts of a hosted game that only a match has: its turn clock, its bots and its rematch.

import { setTimeout as delay } from "node:timers/promises";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided } from "../../../replays/session/log.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import type { MatchFields } from "../match-protocol.ts";
import type { GameEntry } from "../registry.ts";
import { playBotReply } from "./bots.ts";
import type { GameServices } from "./hosted-game.ts";
import { DisconnectError } from "./socket.ts";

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
  /** The current turn's deadline, by `performance.now()`. Undefined if the game has no clock. */
  #turnEndsAt: number | undefined;
  #turnTimer: ReturnType<typeof setTimeout> | undefined;
  #isRematchOffered = false;

  constructor(readonly host: MatchHost) {}

  /** Only a match between people has a clock, and only until it is decided. */
  get hasClock(): boolean {
    const { seats = [], scores } = this.host.session.log;
    return !scores && seats.filter(({ origin }) => origin !== "bot").length > 1;
  }

  /** Returns what the page of `seat`, or without one a spectator, is told about the match. */
  fieldsFor(seat?: number): MatchFields {
    const { log, ask } = this.host.session;
    return {
      seat,
      seats: log.seats!,
      turn: log.scores ? undefined : ask.seat,
      leftMs: this.#turnEndsAt && Math.round(this.#turnEndsAt - performance.now()),
      rematch: this.#isRematchOffered,
    };
  }

  /** Requests an answer if it is a bot's turn. Otherwise starts the turn's timer, given a clock. */
  startTurn(): void {
    const { session, entry, services: { bots, turnMs, reportError } } = this.host;
    const { log, steps } = session;
    this.stopClock();
    if (isDecided(log)) return;
    const endTurn = (play: () => void): void =>
      this.host.update(() => {
        // The person's answer may have been ahead of this in the queue.
        if (session.steps !== steps) return false;
        play();
        return true;
      });
    if (this.hasClock) this.#turnEndsAt = performance.now() + turnMs;
    if (log.seats![session.ask.seat!].origin === "bot") {
      Promise.all([bots.answer(entry, session), delay(BOT_PAUSE_MS)]).then(([reply]) =>
        endTurn(() => {
          const failure = playBotReply(session, reply);
          if (failure) reportError(`session ${session.id}: ${failure}`);
        })
      );
    } else if (this.hasClock) {
      this.#turnTimer = setTimeout(() => endTurn(() => session.forfeit("out_of_time")), turnMs);
    }
  }

  stopClock(): void {
    clearTimeout(this.#turnTimer);
    this.#turnEndsAt = undefined;
  }

  /** Called when a seat's page connects or disconnects. */
  presenceChanged(_seat: number): void {}

  /** Handles something other than an answer that a seat's page asks for. */
  act(_seat: number, _action: string): void {}

  /** Tells the players whether one of them is waiting for a rematch. */
  offerRematch(isOffered: boolean): void {
    this.#isRematchOffered = isOffered;
    this.host.broadcast();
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
