// Filters for lists, boards and statistics, and their conversion to SQL conditions on `sessions`.

import type { SQLInputValue } from "node:sqlite";
import type { Header } from "../../session/header.ts";
import { foldName, matchesPlayer, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { SEATED } from "./seat-rows.ts";

/** SQL, and a value for each `?` in it. */
export type Condition = [sql: string, ...values: SQLInputValue[]];

export interface Filter {
  game?: string;
  /**
   * True selects only sessions with seats, and false only those without. This is needed because a
   * user's single-player game can share its id with a built-in game that has seats.
   */
  seated?: boolean;
  /** A registered player, or text that names anyone as `NAME` or `NAME, CITY`, in any seat. */
  player?: Player | string;
  /** What began the session. The other seats of a match may have other origins. */
  origin?: Header["origin"];
  /** Sessions begun at this time or later. */
  sinceMs?: number;
  /** Sessions begun before this time. */
  untilMs?: number;
  rules?: number;
  /** False excludes sessions that an import created or extended. */
  imported?: boolean;
  /** Only the attempts at these challenges, and the games that count in these contests. */
  challenges?: readonly { slug: string; bots?: boolean }[];
}

/** Whether a filter may leave any session out. */
export function isFiltered({ imported, ...others }: Filter): boolean {
  return imported === false || Object.values(others).some((value) => value !== undefined);
}

export const IMPORTED = "key IN (SELECT session FROM imported_sessions)";

export function conditionOf(db: Database, filter: Filter): Condition {
  const { game, seated, player, origin, sinceMs, untilMs, rules, imported, challenges } = filter;
  const parts: Condition[] = [["1"]];
  if (game !== undefined) parts.push(["game = ?", game]);
  if (origin !== undefined) parts.push(["origin = ?", origin]);
  if (sinceMs !== undefined) parts.push(["started_ms >= ?", sinceMs]);
  if (untilMs !== undefined) parts.push(["started_ms < ?", untilMs]);
  if (rules !== undefined) parts.push(["rules = ?", rules]);
  if (imported === false) parts.push([`NOT ${IMPORTED}`]);
  if (seated !== undefined) parts.push([seated ? SEATED : `NOT ${SEATED}`]);
  if (player !== undefined) {
    const own: Condition = typeof player === "string"
      ? nameCondition(db, player)
      : ["player_key = ?", playerKey(player)];
    parts.push(seated === false ? own : inAnySeat(own));
  }
  if (challenges) parts.push(inChallenges(challenges));
  return [parts.map(([sql]) => sql).join(" AND "), ...parts.flatMap(([, ...values]) => values)];
}

function inChallenges(challenges: NonNullable<Filter["challenges"]>): Condition {
  const slugs = JSON.stringify(challenges.map(({ slug }) => slug));
  const isChosen = `challenge IN (SELECT key FROM challenges WHERE slug ${IN_JSON_LIST})`;
  const attempts = `key IN (SELECT session FROM attempts WHERE ${isChosen})`;
  if (!challenges.some(({ bots }) => bots)) return [attempts, slugs];
  // A contest has too many games to list first, so each session is looked up in turn.
  const games = `(SELECT entry FROM entry_games WHERE session = key)
    IN (SELECT key FROM entries WHERE ${isChosen})`;
  return [`(${games} OR ${attempts})`, slugs, slugs];
}

/** Extends a player condition to every seat. `seats` has the same player columns as `sessions`. */
function inAnySeat([sql, ...values]: Condition): Condition {
  return [`(${sql} OR key IN (SELECT session FROM seats WHERE ${sql}))`, ...values, ...values];
}

const IN_JSON_LIST = "IN (SELECT value FROM json_each(?))";

/**
 * Returns a condition that matches the players called `typed`. SQLite cannot normalise names as
 * `foldName` does, so the matching keys and spellings are found in JavaScript first.
 */
function nameCondition(db: Database, typed: string): Condition {
  // A key is folded already, so everything is folded before it is compared.
  const text = foldName(typed);
  // A name may hold a comma, so only the text before the first one is sure to begin the key. The
  // key goes on with a tab, a space or a comma, which all sort before a hyphen.
  const start = text.split(",")[0].trim();
  const keys = playerKeysBetween(db, start, `${start}-`).filter((key) => {
    const [name, city] = key.split("\t");
    return matchesPlayer({ name, city }, text);
  });
  const names = unregisteredNames(db)
    .filter((name) => matchesPlayer({ name: foldName(name), city: null }, text));
  return [
    `(player_key ${IN_JSON_LIST} OR player_key IS NULL AND player ${IN_JSON_LIST})`,
    JSON.stringify(keys),
    JSON.stringify(names),
  ];
}

/** Both have the player columns. */
const PLAYER_TABLES = ["sessions", "seats"];

function playerKeysBetween(db: Database, from: string, before: string): string[] {
  return PLAYER_TABLES.flatMap((table) =>
    db.all<{ key: string }>(
      `SELECT DISTINCT player_key key FROM ${table} WHERE player_key >= ? AND player_key < ?`,
      from,
      before,
    ).map(({ key }) => key)
  );
}

/** `DISTINCT` would read every game of every bot, so this steps from each name to the next. */
function unregisteredNames(db: Database): string[] {
  return PLAYER_TABLES.flatMap((table) => {
    const first = `SELECT min(player) FROM ${table} WHERE player_key IS NULL`;
    return db.all<{ name: string }>(
      `WITH RECURSIVE names (name) AS (
         ${first} UNION ALL SELECT (${first} AND player > name) FROM names WHERE name IS NOT NULL)
       SELECT name FROM names WHERE name IS NOT NULL`,
    ).map(({ name }) => name);
  });
}
