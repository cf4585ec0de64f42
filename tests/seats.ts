import definition from "../docs/examples/connect-four.ts";
import { completeGame } from "../games/core/definition.ts";
import { SessionEngine } from "../replays/session/engine.ts";
import type { Header, Seat } from "../replays/session/header.ts";
import { Database } from "../replays/store/db/database.ts";
import { saveSession } from "../replays/store/sessions/sessions.ts";
import { ROOT } from "./sandbox.ts";

export const connectFour = completeGame(definition);
export const CONNECT_FOUR = `${ROOT}docs/examples/connect-four.ts`;

/** The columns of a whole game of Connect Four, for each result. */
export const FIRST_WINS = "1212121", SECOND_WINS = "12121232";
export const DRAWN = "121212343434565656212121434343656565777777";

export const person = (player: string, city: string | null = "Oslo"): Seat => (
  { origin: "live", player, city }
);
export const BOT: Seat = { origin: "bot", player: "random", city: null };

/** A game of Connect Four, which is ranked if its seats allow it. A later seed begins later. */
export function match(seed: number, seats: Seat[], columns: string, given: Partial<Header> = {}) {
  const id = `${String(seed).padStart(8, "0")}-match`, startedMs = seed * 1000;
  const header = { ...seats[0], seats, id, seed, freshSeed: true, startedMs, ...given };
  const session = new SessionEngine(connectFour, header);
  for (const column of columns) session.answer(column);
  return session;
}

/** As `match`, and then the seat whose turn it is forfeits. */
export function forfeited(...given: Parameters<typeof match>) {
  const session = match(...given);
  session.forfeit("clock");
  return session;
}

/** An open database with these games of Connect Four. */
export function holding(sessions: SessionEngine[], path = ":memory:") {
  const db = new Database(path, "write");
  for (const { log } of sessions) saveSession(db, connectFour, log);
  return db;
}
