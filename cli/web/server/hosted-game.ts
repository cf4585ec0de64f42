// One session that is open on the server, with the sockets of its players. It may have seats.

import { InputError } from "../../../games/core/errors.ts";
import { DEFAULT_MAX_STEPS } from "../../../replays/play/defaults.ts";
import { endOf, frameOf, shownAsk } from "../../../replays/screen/picture.ts";
import { crashedSession } from "../../../replays/session/crash.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import {
  GAME_THREW,
  isDecided,
  type Log,
  shortId,
  STEP_CAP,
} from "../../../replays/session/log.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { Served } from "../../../replays/store/sessions/owners.ts";
import { CLOSED, type GameState, SIGNAL_ACTION } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { inputsOnly } from "../replay-data.ts";
import { contextFor, requireAccess } from "./access.ts";
import type { BotPool } from "./bots.ts";
import { DIVERGED, failureNotice, failureReport } from "./crashes.ts";
import { HostedMatch, type MatchHost } from "./hosted-match.ts";
import { DivergenceError, isTurnOf, PageAnswers } from "./page-answers.ts";
import type { Saver } from "./saver.ts";
import {
  closeOnError,
  DisconnectError,
  type ErrorReporter,
  listen,
  readMessage,
  type SeatConnection,
  send,
} from "./socket.ts";
import type { TimedShots } from "./timed-shots.ts";

/** The services and settings that all hosted games share. */
export interface GameServices {
  db: Database;
  saver: Saver;
  bots: BotPool;
  timedShots: TimedShots;
  /** The time limit for a turn in a match between people. */
  turnMs: number;
  reportError: ErrorReporter;
  /** Returns the command that replays a session, with the flags that find it and its game. */
  replayCommand?: (id: string) => string;
}

/** Tells the organiser of a session that has crashed or diverged. */
export function reportFailure({ reportError, replayCommand }: GameServices, log: Log): void {
  const id = shortId(log.id);
  reportError(failureReport(log, replayCommand?.(id) ?? `reprise replay ${id}`));
}

export interface Opening {
  /** Given for a new session, which is not in the database yet. */
  owner?: Served["owner"];
  /** Given for a stored session: the total duration of its own ticks so far. */
  ticksMs?: number;
}

/**
 * Every event goes through one queue: a page's answers, a bot's answer, a turn's timeout, and a
 * page connecting. Each change is stored before the next item runs, so a page is never sent a step
 * that is not in the database.
 */
export class HostedGame implements MatchHost {
  /** Present if the game has seats. */
  readonly match: HostedMatch | undefined;
  readonly #closed = Promise.withResolvers<void>();
  #isClosing = false;
  #hasFailed = false;
  #queue = Promise.resolve();
  /** The connection of each seat. A single-player game has only seat 0. */
  readonly #connections = new Map<number, SeatConnection>();
  readonly #served: Served;
  readonly #pageAnswers: PageAnswers;
  readonly #openedAtStep: number;

  constructor(
    readonly session: SessionEngine,
    readonly entry: GameEntry,
    readonly services: GameServices,
    { owner, ticksMs }: Opening,
  ) {
    this.#served = { game: session.game, log: session.log, owner };
    this.#pageAnswers = new PageAnswers(session, entry.runsInBrowser, ticksMs);
    this.match = session.log.seats && new HostedMatch(this);
    this.#openedAtStep = session.steps;
    this.#enqueue(async () => {
      if (session.log.error?.source === "start") return await this.#end(session.log);
      if (owner !== undefined) await services.saver.save(this.#served);
      if (!this.#isClosing) this.match?.startTurn();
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

  /** Stops accepting connections and answers, and stops the clock. The session can be reopened. */
  close(): void {
    this.#isClosing = true;
    this.match?.stopClock();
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
      if (this.#connections.get(seat) === connection) {
        this.#connections.delete(seat);
        this.match?.presenceChanged();
      }
      this.#closeIfEmpty();
    });
    listen(socket, (data) => this.#enqueue(() => this.#receive(seat, connection, data)));
    this.#enqueue(() => this.#greet(seat, connection));
    this.match?.presenceChanged();
  }

  isConnected(seat: number): boolean {
    return this.#connections.has(seat);
  }

  update(change: () => boolean): void {
    this.#enqueue(() => change() ? this.#saveAndBroadcast() : undefined);
  }

  broadcast(): void {
    this.#enqueue(() => this.#broadcastState());
  }

  /** Tells each page what has changed outside its game, such as a login that has ended. */
  refresh(): void {
    const { session, services: { db, reportError } } = this;
    this.#enqueue(() => {
      this.match?.refresh();
      for (const [seat, connection] of this.#connections) {
        try {
          requireAccess(db, session, connection);
          const before = JSON.stringify(connection.context);
          connection.context = contextFor(db, session, seat, connection);
          if (before && before !== JSON.stringify(connection.context)) this.#sendState(seat);
        } catch (error) {
          if (crashedSession(error)) throw error;
          closeOnError(error, [connection.socket], reportError, session.id);
        }
      }
    });
  }

  #enqueue(work: () => void | Promise<void>): void {
    if (this.#isClosing) return;
    this.#queue = this.#queue.then(() => this.#hasFailed ? undefined : work())
      .catch((error) => this.#fail(error));
  }

  async #fail(error: unknown): Promise<void> {
    const { session } = this;
    if (crashedSession(error)) return await this.#end(session.log);
    if (!this.#closeOn(error)) return;
    session.stop(GAME_THREW);
    await this.services.saver.save(this.#served).catch(() => {});
  }

  /** Closes the game and its sockets, and returns whether the game's code is at fault. */
  #closeOn(error: unknown): boolean {
    this.#hasFailed = true;
    this.close();
    const sockets = [...this.#connections.values()].map(({ socket }) => socket);
    return closeOnError(error, sockets, this.services.reportError, this.session.id);
  }

  /**
   * Stores the log of a crash or a divergence, and only then tells the players how to report it.
   */
  async #end(log: Log): Promise<void> {
    const { db, saver } = this.services;
    this.close();
    reportFailure(this.services, log);
    try {
      await saver.save({ ...this.#served, log });
      this.#closeOn(failureNotice(db, this.entry, log));
    } catch (error) {
      this.#closeOn(error);
    }
  }

  /**
   * Closes the game if no page is connected. A match with a clock stays open, so that a timeout can
   * decide it.
   */
  #closeIfEmpty(): void {
    if (this.#connections.size === 0 && !this.match?.hasClock) this.close();
  }

  /** Sends a page its first state, unless another page has taken its seat meanwhile. */
  async #greet(seat: number, connection: SeatConnection): Promise<void> {
    const { session, services: { timedShots } } = this;
    if (this.#connections.get(seat) !== connection) return;
    const missedShot = isTurnOf(session, seat) &&
      timedShots.missIfAbandoned(session, connection.query.tab);
    if (missedShot) await this.#saveAndBroadcast();
    if (this.#connections.get(seat) !== connection) return;
    connection.isGreeted = true;
    this.#sendState(seat, { isFirstMessage: true, missedShot: missedShot || undefined });
  }

  #act(seat: number, { query }: SeatConnection, action: string): void {
    if (action !== SIGNAL_ACTION) return this.match?.act(seat, action);
    if (isTurnOf(this.session, seat)) this.services.timedShots.signal(this.session, query.tab);
    this.#sendState(seat);
  }

  /**
   * Handles a page's message. An invalid message closes only the socket that sent it. A message
   * with no new steps is answered with the current state.
   */
  async #receive(seat: number, connection: SeatConnection, data: unknown): Promise<void> {
    const { session, services } = this;
    const { socket } = connection;
    if (socket.readyState !== WebSocket.OPEN) return;
    const before = session.steps;
    const wasDecided = isDecided(session.log);
    let refused: string | undefined;
    try {
      const answers = readMessage(data);
      requireAccess(services.db, session, connection);
      if ("action" in answers) return this.#act(seat, connection, answers.action);
      connection.narrow = answers.narrow ?? false;
      refused = await this.#pageAnswers.play(seat, answers);
    } catch (error) {
      if (error instanceof DivergenceError && !wasDecided) {
        return await this.#end(asDiverged(session.log));
      }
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
    if (!this.#isClosing) this.match?.startTurn();
    this.#broadcastState();
    this.#closeIfEmpty();
  }

  #broadcastState(): void {
    for (const seat of this.#connections.keys()) this.#sendState(seat);
  }

  /** Sends a seat's page the state of the game, limited to what that seat may see. */
  #sendState(
    seat: number,
    { isFirstMessage, ...news }:
      & { isFirstMessage?: boolean }
      & Pick<GameState, "refused" | "missedShot"> = {},
  ): void {
    const connection = this.#connections.get(seat);
    const { session } = this;
    const { id, steps, log } = session;
    if (!connection?.isGreeted) return;
    const state: GameState = {
      id,
      steps,
      context: connection.context ??= contextFor(this.services.db, session, seat, connection),
      ...news,
      isSignalled: this.services.timedShots.isSignalled(session) || undefined,
      end: endOf(session),
    };
    if (!this.#pageAnswers.runsInPage) state.picture = pictureFor(session, seat, connection.narrow);
    else if (isFirstMessage) state.log = inputsOnly(log);
    send(connection.socket, { ...state, ...this.match?.fieldsFor(seat) });
  }
}

/**
 * Returns what is stored of a game that has diverged. It has no ending, so it can never rank with a
 * score that its player did not see.
 */
function asDiverged(log: Log): Log {
  const steps = isDecided(log) ? log.steps - 1 : log.steps;
  return { ...log, steps, ending: null, score: null, stopped: DIVERGED };
}

/** Returns a seat's frame. The ask and its targets are included only in that seat's turn. */
function pictureFor(session: SessionEngine, seat: number, narrow: boolean): GameState["picture"] {
  const side = session.log.seats && seat;
  const isAsked = isTurnOf(session, seat);
  return {
    frame: frameOf(session, narrow, side),
    wide: narrow && session.game.renderNarrow ? frameOf(session, false, side) : undefined,
    ask: isAsked ? shownAsk(session.ask) : null,
    targets: isAsked ? session.targets(side) : [],
  };
}
