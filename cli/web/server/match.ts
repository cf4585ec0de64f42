// One game with seats, as the server plays it with its players' pages.

import { DEFAULT_MAX_STEPS } from "../../../replays/play/defaults.ts";
import { type Driver, Forfeit, type Pending, type Reply } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { frameOf, shownAsk } from "../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { verdictAndReason } from "../../../replays/session/seats.ts";
import type { Served } from "../../../replays/store/sessions/owners.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { complain } from "../../process/output.ts";
import { CLOSED, type MatchState, type Opening } from "../protocol.ts";
import type { Visitor } from "../visitor.ts";
import type { Bots } from "./bots.ts";
import { closeFor, listen, readAnswers, Refused } from "./listen.ts";
import { send } from "./send.ts";
import type { Saver } from "./writing.ts";

/** A bot seems to think for this long, so that a person sees their own move first. */
const BOT_PAUSE_MS = 400;
const OUT_OF_TIME = "out_of_time";

/** Someone's page, which has a seat or wants one. */
export interface SeatConnection {
  socket: WebSocket;
  visitor: Visitor;
  opening: Partial<Opening>;
}

export class Match {
  /** Settles once all is stored, and the match takes no more players or answers. */
  readonly done: Promise<void>;
  readonly #stop = new AbortController();
  readonly #connections = new Map<number, SeatConnection & { narrow: boolean }>();
  /** The step that is stored, and so may be shown. */
  #stored = -1;
  #awaited: PromiseWithResolvers<Reply> | undefined;
  /** When this turn's time is up, if its clock is running. */
  #endsMs: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #rematch = false;

  /** `turnMs` is the time for a turn. A match with only one person in it has no clock. */
  constructor(
    readonly session: SessionEngine,
    readonly served: Served,
    readonly saver: Saver,
    readonly bots: Bots,
    readonly turnMs: number | undefined,
  ) {
    this.done = this.#run();
  }

  get stopped(): boolean {
    return this.#stop.signal.aborted;
  }

  /** Stops the clock and the bots. The match can be loaded again. */
  stop(): void {
    this.#stop.abort();
  }

  /** Gives `seat` to a page, and takes it from any other tab. */
  seat(seat: number, connection: SeatConnection): void {
    const { socket, opening } = connection, other = this.#connections.get(seat);
    const yields = other && opening.again !== undefined && other.opening.tab !== opening.tab;
    (yields ? connection : other)?.socket.close(
      CLOSED.elsewhere,
      "This game is open in another tab.",
    );
    if (yields) return;
    if (socket.readyState !== WebSocket.OPEN) return this.#stopIfDeserted();
    this.#connections.set(seat, { ...connection, narrow: opening.narrow !== undefined });
    socket.addEventListener("close", () => {
      if (this.#connections.get(seat)?.socket === socket) this.#connections.delete(seat);
      this.#stopIfDeserted();
    });
    listen(socket, (data) => this.#hear(seat, socket, data));
    this.#tell(seat);
  }

  /** Tells the players whether one of them is waiting for a rematch. */
  offerRematch(offered: boolean): void {
    this.#rematch = offered;
    this.#tellAll();
  }

  /**
   * Follows what the organiser has done meanwhile: takes the players' present names, and stops if
   * the match has been deleted, as it is with a player who is removed.
   */
  refresh(): void {
    if (this.served.owner) return;
    const { id, log } = this.session, stored = summaryOf(this.saver.lock.db, id);
    if (!stored) {
      closeFor(new Refused("This match has been deleted."), this.#sockets());
      this.stop();
    } else if (JSON.stringify(stored.seats) !== JSON.stringify(log.seats)) {
      log.seats = stored.seats;
      this.#tellAll();
    }
  }

  #sockets(): WebSocket[] {
    return [...this.#connections.values()].map(({ socket }) => socket);
  }

  /** A clock runs on when everyone has left, so that the match is decided. */
  #stopIfDeserted(): void {
    const timed = this.turnMs !== undefined && !this.session.log.scores;
    if (this.#connections.size === 0 && !timed) this.stop();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    try {
      if (!this.session.log.scores) await this.#play();
      await this.#publish();
      if (!signal.aborted) this.#stopIfDeserted();
      if (!signal.aborted) await new Promise((resolve) => signal.onabort = resolve);
    } catch (error) {
      this.stop();
      if (closeFor(error, this.#sockets(), this.session.id)) {
        await this.saver.saveThrown(this.served);
      }
    } finally {
      clearTimeout(this.#timer);
    }
  }

  async #play(): Promise<void> {
    const { session } = this;
    const person: Driver = {
      reply: () => (this.#awaited = Promise.withResolvers()).promise,
      refused: ({ refused }) => this.#tell(session.ask.seat!, refused),
    };
    const drivers = session.log.seats!.map(({ origin }) =>
      origin === "bot" ? this.bots.driverOf(session) : person
    );
    // Both are awaited together, as a bot may fail while the last step is being stored.
    const watch = async (reply: Pending): Promise<Reply | undefined> =>
      (await Promise.all([reply, this.#beginTurn()]))[0];
    const options = { maxSteps: DEFAULT_MAX_STEPS, signal: this.#stop.signal, watch };
    try {
      if (await playOn(session, drivers, options) !== "step_cap") return;
    } catch (error) {
      if (!(error instanceof Forfeit)) throw error;
      if (error.reason !== OUT_OF_TIME) complain(`session ${session.id}: ${error.message}`);
      return;
    }
    await this.saver.save(this.served);
    throw new Refused("This match has gone on too long, and has stopped.");
  }

  /** Shows the last step, and sets the timer for a person. A refused answer wins them no time. */
  async #beginTurn(): Promise<void> {
    const awaited = this.#awaited;
    clearTimeout(this.#timer);
    if (this.#stored !== this.session.steps) await this.#publish();
    if (!awaited) await new Promise((resolve) => setTimeout(resolve, BOT_PAUSE_MS));
    else if (this.#endsMs !== undefined && !this.stopped) {
      const late = (): void => awaited.reject(new Forfeit(OUT_OF_TIME, "out of time"));
      this.#timer = setTimeout(late, Math.max(0, this.#endsMs - performance.now()));
    }
  }

  /** Stores what is new, and only then starts the next turn's clock and tells the players. */
  async #publish(): Promise<void> {
    const { steps, log } = this.session, { turnMs } = this;
    this.#stored = -1;
    await this.saver.save(this.served);
    this.#stored = steps;
    this.#endsMs = turnMs === undefined || log.scores ? undefined : performance.now() + turnMs;
    if (!this.stopped) this.#tellAll();
  }

  /** An answer that is out of turn, or has been played already, is passed over. */
  #hear(seat: number, socket: WebSocket, data: unknown): void {
    const connection = this.#connections.get(seat), { session } = this;
    if (connection?.socket !== socket) return;
    try {
      const { from, inputs, narrow } = readAnswers(this.saver.lock.db, connection.visitor, data);
      if (inputs.length !== 1) throw new Refused("An answer is missing.");
      connection.narrow = narrow ?? false;
      if (from !== this.#stored || session.log.scores || seat !== session.ask.seat) {
        return this.#tell(seat);
      }
      const [[, typed, ms]] = inputs;
      this.#awaited?.resolve({ typed, ms: ms ?? undefined });
      this.#awaited = undefined;
    } catch (error) {
      closeFor(error, [socket], session.id);
    }
  }

  #tellAll(): void {
    for (const seat of this.#connections.keys()) this.#tell(seat);
  }

  /** Sends a seat what it may see, unless that is still being stored and will be sent then. */
  #tell(seat: number, refused?: string): void {
    const connection = this.#connections.get(seat),
      { session } = this,
      { game, log, id, steps } = session;
    if (!connection || this.#stored !== steps) return;
    const turn = log.scores ? undefined : session.ask.seat, mine = turn === seat;
    const state: MatchState = {
      ...{ id, steps, seat, seats: log.seats!, turn, refused, rematch: this.#rematch },
      leftMs: this.#endsMs && Math.round(this.#endsMs - performance.now()),
      picture: {
        frame: frameOf(session, connection.narrow, seat),
        ask: mine ? shownAsk(session.ask) : null,
        targets: mine ? game.targets?.(session.view(seat)) ?? [] : [],
      },
      end: log.scores && { words: verdictAndReason(game, log)! },
    };
    send(connection.socket, state);
  }
}
