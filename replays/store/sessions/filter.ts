// Filters for lists, boards and statistics, and their conversion to SQL conditions on `sessions`.

import type { SQLInputValue } from "node:sqlite";
import { matchesPlayer, type Player, playerKey } from "../../session/names.ts";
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
  /** Sessions begun at this time or later. */
  sinceMs?: number;
  /** Sessions begun before this time. */
  untilMs?: number;
  rules?: number;
  /** False excludes sessions that an import created or extended. */
  imported?: boolean;
  /** Only the attempts at these challenges. */
  challenges?: readonly { slug: string }[];
}

export const IMPORTED = "key IN (SELECT session FROM imported_sessions)";

export function conditionOf(db: Database, filter: Filter): Condition {
  const { game, seated, player, sinceMs, untilMs, rules, imported, challenges } = filter;
  const parts: Condition[] = [["1"]];
  if (game !== undefined) parts.push(["game = ?", game]);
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
  if (challenges) {
    parts.push([
      `key IN (SELECT session FROM attempts JOIN challenges c ON c.key = challenge
         WHERE slug IN (SELECT value FROM json_each(?)))`,
      JSON.stringify(challenges.map(({ slug }) => slug)),
    ]);
  }
  return [parts.map(([sql]) => sql).join(" AND "), ...parts.flatMap(([, ...values]) => values)];
}

/** Extends a player condition to every seat. `seats` has the same player columns as `sessions`. */
function inAnySeat([sql, ...values]: Condition): Condition {
  return [`(${sql} OR key IN (SELECT session FROM seats WHERE ${sql}))`, ...values, ...values];
}

/**
 * Returns a condition that matches the players called `text`. SQLite cannot normalise names as
 * `foldName` does, so the matching spellings are found in JavaScript first.
 */
function nameCondition(db: Database, text: string): Condition {
  const spellings = db.all<{ name: string; city: string | null }>(
    "SELECT player name, city FROM sessions UNION SELECT player, city FROM seats",
  ).filter((player) => matchesPlayer(player, text));
  return [
    "(player, coalesce(city, '')) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))",
    JSON.stringify(spellings.map(({ name, city }) => [name, city ?? ""])),
  ];
}
