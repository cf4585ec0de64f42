// Where the players of a game with seats wait for each other. Nothing of that is stored: a page that
// waits says again what it waits for, whenever it connects.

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
import { CLOSED, type Listing } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import type { HostedGames } from "./hosted-games.ts";
import { newSession, optionsOf } from "./opening.ts";
import type { Pages } from "./pages.ts";
import { closeFor, Refused, type SeatConnection, send } from "./socket.ts";

/** Quick matches are made this often, so that there are several players to choose among. */
const PAIRING_MS = 1500;
/** The length of each of the lobby's lists. */
const LISTED = 30;

interface Waiter extends SeatConnection {
  entry: GameEntry;
  options: unknown;
  /** The id that their match is to have. All who wait for the same one are seated together. */
  id: string;
  /** For a quick match, which is listed and takes anyone. */
  rating?: number;
  /** For a rematch: who is to sit where, and their own place. */
  again?: { of: string; seats: Seat[]; seat: number };
}

/** An id that follows from `parts`, and does not lead back to an invitation's secret. */
function idFor(...parts: string[]): string {
  const hex = createHash("sha256").update(JSON.stringify(parts)).digest("hex");
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

function keyOf({ player, guest }: Visitor): string {
  return player ? playerKey(player) : guest;
}

export class Lobby implements Disposable {
  #waiting: Waiter[] = [];
  readonly #timer = setInterval(() => this.#update(), PAIRING_MS);

  readonly db: Database;

  constructor(readonly games: HostedGames, readonly pages: Pages) {
    this.db = games.services.db;
  }

  /** Gives an open socket the seat that it asks for, now or once the others have come. */
  async join(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { session, invite, rematch, with: rival } = connection.opening;
    if (session !== undefined) await this.#resume(session, entry, connection);
    else if (rematch !== undefined) await this.#rematch(rematch, entry, connection);
    else if (invite !== undefined) await this.#invite(invite, entry, connection);
    else if (rival === "anyone") await this.#quick(entry, connection);
    else await this.#againstBots(entry, connection);
  }

  listing(): Listing {
    const open = this.#waiting.filter(({ rating }) => rating !== undefined);
    return {
      open: open.slice(0, LISTED).map((
        { entry: { game }, id, opening: { preset }, visitor, rating },
      ) => ({
        game: game.id,
        title: titleOf(game),
        preset,
        join: id,
        who: playingAs(visitor),
        rating: visitor.player && rating,
      })),
      running: this.games.matches().slice(-LISTED).reverse()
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

  /** Unless a new game is asked for, this goes on with the visitor's last. */
  async #againstBots(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry, { visitor, opening } = connection;
    const last = [opening.with, opening.new, opening.from].every((given) => given === undefined) &&
      unfinishedMatches(this.db, ownerOf(visitor), LISTED).find((log) => log.game === game.id);
    if (last) return await this.#resume(last.id, entry, connection);
    const session = newSession(this.db, game, visitor, opening);
    const connections = session.log.seats!.map(({ origin }) =>
      origin === "bot" ? undefined : connection
    );
    this.games.start(session, entry, connections);
  }

  async #invite(secret: string, entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry,
      { preset = "" } = connection.opening,
      id = idFor("invite", game.id, preset, secret);
    await this.#wait({ ...connection, entry, id, options: optionsOf(game, preset || undefined) });
  }

  /** The same players, each one seat further on. */
  async #rematch(of: string, entry: GameEntry, connection: SeatConnection): Promise<void> {
    const own = seatOf(this.db, of, ownerOf(connection.visitor)), last = summaryOf(this.db, of);
    if (own === undefined || last?.game !== entry.game.id || !last.scores) {
      throw new Refused("Only a match that you have finished can be played again.");
    }
    const seats = [last.seats!.at(-1)!, ...last.seats!.slice(0, -1)];
    const again = { of, seats, seat: (own + 1) % seats.length };
    await this.#wait({
      ...connection,
      entry,
      id: idFor("rematch", of),
      options: last.options,
      again,
    });
  }

  async #quick(entry: GameEntry, connection: SeatConnection): Promise<void> {
    const { game } = entry,
      { visitor, opening } = connection,
      options = optionsOf(game, opening.preset);
    const rating = await this.pages.rating(game.id, visitor.player);
    // A page that is reloaded as its match begins must not leave the other player waiting.
    const begun = this.games.matches().find(({ session, hasClock }) =>
      session.game.id === game.id && hasClock &&
      seatOf(this.db, session.id, ownerOf(visitor)) !== undefined
    );
    if (begun) return await this.#resume(begun.session.id, entry, connection);
    const wanted = this.#waiting.find((other) =>
      other.id === opening.join && other.rating !== undefined && other.entry === entry
    );
    const id = wanted?.id ?? crypto.randomUUID();
    await this.#wait({ ...connection, entry, id, options: wanted?.options ?? options, rating });
  }

  async #wait(waiter: Waiter): Promise<void> {
    const { id, entry, socket, visitor } = waiter;
    if (this.games.get(id) || summaryOf(this.db, id)) return await this.#resume(id, entry, waiter);
    if (socket.readyState !== WebSocket.OPEN) return;
    // No one waits twice, and so no one is seated against themselves.
    const earlier = this.#waiting.find((other) => keyOf(other.visitor) === keyOf(visitor));
    if (earlier) {
      earlier.socket.close(CLOSED.elsewhere, "You are waiting in another tab.");
      this.#leave(earlier);
    }
    this.#checkLogins(this.#waiting.filter((other) => other.id === id));
    this.#waiting.push(waiter);
    socket.addEventListener("close", () => this.#leave(waiter));
    this.#count(waiter);
  }

  #leave(waiter: Waiter): void {
    if (!this.#waiting.includes(waiter)) return;
    this.#waiting = this.#waiting.filter((other) => other !== waiter);
    this.#count(waiter);
  }

  /** Starts the match that a waiter came for if all are there, or else says how many are not. */
  #count({ id, entry: { game }, again }: Waiter): void {
    const present = this.#waiting.filter((other) => other.id === id);
    const wanted = again?.seats.filter(({ origin }) => origin !== "bot").length ?? game.seats!;
    const missing = wanted - present.length;
    if (missing === 0) return this.#start(present);
    for (const { socket } of present) send(socket, { missing, alone: present.length === 1 });
    if (again) this.games.get(again.of)?.offerRematch(present.length > 0);
  }

  /** Takes each waiter's present name, and sends away those whose login has ended. */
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
      this.games.services.complain(`the lobby: ${messageOf(error)}`);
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
    const [{ entry, options, again, visitor }] = group;
    const connections =
      again?.seats.map((_, seat) => group.find((one) => one.again!.seat === seat)) ??
        group;
    const seats = connections.map((one, seat) => one ? playingAs(one.visitor) : again!.seats[seat]);
    // Those who wait for a quick match may share an id with others, who were not chosen.
    const id = group[0].rating === undefined ? group[0].id : undefined;
    try {
      const header = { ...playingAs(visitor), id, options, seats };
      this.games.start(new SessionEngine(entry.game, header), entry, connections);
    } catch (error) {
      closeFor(error, group.map(({ socket }) => socket), this.games.services.complain);
    }
  }
}

/** Splits as many of `waiting` as it can into groups of `size`, the nearest in rating first. */
export function nearestGroups<T extends { rating: number }>(waiting: T[], size: number): T[][] {
  const left = waiting.toSorted((a, b) => a.rating - b.rating), groups: T[][] = [];
  while (left.length >= size) {
    const spreads = left.slice(size - 1).map((highest, i) => highest.rating - left[i].rating);
    groups.push(left.splice(spreads.indexOf(Math.min(...spreads)), size));
  }
  return groups;
}
