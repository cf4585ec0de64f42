// The sockets of games for one. Each holds a game, and stores every answer before it replies.

import { challengeOf } from "../../../replays/store/club/challenges.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { SessionLock } from "../../../replays/store/sessions/locks.ts";
import type { Served } from "../../../replays/store/sessions/owners.ts";
import { CLOSED, type Opening } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { ownerOf, type Visitor } from "../visitor.ts";
import { closeFor, listen, readAnswers } from "./listen.ts";
import { newSession, ownSession, storedSession } from "./opening.ts";
import { send } from "./send.ts";
import { Table } from "./table.ts";
import { retryWhileBusy, type Saver } from "./writing.ts";

/** A game, and the tab that has it. */
interface Tab {
  socket: WebSocket;
  name: string | undefined;
  visitor: Visitor;
  table: Table;
  served: Served;
  /** Settles when the socket's messages so far have been dealt with. */
  done: Promise<void>;
}

export class Players {
  readonly #tabs = new Map<string, Tab>();
  readonly #saver: Saver;
  readonly #lock: SessionLock;
  readonly #db: Database;

  constructor(saver: Saver) {
    this.#saver = saver;
    this.#lock = saver.lock;
    this.#db = saver.lock.db;
  }

  /** The ids of at most `limit` games that are being played, the latest opened first. */
  playing(limit: number): string[] {
    const begun = [...this.#tabs].filter(([, { table: { session } }]) =>
      session.steps > 0 && !session.outcome
    );
    return begun.slice(-limit).map(([id]) => id);
  }

  /** Gives an open socket its game, and from then on plays what it sends. */
  async join(
    socket: WebSocket,
    { game, inPage }: GameEntry,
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
      const table = new Table(session, inPage, id && challengeOf(db, id)?.slug);
      const tab = { socket, name: opening.tab, visitor, table, served, done: Promise.resolve() };
      this.#listen(tab, opening.narrow !== undefined);
    } catch (error) {
      if (id && !this.#tabs.has(id)) this.#lock.release(id);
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
      const other = this.#tabs.get(id);
      if (other && again !== undefined && other.name !== tab) return leave(socket, "another tab");
      if (other) {
        leave(other.socket, "another tab");
        // What the other tab has sent is stored before this one reads the game.
        await this.#release(other);
      }
      if (!await retryWhileBusy(this.#db, () => this.#lock.take(id))) {
        return leave(socket, "a terminal");
      }
    } while (this.#tabs.has(id));
    if (socket.readyState !== WebSocket.OPEN) this.#lock.release(id);
    return socket.readyState === WebSocket.OPEN;
  }

  /** Greets the page, and then deals with its messages one at a time. */
  #listen(tab: Tab, narrow: boolean): void {
    const { socket, table, served } = tab;
    const queue = (work: () => Promise<void>): void => {
      tab.done = tab.done.then(work).catch((error) => this.#fail(socket, tab, error));
    };
    this.#tabs.set(table.session.id, tab);
    socket.addEventListener("close", () => this.#release(tab));
    listen(socket, (data) => queue(() => this.#answer(tab, data)));
    queue(async () => {
      if (served.owner !== undefined) await this.#saver.save(tab.served);
      send(socket, table.state(narrow, true));
    });
  }

  /** Resolves once every answer that was taken has been stored. */
  async settled(): Promise<void> {
    await Promise.all([...this.#tabs.values()].map((tab) => this.#release(tab)));
  }

  async #answer(tab: Tab, data: unknown): Promise<void> {
    if (tab.socket.readyState !== WebSocket.OPEN) return;
    const answers = readAnswers(this.#db, tab.visitor, data);
    const { table } = tab, before = table.session.steps;
    const refused = await table.play(answers);
    if (table.session.steps > before) await this.#saver.save(tab.served);
    send(tab.socket, { ...table.state(answers.narrow ?? false), refused });
  }

  async #release(tab: Tab): Promise<void> {
    tab.socket.onmessage = null;
    await tab.done;
    const { id } = tab.table.session;
    if (this.#tabs.get(id) !== tab) return;
    this.#tabs.delete(id);
    this.#lock.release(id);
  }

  async #fail(socket: WebSocket, tab: Tab | undefined, error: unknown): Promise<void> {
    if (closeFor(error, [socket], tab?.table.session.id) && tab) {
      await this.#saver.saveThrown(tab.served);
    }
  }
}
