// One game that the server is playing with its players' pages, for one seat or several.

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
  closeFor,
  type Complain,
  listen,
  readAnswers,
  Refused,
  type SeatConnection,
  send,
} from "./socket.ts";

/** A bot seems to think for at least this long, so that a person sees their own move first. */
const BOT_PAUSE_MS = 400;

/** What all of a server's games share. */
export interface GameServices {
  db: Database;
  saver: Saver;
  bots: BotPool;
  /** The time for a turn in a match between people. */
  turnMs: number;
  complain: Complain;
}

/**
 * All that happens to the game goes through one queue: a page's answers, a bot's answer, the end of
 * a turn's time, and greeting a page. Each change is stored before the next item runs, so a page is
 * only ever told what the database has.
 */
export class HostedGame {
  readonly #closed = Promise.withResolvers<void>();
  #isClosing = false;
  #hasFailed = false;
  #queue = Promise.resolve();
  /** The page that has each seat. A game for one has only seat 0. */
  readonly #connections = new Map<number, SeatConnection>();
  readonly #served: Served;
  readonly #player: PageAnswers;
  readonly #challenge: string | undefined;
  readonly #openedAtStep: number;
  /** When this turn's time is up, by `performance.now()`, if the game has a clock. */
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
    this.#player = new PageAnswers(session, entry.inPage);
    this.#challenge = challengeOf(services.db, session.id)?.slug;
    this.#openedAtStep = session.steps;
    this.#enqueue(async () => {
      if (owner !== undefined) await services.saver.save(this.#served);
      this.#startTurn();
    });
  }

  /** Resolves once the game has closed, and all that it took has been stored. */
  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  get isClosing(): boolean {
    return this.#isClosing;
  }

  /** Resolves once all that has happened so far has been stored. */
  get stored(): Promise<void> {
    return this.#queue;
  }

  /** Only a match between people has a clock, and only until it is decided. */
  get hasClock(): boolean {
    const { seats = [], scores } = this.session.log;
    return !scores && seats.filter(({ origin }) => origin !== "bot").length > 1;
  }

  /** Takes no more pages or answers, and stops the clock. The game can be loaded again. */
  close(): void {
    this.#isClosing = true;
    clearTimeout(this.#turnTimer);
    this.#queue.then(this.#closed.resolve);
  }

  /** Gives `seat` to a page. A page that was just loaded takes it from any other tab. */
  connect(seat: number, connection: SeatConnection): void {
    const { socket, opening } = connection, other = this.#connections.get(seat);
    // A tab that only reconnects must not take the game back from one that was opened meanwhile.
    const isOutdated = other && opening.again !== undefined && other.opening.tab !== opening.tab;
    (isOutdated ? connection : other)?.socket.close(
      CLOSED.elsewhere,
      "This game is open in another tab.",
    );
    if (isOutdated) return;
    if (socket.readyState !== WebSocket.OPEN) return this.#closeIfDeserted();
    this.#connections.set(seat, connection);
    socket.addEventListener("close", () => {
      if (this.#connections.get(seat) === connection) this.#connections.delete(seat);
      this.#closeIfDeserted();
    });
    listen(socket, (data) => this.#enqueue(() => this.#receive(seat, connection, data)));
    this.#enqueue(() => {
      if (this.#connections.get(seat) === connection) this.#tell(seat, { isGreeting: true });
    });
  }

  /** Tells the players whether one of them is waiting for a rematch. */
  offerRematch(isOffered: boolean): void {
    this.#isRematchOffered = isOffered;
    this.#enqueue(() => this.#tellAll());
  }

  /** Takes over what the organiser has done to a match: renamed a player, or deleted it. */
  refresh(): void {
    this.#enqueue(() => {
      const { id, log } = this.session, stored = summaryOf(this.services.db, id);
      if (!stored) throw new Refused("This match has been deleted.");
      if (JSON.stringify(stored.seats) === JSON.stringify(log.seats)) return;
      log.seats = stored.seats;
      this.#tellAll();
    });
  }

  #enqueue(work: () => void | Promise<void>): void {
    if (this.#isClosing) return;
    this.#queue = this.#queue.then(() => this.#hasFailed ? undefined : work())
      .catch((error) => this.#fail(error));
  }

  async #fail(error: unknown): Promise<void> {
    const { saver, complain } = this.services;
    this.#hasFailed = true;
    this.close();
    const sockets = [...this.#connections.values()].map(({ socket }) => socket);
    if (closeFor(error, sockets, complain, this.session.id)) await saver.saveThrown(this.#served);
  }

  /** A clock runs on when everyone has left, so that the match is decided. */
  #closeIfDeserted(): void {
    if (this.#connections.size === 0 && !this.hasClock) this.close();
  }

  /** A bad message closes only the socket that sent it. A late one is answered with the state. */
  async #receive(seat: number, connection: SeatConnection, data: unknown): Promise<void> {
    const { session, services } = this, { socket, visitor } = connection;
    if (socket.readyState !== WebSocket.OPEN) return;
    const before = session.steps;
    let refused: string | undefined;
    try {
      const answers = readAnswers(services.db, visitor, data);
      connection.narrow = answers.narrow ?? false;
      refused = await this.#player.play(seat, answers);
    } catch (error) {
      // Steps that were played before the error are not stored, so the game must be loaded again.
      if (session.steps > before || error instanceof InputError) throw error;
      return void closeFor(error, [socket], services.complain, session.id);
    }
    if (session.steps > before) await this.#publish();
    if (session.steps === before || refused !== undefined) this.#tell(seat, { refused });
  }

  /** Stores what is new, and only then starts the next turn and tells the players. */
  async #publish(): Promise<void> {
    const { session } = this;
    const isTooLong = session.log.seats && !isDecided(session.log) &&
      session.steps - this.#openedAtStep >= DEFAULT_MAX_STEPS;
    if (isTooLong) session.stop(STEP_CAP);
    await this.services.saver.save(this.#served);
    if (isTooLong) throw new Refused("This match has gone on too long, and has stopped.");
    this.#startTurn();
    this.#tellAll();
    this.#closeIfDeserted();
  }

  /** Asks the bot whose turn it is, or else starts a person's clock. */
  #startTurn(): void {
    const { session, services: { bots, turnMs, complain } } = this, { log, steps } = session;
    clearTimeout(this.#turnTimer);
    this.#turnEndsAt = undefined;
    if (!log.seats || isDecided(log) || this.#isClosing) return;
    const endTurn = (play: () => void): void =>
      this.#enqueue(async () => {
        // The person's answer may have been ahead of this in the queue.
        if (session.steps !== steps) return;
        play();
        await this.#publish();
      });
    if (this.hasClock) this.#turnEndsAt = performance.now() + turnMs;
    if (log.seats[session.ask.seat!].origin === "bot") {
      Promise.all([bots.answer(this.entry, session), delay(BOT_PAUSE_MS)]).then(([reply]) =>
        endTurn(() => {
          const failure = playBotReply(session, reply);
          if (failure) complain(`session ${session.id}: ${failure}`);
        })
      );
    } else if (this.hasClock) {
      this.#turnTimer = setTimeout(() => endTurn(() => session.forfeit("out_of_time")), turnMs);
    }
  }

  #tellAll(): void {
    for (const seat of this.#connections.keys()) this.#tell(seat);
  }

  /** Sends a seat's page the state of the game, as far as that seat may know it. */
  #tell(
    seat: number,
    { isGreeting, refused }: { isGreeting?: boolean; refused?: string } = {},
  ): void {
    const connection = this.#connections.get(seat),
      { session } = this,
      { id, steps, log } = session;
    if (!connection) return;
    const state: GameState = {
      id,
      steps,
      challenge: this.#challenge,
      refused,
      end: endOf(session),
    };
    if (!this.#player.runsInPage) state.picture = pictureFor(session, seat, connection.narrow);
    else if (isGreeting) state.log = inputsOnly(log);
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

/** Only the seat whose turn it is gets the question. */
function pictureFor(session: SessionEngine, seat: number, narrow: boolean): GameState["picture"] {
  const side = session.log.seats && seat, isAsked = isTurnOf(session, seat);
  return {
    frame: frameOf(session, narrow, side),
    ask: isAsked ? shownAsk(session.ask) : null,
    targets: isAsked ? session.game.targets?.(session.view(side)) ?? [] : [],
  };
}
