// The players' sockets. Each holds one game, whose every answer is stored before it is replied to.

import * as v from "valibot";
import { messageOf } from "../../../games/errors.ts";
import { StorageError } from "../../../replays/errors.ts";
import { MAX_STEPS } from "../../../replays/log.ts";
import type { Database } from "../../../replays/store/database.ts";
import type { Served } from "../../../replays/store/served.ts";
import { complain } from "../../output.ts";
import type { Visitor } from "../pages/layout.tsx";
import { type Answers, CLOSED, MAX_BATCH, type Opening } from "../protocol.ts";
import type { Shelved } from "../shelf.ts";
import { Allowance, MAX_MESSAGE, MAX_MESSAGES } from "./limits.ts";
import { newSession, ownSession, storedSession } from "./opening.ts";
import { Saver } from "./saver.ts";
import { send } from "./send.ts";
import { Refused, Table } from "./table.ts";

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
  table: Table;
  served: Served;
  /** Settles when the socket's messages so far have been dealt with. */
  done: Promise<void>;
}

export class Players {
  readonly #seats = new Map<string, Seat>();
  readonly #saver: Saver;

  constructor(readonly db: Database) {
    this.#saver = new Saver(db);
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
    let seat: Seat | undefined;
    const attempt = (work: () => Promise<void>): Promise<void> =>
      work().catch((error) => this.#fail(socket, seat, error));
    await attempt(async () => {
      const id = ownSession(this.db, game, visitor, opening);
      // What the other tab has sent is stored before this one reads the game.
      for (let other; id && (other = this.#seats.get(id));) {
        const yields = opening.again !== undefined && other.tab !== opening.tab;
        (yields ? socket : other.socket).close(
          CLOSED.elsewhere,
          "This game is open in another tab.",
        );
        if (yields) return;
        await this.#release(other);
      }
      if (socket.readyState !== WebSocket.OPEN) return;
      const session = id
        ? storedSession(this.db, game, id)
        : newSession(this.db, game, visitor, opening);
      const served = {
        game: session.game,
        log: session.log,
        owner: id ? undefined : visitor.owner,
      };
      const taken = seat = {
        socket,
        tab: opening.tab,
        table: new Table(session, inPage),
        served,
        done: Promise.resolve(),
      };
      this.#seats.set(session.id, taken);
      const queue = (work: () => Promise<void>): void =>
        void (taken.done = taken.done.then(() => attempt(work)));
      const messages = new Allowance(MAX_MESSAGES);
      socket.addEventListener("close", () => this.#release(taken));
      socket.onmessage = ({ data }) => {
        if (!messages.take()) socket.close(CLOSED.later, "This page sends too much.");
        else queue(() => this.#answer(taken, data));
      };
      queue(async () => {
        if (!id) await this.#save(taken);
        send(socket, taken.table.state(opening.narrow !== undefined, true));
      });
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
    const { table } = seat, before = table.session.steps;
    const refused = await table.play(answers);
    if (table.session.steps > before) await this.#save(seat);
    send(seat.socket, { ...table.state(answers.narrow ?? false), refused });
  }

  async #save({ served }: Seat): Promise<void> {
    if (!await this.#saver.save(served)) throw new Refused("This game has been deleted.");
  }

  async #release(seat: Seat): Promise<void> {
    seat.socket.onmessage = null;
    await seat.done;
    const { id } = seat.table.session;
    if (this.#seats.get(id) === seat) this.#seats.delete(id);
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
