// The queries of a server: who owns a game, what a spectator has missed, and lists for its pages.

import type { Game } from "../../games/game.ts";
import type { InputRow, Log, Summary } from "../log.ts";
import { type Player, playerKey } from "../names.ts";
import { SECRET } from "./challenges.ts";
import type { Database } from "./database.ts";
import { type Condition, IMPORTED } from "./filter.ts";
import type { Holder } from "./holds.ts";
import { DECIDED, FORFEITED, SEATED, SEATS_JSON, seatsIn } from "./seats.ts";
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
export function saveServed<T extends Served>(holder: Holder, sessions: Iterable<T>): Set<T> {
  const { db } = holder, lost = new Set<T>();
  db.transaction(() => {
    for (const served of sessions) {
      const { game, log, owner } = served;
      if (!holder.save(game, log, owner !== undefined)) lost.add(served);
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
function satInBy(owner: Owner): Condition {
  return typeof owner === "string"
    ? ["owner = ?", owner]
    : ["player_key = ? AND +owner = ''", playerKey(owner)];
}

/** The seat that `owner` has in a match of the server's, if they have one. */
export function seatOf(db: Database, id: string, owner: Owner): number | undefined {
  const [sql, ...values] = satInBy(owner);
  const query = `SELECT seat FROM seats WHERE session = ${KEY} AND ${sql}`;
  return db.get<{ seat: number }>(query, id, ...values)?.seat;
}

/** The matches that `owner` can go on with, latest first. */
export function unfinishedMatches(db: Database, owner: Owner, limit: number): Listed[] {
  const [sql, ...values] = satInBy(owner);
  const seated = `key IN (SELECT session FROM seats WHERE ${sql} AND score IS NULL)`;
  return sessionsWhere(db, [`${seated} AND stopped IS NULL AND steps > 0`, ...values], limit);
}

function ownedBy(owner: Owner): Condition {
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

export function unfinishedOfGuest(db: Database, guest: string, limit: number): Listed[] {
  const [sql, ...values] = ownedBy(guest);
  const unfinished = "ending IS NULL AND stopped IS NULL AND steps > coalesce(parent_step, 0)";
  return sessionsWhere(db, [`${sql} AND ${unfinished}`, ...values], limit);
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

const AMONG = "IN (SELECT value FROM json_each(?))";

/** The finished games that people played last, but for those that are still secret. */
export function latestFinished(db: Database, games: string[], limit: number): Listed[] {
  // A plus sign keeps SQLite from using an index, and so from sorting all of a game's sessions.
  return sessionsWhere(db, [
    `origin = 'live' AND +${DECIDED} AND +parent IS NULL AND +game ${AMONG}
     AND NOT +${SECRET}`,
    JSON.stringify(games),
  ], limit);
}

export function summaryOf(db: Database, id: string): Listed | undefined {
  return sessionsWhere(db, ["id = ?", id])[0];
}

/** Those of the sessions `ids` that are not secret. */
export function watchable(db: Database, ids: string[]): Listed[] {
  return sessionsWhere(db, [`id ${AMONG} AND NOT ${SECRET}`, JSON.stringify(ids)]);
}

/** Whether another session, which drew this one's seed fresh, is still being played. */
export function sharesOpenSeed(db: Database, { id, game, seed }: Summary): boolean {
  const sql = `SELECT 1 FROM sessions
    WHERE game = ? AND seed = ? AND ending IS NULL AND fresh_seed = 1 AND id <> ?
      AND NOT ${FORFEITED}`;
  return db.get(sql, game, seed, id) !== undefined;
}

type Standing = Pick<Summary, "steps" | "ending" | "score" | "stopped">;

/** Where a session stands now, with its inputs after the step `after`. */
export function progressOf(
  db: Database,
  id: string,
  after: number,
): (Standing & Pick<Summary, "seats" | "scores"> & { inputs: InputRow[] }) | undefined {
  const row = db.get<Standing & { inputs: string; seats: string }>(
    `SELECT steps, ending, score, stopped, ${SEATS_JSON} seats, (
       SELECT json_group_array(json_array(step, input, ms)) FROM inputs
       WHERE session = key AND step > ?) inputs
     FROM sessions WHERE id = ?`,
    ...[after, id],
  );
  if (!row) return;
  const { seats, inputs, ...standing } = row;
  return { ...standing, ...seatsIn(seats), inputs: JSON.parse(inputs) };
}
