// The players' sockets. Each holds one game, whose every answer is stored before it is replied to.

import * as v from "valibot";
import { messageOf } from "../../../games/errors.ts";
import { StorageError } from "../../../replays/errors.ts";
import { MAX_STEPS } from "../../../replays/log.ts";
import { challengeOf } from "../../../replays/store/challenges.ts";
import type { Database } from "../../../replays/store/database.ts";
import type { Holder } from "../../../replays/store/holds.ts";
import { loggedIn } from "../../../replays/store/logins.ts";
import type { Served } from "../../../replays/store/served.ts";
import { complain } from "../../output.ts";
import { type Answers, CLOSED, MAX_BATCH, type Opening } from "../protocol.ts";
import type { Shelved } from "../shelf.ts";
import { ownerOf, type Visitor } from "../visitor.ts";
import { Allowance, MAX_MESSAGE, MAX_MESSAGES } from "./limits.ts";
import { newSession, ownSession, storedSession } from "./opening.ts";
import { send } from "./send.ts";
import { Refused, Table } from "./table.ts";
import { Saver, whenFree } from "./writing.ts";

const count = (most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(most));
const ANSWERS: v.GenericSchema<unknown, Answers> = v.pipe(
  v.string(),
  v.maxLength(MAX_MESSAGE),
  v.parseJson(),
  v.object({
    from: count(MAX_STEPS),
    to: count(MAX_STEPS),
    inputs: v.array(v.tuple([count(MAX_STEPS), v.string(), v.nullable(count(2 ** 40))])),
    narrow: v.optional(v.boolean()),
  }),
  v.check(({ from, to }) => from < to && to <= from + MAX_BATCH),
);

/** A game, and the tab that has it. */
interface Seat {
  socket: WebSocket;
  tab: string | undefined;
  visitor: Visitor;
  table: Table;
  served: Served;
  /** Settles when the socket's messages so far have been dealt with. */
  done: Promise<void>;
}

export class Players {
  readonly #seats = new Map<string, Seat>();
  readonly #saver: Saver;

  readonly #db: Database;

  constructor(readonly holder: Holder) {
    this.#db = holder.db;
    this.#saver = new Saver(holder);
  }

  /** The ids of at most `limit` games that are being played, the latest opened first. */
  playing(limit: number): string[] {
    const begun = [...this.#seats].filter(([, { table: { session } }]) =>
      session.steps > 0 && !session.outcome
    );
    return begun.slice(-limit).map(([id]) => id);
  }

  /** Gives an open socket its game, and from then on plays what it sends. */
  async join(
    socket: WebSocket,
    { game, inPage }: Shelved,
    visitor: Visitor,
    opening: Partial<Opening>,
  ): Promise<void> {
    const db = this.#db;
    let id: string | undefined;
    try {
      id = ownSession(db, game, visitor, opening);
      if (id && !await this.#claim(id, socket, opening)) return;
      const session = id ? storedSession(db, game, id) : newSession(db, game, visitor, opening);
      const served = {
        game: session.game,
        log: session.log,
        owner: id ? undefined : ownerOf(visitor),
      };
      const table = new Table(session, inPage, id ? challengeOf(db, id) : undefined);
      const seat = { socket, tab: opening.tab, visitor, table, served, done: Promise.resolve() };
      this.#listen(seat, opening.narrow !== undefined);
    } catch (error) {
      if (id && !this.#seats.has(id)) this.holder.release(id);
      await this.#fail(socket, undefined, error);
    }
  }

  /** Takes a stored game from any other tab. Returns false if this socket is not to have it. */
  async #claim(id: string, socket: WebSocket, { again, tab }: Partial<Opening>): Promise<boolean> {
    const leave = (socket: WebSocket, place: string): false => {
      socket.close(CLOSED.elsewhere, `This game is open in ${place}.`);
      return false;
    };
    do {
      const other = this.#seats.get(id);
      if (other && again !== undefined && other.tab !== tab) return leave(socket, "another tab");
      if (other) {
        leave(other.socket, "another tab");
        // What the other tab has sent is stored before this one reads the game.
        await this.#release(other);
      }
      if (!await whenFree(this.#db, () => this.holder.take(id))) return leave(socket, "a terminal");
    } while (this.#seats.has(id));
    if (socket.readyState !== WebSocket.OPEN) this.holder.release(id);
    return socket.readyState === WebSocket.OPEN;
  }

  /** Greets the page, and then deals with its messages one at a time. */
  #listen(seat: Seat, narrow: boolean): void {
    const { socket, table, served } = seat, messages = new Allowance(MAX_MESSAGES);
    const queue = (work: () => Promise<void>): void => {
      seat.done = seat.done.then(work).catch((error) => this.#fail(socket, seat, error));
    };
    this.#seats.set(table.session.id, seat);
    socket.addEventListener("close", () => this.#release(seat));
    socket.onmessage = ({ data }) => {
      if (messages.take()) queue(() => this.#answer(seat, data));
      else socket.close(CLOSED.later, "This page sends too much.");
    };
    queue(async () => {
      if (served.owner !== undefined) await this.#save(seat);
      send(socket, table.state(narrow, true));
    });
  }

  /** Resolves once every answer that was taken has been stored. */
  async settled(): Promise<void> {
    await Promise.all([...this.#seats.values()].map((seat) => this.#release(seat)));
  }

  async #answer(seat: Seat, data: unknown): Promise<void> {
    if (seat.socket.readyState !== WebSocket.OPEN) return;
    const { success, output: answers } = v.safeParse(ANSWERS, data, { abortEarly: true });
    if (!success) throw new Refused("The server did not understand this page. Reload it.");
    const { login } = seat.visitor;
    if (login && !loggedIn(this.#db, login)) throw new Refused("You have been logged out.");
    const { table } = seat, before = table.session.steps;
    const refused = await table.play(answers);
    if (table.session.steps > before) await this.#save(seat);
    send(seat.socket, { ...table.state(answers.narrow ?? false), refused });
  }

  async #save({ served }: Seat): Promise<void> {
    if (!await this.#saver.save(served)) {
      throw new Refused("This game has been deleted, or taken up elsewhere.");
    }
  }

  async #release(seat: Seat): Promise<void> {
    seat.socket.onmessage = null;
    await seat.done;
    const { id } = seat.table.session;
    if (this.#seats.get(id) !== seat) return;
    this.#seats.delete(id);
    this.holder.release(id);
  }

  /** The cause goes to the organiser alone, as a game's error may hold its secrets. */
  async #fail(socket: WebSocket, seat: Seat | undefined, error: unknown): Promise<void> {
    if (error instanceof Refused) return socket.close(CLOSED.refused, error.message);
    complain(`${seat ? `session ${seat.table.session.id}: ` : ""}${messageOf(error)}`);
    if (error instanceof StorageError) {
      return socket.close(CLOSED.later, "The server cannot store games just now.");
    }
    socket.close(CLOSED.refused, "The game has met an error, and has stopped.");
    if (!seat) return;
    seat.served.log.stopped = "game_threw";
    await this.#saver.save(seat.served).catch(() => {});
  }
}
