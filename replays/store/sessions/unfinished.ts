// Finds the unfinished sessions that a player can continue without branching.

import type { Header } from "../../session/header.ts";
import { canContinue, isDecided, STEP_CAP, type Summary } from "../../session/log.ts";
import { foldName, type Player } from "../../session/names.ts";
import { challengeOf, OPEN } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter, IMPORTED } from "./filter.ts";
import { ownedBy, type Owner, seatOwnedBy } from "./owners.ts";
import { FROM_LOBBY, SEATED } from "./seat-rows.ts";
import { sessionsWhere, type StoredSummary } from "./sessions.ts";

/** `canContinue` of session/log.ts, as a condition on a row of `sessions`. */
export const CAN_CONTINUE = `(ending IS NULL AND coalesce(stopped = '${STEP_CAP}', 1))`;

/**
 * A condition for the sessions that are offered for continuing: not imported, with at least one
 * input of their own, and not part of a closed challenge.
 */
const WORTH_CONTINUING = `${CAN_CONTINUE} AND NOT ${IMPORTED}
  AND EXISTS (SELECT 1 FROM inputs WHERE session = key AND step > coalesce(parent_step, 0))
  AND (unranked IS NOT 'challenge' OR key IN (
    SELECT session FROM attempts JOIN challenges c ON c.key = challenge WHERE ${OPEN}))`;

/** Returns why a session cannot be continued, worded to follow "that game", or else undefined. */
export function whyNotContinuable(db: Database, session: Summary): string | undefined {
  if (!canContinue(session)) {
    return isDecided(session) ? "is over" : "was stopped, and cannot go on";
  }
  if (challengeOf(db, session.id)?.open === false) return "is part of a challenge that has closed";
}

/**
 * Returns the unfinished sessions of a registered player, or of the terminal guest with that name,
 * latest first. Some may be locked. Lobby matches are excluded, since they continue only on the
 * server.
 */
export function unfinishedOf(
  db: Database,
  player: Player | string,
  { origin = "live", ...filter }: Pick<Filter, "game" | "seated"> & {
    origin?: Header["origin"];
  } = {},
): StoredSummary[] {
  const isGuest = typeof player === "string";
  const [sql, ...values] = conditionOf(db, { ...filter, player: isGuest ? undefined : player });
  const guestCondition = isGuest
    ? `AND (city IS NULL OR ${SEATED}) AND key NOT IN (SELECT session FROM owners)`
    : "";
  return sessionsWhere(db, [
    `${sql} AND origin = ? AND ${WORTH_CONTINUING} AND NOT ${FROM_LOBBY} ${guestCondition}`,
    ...values,
    origin,
  ]).filter((session) =>
    !isGuest ||
    (session.seats ?? [session]).some((seat) =>
      seat.origin !== "bot" && seat.city === null && foldName(seat.player) === foldName(player)
    )
  );
}

/** Returns the matches that `owner` can continue on the server, even unplayed ones, latest first. */
export function unfinishedMatches(db: Database, owner: Owner, limit: number): StoredSummary[] {
  const [sql, ...values] = seatOwnedBy(owner);
  const seated = `key IN (SELECT session FROM seats WHERE ${sql})`;
  return sessionsWhere(db, [`${seated} AND ${CAN_CONTINUE}`, ...values], limit);
}

/** Returns the single-player sessions that a server's guest can continue, latest first. */
export function unfinishedOfGuest(db: Database, guest: string, limit: number): StoredSummary[] {
  const [sql, ...values] = ownedBy(guest);
  return sessionsWhere(db, [`${sql} AND ${WORTH_CONTINUING}`, ...values], limit);
}
