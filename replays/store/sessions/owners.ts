// Records which of a server's visitors owns each session or seat.

import type { Game } from "../../../games/core/game.ts";
import type { Log } from "../../session/log.ts";
import { type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { type Condition, IMPORTED } from "./filter.ts";
import type { SessionLock } from "./locks.ts";
import { SEATED } from "./seat-rows.ts";
import { sessionsWhere, type StoredSummary } from "./sessions.ts";

const KEY = "(SELECT key FROM sessions WHERE id = ?)";

/**
 * The owner of a session on the server: a registered player, or a guest's key. A player's `guest`
 * is the key of the browser that they are using, so that logging in loses nobody their seat.
 */
export type Owner = (Player & { guest?: string }) | string;

/** A session that is played through the server. */
export interface Served {
  game: Game;
  log: Log;
  /**
   * Set only until the session is first stored. A match has one owner per seat, except for bots.
   */
  owner?: Owner | (Owner | undefined)[];
}

/** Saves the sessions in one commit. Returns those that were deleted or whose lock was lost. */
export function saveServed<T extends Served>(lock: SessionLock, sessions: Iterable<T>): Set<T> {
  const { db } = lock;
  const lost = new Set<T>();
  db.transaction(() => {
    for (const served of sessions) {
      const { game, log, owner } = served;
      if (!lock.save(game, log, owner !== undefined)) lost.add(served);
      else if (owner !== undefined) saveOwner(db, log.id, owner);
    }
  });
  return lost;
}

function saveOwner(db: Database, id: string, owner: NonNullable<Served["owner"]>): void {
  // A registered player's session belongs to the account, not the browser, so its guest key is "".
  const guestKey = (owner: Owner): string => typeof owner === "string" ? owner : "";
  if (!Array.isArray(owner)) {
    db.run("INSERT INTO owners SELECT key, ? FROM sessions WHERE id = ?", guestKey(owner), id);
    return;
  }
  const sql = `UPDATE seats SET owner = ? WHERE seat = ? AND session = ${KEY}`;
  owner.forEach((seatOwner, seat) => seatOwner && db.run(sql, guestKey(seatOwner), seat, id));
}

/** Returns a condition on `seats`. The seats of a match started in a terminal have no owners. */
export function seatOwnedBy(owner: Owner): Condition {
  return typeof owner === "string"
    ? ["owner = ?", owner]
    : ["(player_key = ? AND +owner = '' OR owner = ?)", playerKey(owner), owner.guest ?? null];
}

/** Returns the seat of `owner` in a match on the server, or undefined if they have none. */
export function seatOf(db: Database, id: string, owner: Owner): number | undefined {
  const [sql, ...values] = seatOwnedBy(owner);
  // A guest who logs in to their opponent's account stays in the guest's seat.
  const query = `SELECT seat FROM seats WHERE session = ${KEY} AND ${sql} ORDER BY owner DESC`;
  return db.get<{ seat: number }>(query, id, ...values)?.seat;
}

/** Returns a condition on `sessions` that selects the single-player sessions of `owner`. */
export function ownedBy(owner: Owner): Condition {
  return typeof owner === "string"
    ? ["key IN (SELECT session FROM owners WHERE owner = ?)", owner]
    : [
      `player_key = ? AND origin = 'live' AND NOT ${IMPORTED} AND NOT ${SEATED}`,
      playerKey(owner),
    ];
}

/** Whether a single-player session is that of `owner`, or of their browser as a guest. */
export function isOwner(db: Database, id: string, owner: Owner): boolean {
  if (typeof owner !== "string" && owner.guest && isOwner(db, id, owner.guest)) return true;
  const [sql, ...values] = ownedBy(owner);
  return db.get(`SELECT 1 FROM sessions WHERE id = ? AND ${sql}`, id, ...values) !== undefined;
}

/** Whether the guest with this key has any session or seat. */
export function ownsAnything(db: Database, guest: string): boolean {
  const sql =
    "SELECT 1 FROM owners WHERE owner = ?1 UNION ALL SELECT 1 FROM seats WHERE owner = ?1";
  return db.get(sql, guest) !== undefined;
}

/**
 * Returns the latest session of `game` that `owner` started, excluding branches and attempts at
 * challenges. If `options` is given, the session's options must match.
 */
export function latestOwned(
  db: Database,
  owner: Owner,
  game: string,
  options?: unknown,
): StoredSummary | undefined {
  const [sql, ...values] = ownedBy(owner);
  return sessionsWhere(db, [
    `+game = ? AND ${sql} AND coalesce(options = ?, 1) AND +parent IS NULL
     AND unranked IS NOT 'challenge'`,
    game,
    ...values,
    options === undefined ? null : JSON.stringify(options),
  ], 1)[0];
}
