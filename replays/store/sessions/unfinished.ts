// Finds the unfinished sessions that a player can continue without branching.

import { canContinue, isDecided, STEP_CAP, type Summary } from "../../session/log.ts";
import { foldName, type Player, playerKey } from "../../session/names.ts";
import { challengeOf, OPEN } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter, IMPORTED } from "./filter.ts";
import { isOwner, ownedBy, type Owner, seatOf, seatOwnedBy } from "./owners.ts";
import { FROM_LOBBY, keyOf, SEATED } from "./seat-rows.ts";
import { sessionsWhere, type StoredSummary } from "./sessions.ts";
import { GIVEN_UP } from "./status.ts";

/** `canContinue` of session/log.ts, as a condition on a row of `sessions`. */
export const CAN_CONTINUE = `(ending IS NULL AND coalesce(stopped = '${STEP_CAP}', 1))`;

/**
 * A condition for the sessions that are offered for continuing: not imported, with at least one
 * input of their own, and not part of a closed challenge.
 */
const WORTH_CONTINUING = `${CAN_CONTINUE} AND NOT ${IMPORTED}
  AND EXISTS (SELECT 1 FROM inputs WHERE session = key AND step > coalesce(parent_step, 0))
  AND (unranked IS NOT 'challenge' OR EXISTS (
    SELECT 1 FROM attempts JOIN challenges c ON c.key = challenge
    WHERE session = sessions.key AND ${OPEN}))`;

/** Returns why a session cannot be continued, worded to follow "that game", or else undefined. */
export function whyNotContinuable(db: Database, session: Summary): string | undefined {
  if (session.stopped === GIVEN_UP) return "was given up";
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
  { origin = "live", ...filter }: Pick<Filter, "game" | "seated" | "origin"> = {},
): StoredSummary[] {
  const isGuest = typeof player === "string";
  const [sql, ...values] = conditionOf(db, { ...filter, player, origin });
  const guestCondition = isGuest
    ? `AND (city IS NULL OR ${SEATED}) AND key NOT IN (SELECT session FROM owners)`
    : "";
  return sessionsWhere(db, [
    `${sql} AND ${WORTH_CONTINUING} AND NOT ${FROM_LOBBY} ${guestCondition}`,
    ...values,
  ]).filter((session) => !isGuest || seatPlayedBy(session, player) !== undefined);
}

/**
 * Returns the first seat of a registered player, or of the terminal guest with that name. A
 * single-player session has only seat 0.
 */
export function seatPlayedBy(session: Summary, player: Player | string): number | undefined {
  const index = (session.seats ?? [session]).findIndex((seat) =>
    typeof player === "string"
      ? seat.origin !== "bot" && seat.city === null && foldName(seat.player) === foldName(player)
      : keyOf(seat) === playerKey(player)
  );
  return index < 0 ? undefined : index;
}

/** Returns the seat in which a server's visitor may give up a session, if there is one. */
export function seatToGiveUp(
  db: Database,
  session: StoredSummary,
  owner: Owner,
): number | undefined {
  if (!session.seats) return isOwner(db, session.id, owner) ? 0 : undefined;
  // The seats of a match that was begun at a terminal have no owners, but may be an account's.
  return seatOf(db, session.id, owner) ??
    (typeof owner === "string" || session.imported ? undefined : seatPlayedBy(session, owner));
}

/**
 * Returns the matches that `owner` can continue on the server, even unplayed ones, latest first.
 */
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
