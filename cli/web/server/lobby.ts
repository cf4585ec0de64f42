// Where the players of a game with seats wait for each other. Nothing of that is stored: a page that
// waits says again what it waits for, whenever it connects.

import { createHash } from "node:crypto";
import { messageOf } from "../../../games/core/errors.ts";
import { type Game, titleOf } from "../../../games/core/game.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import type { Seat } from "../../../replays/session/header.ts";
import { playerKey } from "../../../replays/session/names.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { seatOf } from "../../../replays/store/sessions/owners.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { unfinishedMatches } from "../../../replays/store/sessions/unfinished.ts";
import { complain } from "../../process/output.ts";
import { CLOSED, type Listing } from "../protocol.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import { closeFor, Refused } from "./listen.ts";
import type { SeatConnection } from "./match.ts";
import type { Matches } from "./matches.ts";
import { newSession, optionsOf } from "./opening.ts";
import type { Pages } from "./pages.ts";
import { nearestGroups } from "./pairing.ts";
import { send } from "./send.ts";

/** Quick matches are made this often, so that there are several players to choose among. */
const PAIRING_MS = 1500;
/** The length of each of the lobby's lists. */
const LISTED = 30;

interface Waiter extends SeatConnection {
  game: Game;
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
  readonly #timer = setInterval(() => this.#tend(), PAIRING_MS);

  constructor(readonly db: Database, readonly matches: Matches, readonly pages: Pages) {}

  /** Gives an open socket the seat that it asks for, now or once the others have come. */
  async join(game: Game, connection: SeatConnection): Promise<void> {
    const { session, invite, rematch, with: rival } = connection.opening;
    try {
      if (session !== undefined) await this.#resume(session, game, connection);
      else if (rematch !== undefined) await this.#rematch(rematch, game, connection);
      else if (invite !== undefined) await this.#invite(invite, game, connection);
      else if (rival === "anyone") await this.#quick(game, connection);
      else await this.#againstBots(game, connection);
    } catch (error) {
      closeFor(error, [connection.socket]);
    }
  }

  listing(): Listing {
    const open = this.#waiting.filter(({ rating }) => rating !== undefined);
    return {
      open: open.slice(0, LISTED).map(({ game, id, opening: { preset }, visitor, rating }) => ({
        ...{ game: game.id, title: titleOf(game), preset, join: id, who: playingAs(visitor) },
        rating: visitor.player && rating,
      })),
      running: this.matches.running().slice(-LISTED).reverse()
        .map(({ session: { id, game, log } }) => ({ id, title: titleOf(game), seats: log.seats! })),
    };
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  async #resume(id: string, game: Game, connection: SeatConnection): Promise<void> {
    if (!await this.matches.resume(id, game, connection)) send(connection.socket, { taken: id });
  }

  /** Unless a new game is asked for, this goes on with the visitor's last. */
  async #againstBots(game: Game, connection: SeatConnection): Promise<void> {
    const { visitor, opening } = connection;
    const last = [opening.with, opening.new, opening.from].every((given) => given === undefined) &&
      unfinishedMatches(this.db, ownerOf(visitor), LISTED).find((log) => log.game === game.id);
    if (last) return await this.#resume(last.id, game, connection);
    const session = newSession(this.db, game, visitor, opening);
    const connections = session.log.seats!.map(({ origin }) =>
      origin === "bot" ? undefined : connection
    );
    this.matches.start(session, connections);
  }

  async #invite(secret: string, game: Game, connection: SeatConnection): Promise<void> {
    const { preset = "" } = connection.opening, id = idFor("invite", game.id, preset, secret);
    await this.#wait({ ...connection, game, id, options: optionsOf(game, preset || undefined) });
  }

  /** The same players, each one seat further on. */
  async #rematch(of: string, game: Game, connection: SeatConnection): Promise<void> {
    const own = seatOf(this.db, of, ownerOf(connection.visitor)), last = summaryOf(this.db, of);
    if (own === undefined || last?.game !== game.id || !last.scores) {
      throw new Refused("Only a match that you have finished can be played again.");
    }
    const seats = [last.seats!.at(-1)!, ...last.seats!.slice(0, -1)];
    const again = { of, seats, seat: (own + 1) % seats.length };
    await this.#wait({
      ...connection,
      game,
      id: idFor("rematch", of),
      options: last.options,
      again,
    });
  }

  async #quick(game: Game, connection: SeatConnection): Promise<void> {
    const { visitor, opening } = connection, options = optionsOf(game, opening.preset);
    const rating = await this.pages.rating(game.id, visitor.player);
    // A page that is reloaded as its match begins must not leave the other player waiting.
    const begun = this.matches.running().find(({ session, turnMs }) =>
      session.game.id === game.id && turnMs !== undefined &&
      seatOf(this.db, session.id, ownerOf(visitor)) !== undefined
    );
    if (begun) return await this.#resume(begun.session.id, game, connection);
    const wanted = this.#waiting.find((other) =>
      other.id === opening.join && other.rating !== undefined && other.game === game
    );
    const id = wanted?.id ?? crypto.randomUUID();
    await this.#wait({ ...connection, game, id, options: wanted?.options ?? options, rating });
  }

  async #wait(waiter: Waiter): Promise<void> {
    const { id, game, socket, visitor } = waiter;
    if (this.matches.get(id) || summaryOf(this.db, id)) return await this.#resume(id, game, waiter);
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
  #count({ id, game, again }: Waiter): void {
    const present = this.#waiting.filter((other) => other.id === id);
    const wanted = again?.seats.filter(({ origin }) => origin !== "bot").length ?? game.seats!;
    const missing = wanted - present.length;
    if (missing === 0) return this.#start(present);
    for (const { socket } of present) send(socket, { missing, alone: present.length === 1 });
    if (again) this.matches.get(again.of)?.offerRematch(present.length > 0);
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

  #tend(): void {
    try {
      for (const match of this.matches.running()) match.refresh();
      this.#checkLogins(this.#waiting);
      this.#pair();
    } catch (error) {
      complain(`the lobby: ${messageOf(error)}`);
    }
  }

  #pair(): void {
    const quick = this.#waiting.filter((waiter): waiter is Waiter & { rating: number } =>
      waiter.rating !== undefined
    );
    const pools = Map.groupBy(quick, ({ game, options }) => JSON.stringify([game.id, options]));
    for (const pool of pools.values()) {
      for (const group of nearestGroups(pool, pool[0].game.seats!)) this.#start(group);
    }
  }

  #start(group: Waiter[]): void {
    this.#waiting = this.#waiting.filter((waiter) => !group.includes(waiter));
    const [{ game, options, again, visitor }] = group;
    const connections =
      again?.seats.map((_, seat) => group.find((one) => one.again!.seat === seat)) ??
        group;
    const seats = connections.map((one, seat) => one ? playingAs(one.visitor) : again!.seats[seat]);
    // Those who wait for a quick match may share an id with others, who were not chosen.
    const id = group[0].rating === undefined ? group[0].id : undefined;
    try {
      this.matches.start(
        new SessionEngine(game, { ...playingAs(visitor), id, options, seats }),
        connections,
      );
    } catch (error) {
      closeFor(error, group.map(({ socket }) => socket));
    }
  }
}
