// One session that is open on the server, with the sockets of its players. It may have seats.

import { setTimeout as delay } from "node:timers/promises";
import { InputError } from "../../../games/core/errors.ts";
import { DEFAULT_MAX_STEPS } from "../../../replays/play/defaults.ts";
import { endOf, frameOf, shownAsk } from "../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided, STEP_CAP } from "../../../replays/session/log.ts";
import { challengeOf } from "../../../replays/store/club/challenges.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { Served } from "../../../replays/store/sessions/owners.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { CLOSED, type GameState, type MatchFields } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { inputsOnly } from "../replay-data.ts";
import { type BotPool, playBotReply } from "./bots.ts";
import { isTurnOf, PageAnswers } from "./page-answers.ts";
import type { Saver } from "./saver.ts";
import {
  closeOnError,
  DisconnectError,
  type ErrorReporter,
  listen,
  readAnswers,
  type SeatConnection,
  send,
} from "./socket.ts";

/** The shortest time that a bot's turn takes, so that a person sees their own move first. */
const BOT_PAUSE_MS = 400;

/** The services and settings that all hosted games share. */
export interface GameServices {
  db: Database;
  saver: Saver;
  bots: BotPool;
  /** The time limit for a turn in a match between people. */
  turnMs: number;
  reportError: ErrorReporter;
}

/**
 * Every event goes through one queue: a page's answers, a bot's answer, a turn's timeout, and a
 * page connecting. Each change is stored before the next item runs, so a page is never sent a step
 * that is not in the database.
 */
export class HostedGame {
  readonly #closed = Promise.withResolvers<void>();
  #isClosing = false;
  #hasFailed = false;
  #queue = Promise.resolve();
  /** The connection of each seat. A single-player game has only seat 0. */
  readonly #connections = new Map<number, SeatConnection>();
  readonly #served: Served;
  readonly #pageAnswers: PageAnswers;
  readonly #challengeSlug: string | undefined;
  readonly #openedAtStep: number;
  /** The current turn's deadline, by `performance.now()`. Undefined if the game has no clock. */
  #turnEndsAt: number | undefined;
  #turnTimer: ReturnType<typeof setTimeout> | undefined;
  #isRematchOffered = false;

  /** `owner` is given for a new session, which is not in the database yet. */
  constructor(
    readonly session: SessionEngine,
    readonly entry: GameEntry,
    readonly services: GameServices,
    owner?: Served["owner"],
  ) {
    this.#served = { game: session.game, log: session.log, owner };
    this.#pageAnswers = new PageAnswers(session, entry.runsInBrowser);
    this.#challengeSlug = challengeOf(services.db, session.id)?.slug;
    this.#openedAtStep = session.steps;
    this.#enqueue(async () => {
      if (owner !== undefined) await services.saver.save(this.#served);
      this.#startTurn();
    });
  }

  /** Resolves once the game has closed and every accepted answer has been stored. */
  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  get isClosing(): boolean {
    return this.#isClosing;
  }

  /** Resolves once everything queued so far has been processed and stored. */
  get stored(): Promise<void> {
    return this.#queue;
  }

  /** Only a match between people has a clock, and only until it is decided. */
  get hasClock(): boolean {
    const { seats = [], scores } = this.session.log;
    return !scores && seats.filter(({ origin }) => origin !== "bot").length > 1;
  }

  /** Stops accepting connections and answers, and stops the clock. The session can be reopened. */
  close(): void {
    this.#isClosing = true;
    clearTimeout(this.#turnTimer);
    this.#queue.then(this.#closed.resolve);
  }

  /** Connects a page to `seat`. A newly loaded page replaces any other tab that has the seat. */
  connect(seat: number, connection: SeatConnection): void {
    const { socket, query } = connection;
    const other = this.#connections.get(seat);
    // A tab that only reconnects must not take the game back from one that was opened meanwhile.
    const isOutdated = other && query.again !== undefined && other.query.tab !== query.tab;
    (isOutdated ? connection : other)?.socket.close(
      CLOSED.elsewhere,
      "This game is open in another tab.",
    );
    if (isOutdated) return;
    if (socket.readyState !== WebSocket.OPEN) return this.#closeIfEmpty();
    this.#connections.set(seat, connection);
    socket.addEventListener("close", () => {
      if (this.#connections.get(seat) === connection) this.#connections.delete(seat);
      this.#closeIfEmpty();
    });
    listen(socket, (data) => this.#enqueue(() => this.#receive(seat, connection, data)));
    this.#enqueue(() => {
      if (this.#connections.get(seat) === connection) {
        this.#sendState(seat, { isFirstMessage: true });
      }
    });
  }

  /** Tells the players whether one of them is waiting for a rematch. */
  offerRematch(isOffered: boolean): void {
    this.#isRematchOffered = isOffered;
    this.#enqueue(() => this.#broadcastState());
  }

  /** Picks up the organiser's changes from the database: a renamed player, or a deleted match. */
  refresh(): void {
    this.#enqueue(() => {
      const { id, log } = this.session;
      const stored = summaryOf(this.services.db, id);
      if (!stored) throw new DisconnectError("This match has been deleted.");
      if (JSON.stringify(stored.seats) === JSON.stringify(log.seats)) return;
      log.seats = stored.seats;
      this.#broadcastState();
    });
  }

  #enqueue(work: () => void | Promise<void>): void {
    if (this.#isClosing) return;
    this.#queue = this.#queue.then(() => this.#hasFailed ? undefined : work())
      .catch((error) => this.#fail(error));
  }

  async #fail(error: unknown): Promise<void> {
    const { saver, reportError } = this.services;
    this.#hasFailed = true;
    this.close();
    const sockets = [...this.#connections.values()].map(({ socket }) => socket);
    if (closeOnError(error, sockets, reportError, this.session.id)) {
      await saver.saveAfterGameError(this.#served);
    }
  }

  /**
   * Closes the game if no page is connected. A match with a clock stays open, so that a timeout can
   * decide it.
   */
  #closeIfEmpty(): void {
    if (this.#connections.size === 0 && !this.hasClock) this.close();
  }

  /**
   * Handles a page's message. An invalid message closes only the socket that sent it. A message
   * with no new steps is answered with the current state.
   */
  async #receive(seat: number, connection: SeatConnection, data: unknown): Promise<void> {
    const { session, services } = this;
    const { socket, visitor } = connection;
    if (socket.readyState !== WebSocket.OPEN) return;
    const before = session.steps;
    let refused: string | undefined;
    try {
      const answers = readAnswers(services.db, visitor, data);
      connection.narrow = answers.narrow ?? false;
      refused = await this.#pageAnswers.play(seat, answers);
    } catch (error) {
      // Steps that were played before the error are not stored, so the game must be loaded again.
      if (session.steps > before || error instanceof InputError) throw error;
      return void closeOnError(error, [socket], services.reportError, session.id);
    }
    if (session.steps > before) await this.#saveAndBroadcast();
    if (session.steps === before || refused !== undefined) this.#sendState(seat, { refused });
  }

  /**
   * Stores the new steps, and only then starts the next turn and sends the state to the players.
   */
  async #saveAndBroadcast(): Promise<void> {
    const { session } = this;
    const isTooLong = session.log.seats && !isDecided(session.log) &&
      session.steps - this.#openedAtStep >= DEFAULT_MAX_STEPS;
    if (isTooLong) session.stop(STEP_CAP);
    await this.services.saver.save(this.#served);
    if (isTooLong) throw new DisconnectError("This match has gone on too long, and has stopped.");
    this.#startTurn();
    this.#broadcastState();
    this.#closeIfEmpty();
  }

  /** Requests an answer if it is a bot's turn. Otherwise starts the turn's timer, given a clock. */
  #startTurn(): void {
    const { session, services: { bots, turnMs, reportError } } = this;
    const { log, steps } = session;
    clearTimeout(this.#turnTimer);
    this.#turnEndsAt = undefined;
    if (!log.seats || isDecided(log) || this.#isClosing) return;
    const endTurn = (play: () => void): void =>
      this.#enqueue(async () => {
        // The person's answer may have been ahead of this in the queue.
        if (session.steps !== steps) return;
        play();
        await this.#saveAndBroadcast();
      });
    if (this.hasClock) this.#turnEndsAt = performance.now() + turnMs;
    if (log.seats[session.ask.seat!].origin === "bot") {
      Promise.all([bots.answer(this.entry, session), delay(BOT_PAUSE_MS)]).then(([reply]) =>
        endTurn(() => {
          const failure = playBotReply(session, reply);
          if (failure) reportError(`session ${session.id}: ${failure}`);
        })
      );
    } else if (this.hasClock) {
      this.#turnTimer = setTimeout(() => endTurn(() => session.forfeit("out_of_time")), turnMs);
    }
  }

  #broadcastState(): void {
    for (const seat of this.#connections.keys()) this.#sendState(seat);
  }

  /** Sends a seat's page the state of the game, limited to what that seat may see. */
  #sendState(
    seat: number,
    { isFirstMessage, refused }: { isFirstMessage?: boolean; refused?: string } = {},
  ): void {
    const connection = this.#connections.get(seat);
    const { session } = this;
    const { id, steps, log } = session;
    if (!connection) return;
    const state: GameState = {
      id,
      steps,
      challenge: this.#challengeSlug,
      refused,
      end: endOf(session),
    };
    if (!this.#pageAnswers.runsInPage) state.picture = pictureFor(session, seat, connection.narrow);
    else if (isFirstMessage) state.log = inputsOnly(log);
    const match: MatchFields | undefined = log.seats && {
      seat,
      seats: log.seats,
      turn: log.scores ? undefined : session.ask.seat,
      leftMs: this.#turnEndsAt && Math.round(this.#turnEndsAt - performance.now()),
      rematch: this.#isRematchOffered,
    };
    send(connection.socket, { ...state, ...match });
  }
}

/** Returns a seat's frame. The ask and its targets are included only in that seat's turn. */
function pictureFor(session: SessionEngine, seat: number, narrow: boolean): GameState["picture"] {
  const side = session.log.seats && seat;
  const isAsked = isTurnOf(session, seat);
  return {
    frame: frameOf(session, narrow, side),
    ask: isAsked ? shownAsk(session.ask) : null,
    targets: isAsked ? session.game.targets?.(session.view(side)) ?? [] : [],
  };
}
