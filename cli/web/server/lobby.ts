// Matchmaking for games with seats. The waiting list is not stored: a waiting page repeats its
// request each time it connects.

import { messageOf } from "../../../games/core/errors.ts";
import { defaultOpponent } from "../../../replays/play/opponent.ts";
import { evenIfCrashed } from "../../../replays/session/crash.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import type { Seat } from "../../../replays/session/header.ts";
import type { Summary } from "../../../replays/session/log.ts";
import { peopleIn } from "../../../replays/session/seats.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { seatOf } from "../../../replays/store/sessions/owners.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { unfinishedMatches } from "../../../replays/store/sessions/unfinished.ts";
import { FILL_ACTION } from "../match-protocol.ts";
import { CLOSED } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { ownerOf, playingAs } from "../visitor.ts";
import { newSession, optionsOf } from "./choose-session.ts";
import type { HostedGames } from "./hosted-games.ts";
import { requireIdentity } from "./identity.ts";
import { deriveMatchId, newInvitation } from "./invitations.ts";
import type { PageWorker } from "./pages.ts";
import {
  closeOnError,
  DisconnectError,
  listen,
  readMessage,
  type SeatConnection,
  send,
} from "./socket.ts";
import { isSameVisitor, peopleWanted, poolOf, tellWaiters, type Waiter } from "./waiters.ts";

/** Players whose ratings differ by at most this much are paired at once. */
const CLOSE_RATINGS = 50;
/**
 * The others are paired once nobody has joined for this long. So a class that presses Quick match
 * together is paired by rating, and two who come alone hardly wait.
 */
const GATHERING_MS = 200;
/** How often the list is checked. Everyone is paired then too, in case players keep joining. */
const UPDATE_INTERVAL_MS = 1500;
/** The most unfinished matches that are searched for one to resume. */
const MAX_SEARCHED = 30;

export class Lobby implements Disposable {
  #waiting: Waiter[] = [];
  readonly #timer = setInterval(() => this.#update(), UPDATE_INTERVAL_MS);
  #gatheringTimer: ReturnType<typeof setTimeout> | undefined;

  readonly db: Database;

  constructor(readonly games: HostedGames, readonly pages: PageWorker) {
    this.db = games.services.db;
  }

  /** Seats a connection in the match that its query asks for, now or once the others arrive. */
  async join(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { session, invite, rematch, with: opponent } = connection.query;
    if (session !== undefined) await this.#resume(session, entry, connection);
    else if (rematch !== undefined) await this.#rematch(rematch, entry, connection);
    else if (invite !== undefined) await this.#invite(invite, entry, connection);
    else if (opponent === "anyone") await this.#quickMatch(entry, connection);
    else if (opponent === "friend") {
      send(connection.socket, { invite: newInvitation(connection.visitor) });
    } else await this.#againstBots(entry, connection);
  }

  get waiting(): readonly Waiter[] {
    return this.#waiting;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    clearTimeout(this.#gatheringTimer);
  }

  async #resume(id: string, entry: GameEntry, connection: SeatConnection): Promise<void> {
    // A match that has only just begun has no seats in the database yet.
    await this.games.get(id)?.stored;
    const seat = seatOf(this.db, id, ownerOf(connection.visitor));
    if (seat === undefined) return send(connection.socket, { taken: id });
    await this.games.resume(id, entry, seat, connection);
    this.#showOffers(id);
  }

  /**
   * Starts a match against bots, or resumes the visitor's last match if no new one is asked for.
   */
  async #againstBots(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry;
    const { visitor, query } = connection;
    const last = [query.with, query.new, query.from].every((given) => given === undefined) &&
      unfinishedMatches(this.db, ownerOf(visitor), MAX_SEARCHED).find((log) =>
        log.game === game.id && isBegun(log)
      );
    if (last) return await this.#resume(last.id, entry, connection);
    const session = newSession(this.db, game, visitor, query);
    const connections = session.log.seats!.map(({ origin }) =>
      origin === "bot" ? undefined : connection
    );
    this.games.start(session, entry, connections);
  }

  async #invite(secret: string, entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry;
    const { preset = "" } = connection.query;
    const id = deriveMatchId("invite", game.id, preset, secret);
    await this.#wait({ ...connection, entry, id, options: optionsOf(game, preset || undefined) });
  }

  /** Waits for a rematch of match `previousId`, in which each player moves to the next seat. */
  async #rematch(previousId: string, entry: GameEntry, connection: SeatConnection): Promise<void> {
    const ownSeat = seatOf(this.db, previousId, ownerOf(connection.visitor));
    const last = summaryOf(this.db, previousId);
    if (ownSeat === undefined || last?.game !== entry.game.id || !last.scores) {
      throw new DisconnectError("Only a match that you have finished can be played again.");
    }
    const rematch = { previousId, seats: last.seats!, seat: ownSeat };
    await this.#wait({
      ...connection,
      entry,
      id: deriveMatchId("rematch", previousId),
      options: last.options,
      rematch,
    });
  }

  async #quickMatch(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry;
    const { visitor, query } = connection;
    const options = optionsOf(game, query.preset);
    const { rating, provisional } = await this.pages.rating(game.id, visitor.player);
    // A page that is reloaded as its match begins must not leave the other player waiting.
    const begun = this.games.matches().find(({ session, match }) =>
      session.game.id === game.id && match!.hasClock &&
      seatOf(this.db, session.id, ownerOf(visitor)) !== undefined
    );
    if (begun) return await this.#resume(begun.session.id, entry, connection);
    const wanted = this.#waiting.find((other) =>
      other.id === query.join && other.rating !== undefined && other.entry === entry
    );
    const id = wanted?.id ?? crypto.randomUUID();
    await this.#wait({
      ...connection,
      entry,
      id,
      options: wanted?.options ?? options,
      rating,
      provisional,
    });
    this.#pair(CLOSE_RATINGS);
    clearTimeout(this.#gatheringTimer);
    this.#gatheringTimer = setTimeout(() => this.#update(), GATHERING_MS);
  }

  async #wait(waiter: Waiter): Promise<void> {
    const { id, entry, socket, visitor } = waiter;
    if (this.games.get(id) || summaryOf(this.db, id)) return await this.#resume(id, entry, waiter);
    if (socket.readyState !== WebSocket.OPEN) return;
    // A visitor may wait only once, which also prevents a match against themselves.
    const earlier = this.#waiting.find((other) => isSameVisitor(other.visitor, visitor));
    if (earlier) {
      earlier.socket.close(CLOSED.elsewhere, "You are waiting in another tab.");
      this.#leave(earlier);
    }
    this.#checkLogins(this.#waiting.filter((other) => other.id === id));
    this.#waiting.push(waiter);
    socket.addEventListener("close", () => this.#leave(waiter));
    listen(socket, (data) => this.#receive(waiter, data));
    const group = this.#waiting.filter((other) => other.id === id);
    if (group.length === peopleWanted(waiter)) this.#start(group);
    else this.#announce(waiter);
  }

  /** Handles a waiting page's only request, which is to begin with bots in the empty seats. */
  #receive(waiter: Waiter, data: unknown): void {
    try {
      const message = readMessage(data);
      if (!("action" in message) || message.action !== FILL_ACTION) return;
      const pool = (): Waiter[] =>
        this.#waiting.filter((other) => poolOf(other) === poolOf(waiter));
      this.#checkLogins(pool());
      const group = pool();
      // A pool that is full is paired by rating in a moment.
      if (group.includes(waiter) && group.length < peopleWanted(waiter)) this.#start(group);
    } catch (error) {
      closeOnError(error, [waiter.socket], this.games.services.reportError);
    }
  }

  #leave(waiter: Waiter): void {
    if (!this.#waiting.includes(waiter)) return;
    this.#waiting = this.#waiting.filter((other) => other !== waiter);
    this.#announce(waiter);
  }

  /** Tells everyone concerned that a waiter has come or gone. */
  #announce({ entry, id, rating, rematch }: Waiter): void {
    const concerned = this.#waiting.filter((other) =>
      rating === undefined ? other.id === id : other.rating !== undefined && other.entry === entry
    );
    tellWaiters(concerned, this.games);
    if (rematch) this.#showOffers(rematch.previousId);
  }

  /** Tells the pages of the match `id` which of its seats are waiting for a rematch. */
  #showOffers(id: string): void {
    const seats = this.#waiting
      .flatMap(({ rematch }) => rematch?.previousId === id ? rematch.seat : []);
    this.games.get(id)?.match?.offerRematch(seats);
  }

  /** Refreshes each logged-in waiter's name, and disconnects any who has gone. */
  #checkLogins(waiters: Waiter[]): void {
    for (const waiter of waiters) {
      const { visitor, socket } = waiter;
      try {
        visitor.player = requireIdentity(this.db, visitor, "lobby");
      } catch (error) {
        closeOnError(error, [socket], this.games.services.reportError);
        this.#leave(waiter);
      }
    }
  }

  #update(): void {
    try {
      this.#checkLogins(this.#waiting);
      this.#pair();
      tellWaiters(this.#waiting, this.games);
    } catch (error) {
      this.games.services.reportError(`the lobby: ${messageOf(error)}`);
    }
  }

  /** Starts the quick matches whose players' ratings differ by at most `maxGap`. */
  #pair(maxGap = Infinity): void {
    const quick = this.#waiting.filter((waiter): waiter is Waiter & { rating: number } =>
      waiter.rating !== undefined
    );
    for (const pool of Map.groupBy(quick, poolOf).values()) {
      for (const group of nearestGroups(pool, pool[0].entry.game.seats!)) {
        const ratings = group.map(({ rating }) => rating);
        if (Math.max(...ratings) - Math.min(...ratings) > maxGap) continue;
        this.#checkLogins(group);
        if (group.every((waiter) => this.#waiting.includes(waiter))) this.#start(group);
      }
    }
  }

  /** Starts the group's match. Bots take any seats that are left. */
  #start(group: Waiter[]): void {
    this.#waiting = this.#waiting.filter((waiter) => !group.includes(waiter));
    const [{ entry, options, rematch, visitor }] = group;
    const length = rematch?.seats.length ?? entry.game.seats!;
    // In a rematch, each player moves to the next seat.
    const seatBefore = (seat: number): number => (seat + length - 1) % length;
    const connections = Array.from(
      { length },
      (_, seat) =>
        rematch
          ? group.find((waiter) => waiter.rematch!.seat === seatBefore(seat))
          : group.at(seat),
    );
    const bot: Seat = { origin: "bot", player: defaultOpponent(entry.game), city: null };
    const seats = connections.map((waiter, seat) => {
      const before = rematch?.seats[seatBefore(seat)];
      return waiter ? playingAs(waiter.visitor) : before?.origin === "bot" ? before : bot;
    });
    // A quick match gets a fresh id, as its waiters may share theirs with others who were not
    // chosen.
    const id = group[0].rating === undefined ? group[0].id : undefined;
    try {
      const header = { ...playingAs(visitor), id, options, seats };
      const session = evenIfCrashed(() => new SessionEngine(entry.game, header));
      this.games.start(session, entry, connections);
    } catch (error) {
      closeOnError(error, group.map(({ socket }) => socket), this.games.services.reportError);
    }
    this.#announce(group[0]);
  }
}

/** Whether a match has a step of its own, or a second person. Any other is as good as a new one. */
function isBegun({ steps, parentStep, seats }: Summary): boolean {
  return steps > (parentStep ?? 0) || peopleIn(seats!) > 1;
}

/** Forms as many groups of `size` as possible, taking the group closest in rating each time. */
export function nearestGroups<T extends { rating: number }>(waiting: T[], size: number): T[][] {
  const remaining = waiting.toSorted((a, b) => a.rating - b.rating);
  const groups: T[][] = [];
  while (remaining.length >= size) {
    const spreads = remaining.slice(size - 1).map((highest, i) =>
      highest.rating - remaining[i].rating
    );
    groups.push(remaining.splice(spreads.indexOf(Math.min(...spreads)), size));
  }
  return groups;
}
