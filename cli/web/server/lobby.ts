// Matchmaking for games with seats. The waiting list is not stored: a waiting page repeats its
// request each time it connects.

import { createHash } from "node:crypto";
import { messageOf } from "../../../games/core/errors.ts";
import { titleOf } from "../../../games/core/game.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import type { Seat } from "../../../replays/session/header.ts";
import { playerKey } from "../../../replays/session/names.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { seatOf } from "../../../replays/store/sessions/owners.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { unfinishedMatches } from "../../../replays/store/sessions/unfinished.ts";
import type { LobbyListing } from "../match-protocol.ts";
import { CLOSED } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import { newSession, optionsOf } from "./choose-session.ts";
import type { HostedGames } from "./hosted-games.ts";
import type { PageWorker } from "./pages.ts";
import { closeOnError, DisconnectError, type SeatConnection, send } from "./socket.ts";

/**
 * The interval between rounds of pairing, which lets several candidates for a quick match gather.
 */
const PAIRING_INTERVAL_MS = 1500;
/** The maximum length of each of the lobby's lists. */
const MAX_LISTED = 30;

interface Waiter extends SeatConnection {
  entry: GameEntry;
  options: unknown;
  /** The id of the match being waited for. Waiters with the same id are seated together. */
  id: string;
  /** The player's rating. Present only for a quick match, which is listed and open to anyone. */
  rating?: number;
  /** For a rematch: the previous match's id, the new seating, and this waiter's seat in it. */
  rematch?: { previousId: string; seats: Seat[]; seat: number };
}

/** Hashes `parts` into a UUID, so that the id does not reveal an invitation's secret. */
function deriveMatchId(...parts: string[]): string {
  const hex = createHash("sha256").update(JSON.stringify(parts)).digest("hex");
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

function visitorKey({ player, guest }: Visitor): string {
  return player ? playerKey(player) : guest;
}

export class Lobby implements Disposable {
  #waiting: Waiter[] = [];
  readonly #timer = setInterval(() => this.#update(), PAIRING_INTERVAL_MS);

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
    else await this.#againstBots(entry, connection);
  }

  listing(): LobbyListing {
    const open = this.#waiting.filter(({ rating }) => rating !== undefined);
    return {
      open: open.slice(0, MAX_LISTED).map((
        { entry: { game }, id, query: { preset }, visitor, rating },
      ) => ({
        game: game.id,
        title: titleOf(game),
        preset,
        join: id,
        who: playingAs(visitor),
        rating: visitor.player && rating,
      })),
      running: this.games.matches().slice(-MAX_LISTED).reverse()
        .map(({ session: { id, game, log } }) => ({ id, title: titleOf(game), seats: log.seats! })),
    };
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  async #resume(id: string, entry: GameEntry, connection: SeatConnection): Promise<void> {
    // A match that has only just begun has no seats in the database yet.
    await this.games.get(id)?.stored;
    const seat = seatOf(this.db, id, ownerOf(connection.visitor));
    if (seat === undefined) send(connection.socket, { taken: id });
    else await this.games.resume(id, entry, seat, connection);
  }

  /**
   * Starts a match against bots, or resumes the visitor's last match if no new one is asked for.
   */
  async #againstBots(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry;
    const { visitor, query } = connection;
    const last = [query.with, query.new, query.from].every((given) => given === undefined) &&
      unfinishedMatches(this.db, ownerOf(visitor), MAX_LISTED).find((log) => log.game === game.id);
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
    const seats = [last.seats!.at(-1)!, ...last.seats!.slice(0, -1)];
    const rematch = { previousId, seats, seat: (ownSeat + 1) % seats.length };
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
    const rating = await this.pages.rating(game.id, visitor.player);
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
    await this.#wait({ ...connection, entry, id, options: wanted?.options ?? options, rating });
  }

  async #wait(waiter: Waiter): Promise<void> {
    const { id, entry, socket, visitor } = waiter;
    if (this.games.get(id) || summaryOf(this.db, id)) return await this.#resume(id, entry, waiter);
    if (socket.readyState !== WebSocket.OPEN) return;
    // A visitor may wait only once, which also prevents a match against themselves.
    const earlier = this.#waiting.find((other) =>
      visitorKey(other.visitor) === visitorKey(visitor)
    );
    if (earlier) {
      earlier.socket.close(CLOSED.elsewhere, "You are waiting in another tab.");
      this.#leave(earlier);
    }
    this.#checkLogins(this.#waiting.filter((other) => other.id === id));
    this.#waiting.push(waiter);
    socket.addEventListener("close", () => this.#leave(waiter));
    this.#startIfFull(waiter);
  }

  #leave(waiter: Waiter): void {
    if (!this.#waiting.includes(waiter)) return;
    this.#waiting = this.#waiting.filter((other) => other !== waiter);
    this.#startIfFull(waiter);
  }

  /** Starts the waiter's match if it is full. Otherwise tells its waiters how many are missing. */
  #startIfFull({ id, entry: { game }, rematch }: Waiter): void {
    const present = this.#waiting.filter((other) => other.id === id);
    const wanted = rematch?.seats.filter(({ origin }) => origin !== "bot").length ?? game.seats!;
    const missing = wanted - present.length;
    if (missing === 0) return this.#start(present);
    for (const { socket } of present) send(socket, { missing, alone: present.length === 1 });
    if (rematch) this.games.get(rematch.previousId)?.match?.offerRematch(present.length > 0);
  }

  /** Refreshes each logged-in waiter's name, and disconnects any whose login has ended. */
  #checkLogins(waiters: Waiter[]): void {
    for (const waiter of waiters) {
      const { visitor, socket } = waiter;
      const account = visitor.login && loggedIn(this.db, visitor.login);
      if (account) visitor.player = { name: account.name, city: account.city };
      else if (visitor.login) {
        socket.close(CLOSED.refused, "You have been logged out.");
        this.#leave(waiter);
      }
    }
  }

  #update(): void {
    try {
      this.#checkLogins(this.#waiting);
      this.#pair();
    } catch (error) {
      this.games.services.reportError(`the lobby: ${messageOf(error)}`);
    }
  }

  #pair(): void {
    const quick = this.#waiting.filter((waiter): waiter is Waiter & { rating: number } =>
      waiter.rating !== undefined
    );
    const pools = Map.groupBy(
      quick,
      ({ entry, options }) => JSON.stringify([entry.game.id, options]),
    );
    for (const pool of pools.values()) {
      for (const group of nearestGroups(pool, pool[0].entry.game.seats!)) this.#start(group);
    }
  }

  #start(group: Waiter[]): void {
    this.#waiting = this.#waiting.filter((waiter) => !group.includes(waiter));
    const [{ entry, options, rematch, visitor }] = group;
    const connections =
      rematch?.seats.map((_, seat) => group.find((waiter) => waiter.rematch!.seat === seat)) ??
        group;
    const seats = connections.map((waiter, seat) =>
      waiter ? playingAs(waiter.visitor) : rematch!.seats[seat]
    );
    // A quick match gets a fresh id, as its waiters may share theirs with others who were not
    // chosen.
    const id = group[0].rating === undefined ? group[0].id : undefined;
    try {
      const header = { ...playingAs(visitor), id, options, seats };
      this.games.start(new SessionEngine(entry.game, header), entry, connections);
    } catch (error) {
      closeOnError(error, group.map(({ socket }) => socket), this.games.services.reportError);
    }
  }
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
