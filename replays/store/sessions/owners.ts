// Which visitor of a server owns each game or seat.

import type { Game } from "../../../games/core/game.ts";
import type { Log } from "../../session/log.ts";
import { type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { type Condition, IMPORTED } from "./filter.ts";
import type { SessionLock } from "./locks.ts";
import { SEATED } from "./seat-rows.ts";
import { type Listed, sessionsWhere } from "./sessions.ts";

const KEY = "(SELECT key FROM sessions WHERE id = ?)";

/** Whose a game on the server is: a registered player's, or that of the guest with this key. */
export type Owner = Player | string;

/** A session that is played through the server. */
export interface Served {
  game: Game;
  log: Log;
  /** Set until it has first been stored. A match has one for each seat that no bot fills. */
  owner?: Owner | (Owner | undefined)[];
}

/** Stores them all in one commit. Returns those that were deleted or taken meanwhile. */
export function saveServed<T extends Served>(lock: SessionLock, sessions: Iterable<T>): Set<T> {
  const { db } = lock, lost = new Set<T>();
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
  // A registered player's game is not their browser's, so its row has no guest's key.
  const guestOf = (owner: Owner): string => typeof owner === "string" ? owner : "";
  if (!Array.isArray(owner)) {
    db.run("INSERT INTO owners SELECT key, ? FROM sessions WHERE id = ?", guestOf(owner), id);
    return;
  }
  const sql = `UPDATE seats SET owner = ? WHERE seat = ? AND session = ${KEY}`;
  owner.forEach((sitter, seat) => sitter && db.run(sql, guestOf(sitter), seat, id));
}

/** A condition on `seats`. A match that was begun in a terminal has no owners. */
export function seatOwnedBy(owner: Owner): Condition {
  return typeof owner === "string"
    ? ["owner = ?", owner]
    : ["player_key = ? AND +owner = ''", playerKey(owner)];
}

/** The seat that `owner` has in a match of the server's, if they have one. */
export function seatOf(db: Database, id: string, owner: Owner): number | undefined {
  const [sql, ...values] = seatOwnedBy(owner);
  const query = `SELECT seat FROM seats WHERE session = ${KEY} AND ${sql}`;
  return db.get<{ seat: number }>(query, id, ...values)?.seat;
}

/** A condition on `sessions`, for games without seats. */
export function ownedBy(owner: Owner): Condition {
  return typeof owner === "string"
    ? ["key IN (SELECT session FROM owners WHERE owner = ?)", owner]
    : [
      `player_key = ? AND origin = 'live' AND NOT ${IMPORTED} AND NOT ${SEATED}`,
      playerKey(owner),
    ];
}

export function isOwner(db: Database, id: string, owner: Owner): boolean {
  const [sql, ...values] = ownedBy(owner);
  return db.get(`SELECT 1 FROM sessions WHERE id = ? AND ${sql}`, id, ...values) !== undefined;
}

/** The last game that `owner` began outside a challenge, with those `options` if they are given. */
export function latestOwned(
  db: Database,
  owner: Owner,
  game: string,
  options?: unknown,
): Listed | undefined {
  const [sql, ...values] = ownedBy(owner);
  return sessionsWhere(db, [
    `${sql} AND +game = ? AND coalesce(options = ?, 1) AND +parent IS NULL
     AND unranked IS NOT 'challenge'`,
    ...[...values, game, options === undefined ? null : JSON.stringify(options)],
  ], 1)[0];
}

/** Deletes the games that were opened before `ms` and never got an answer. */
export function dropUnplayed(db: Database, ms: number): void {
  db.run(
    `DELETE FROM sessions WHERE steps = 0 AND started_ms < ? AND key IN (
       SELECT session FROM owners
       UNION SELECT session FROM seats WHERE owner IS NOT NULL AND score IS NULL)`,
    ms,
  );
}
