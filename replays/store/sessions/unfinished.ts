// The games that a player can go on with, as the same session.

import type { Header } from "../../session/header.ts";
import { canContinue, isDecided, STEP_CAP, type Summary } from "../../session/log.ts";
import { fold, type Player } from "../../session/names.ts";
import { challengeOf, OPEN } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter, IMPORTED } from "./filter.ts";
import { ownedBy, type Owner, seatOwnedBy } from "./owners.ts";
import { FROM_LOBBY, SEATED } from "./seat-rows.ts";
import { type Listed, sessionsWhere } from "./sessions.ts";

/** `canContinue` of session/log.ts, as a condition on a row of `sessions`. */
export const CAN_CONTINUE = `(ending IS NULL AND coalesce(stopped = '${STEP_CAP}', 1))`;

/** The games that are offered for continuing: begun here, and answered at least once. */
const WORTH_CONTINUING = `${CAN_CONTINUE} AND NOT ${IMPORTED}
  AND EXISTS (SELECT 1 FROM inputs WHERE session = key AND step > coalesce(parent_step, 0))
  AND (unranked IS NOT 'challenge' OR key IN (
    SELECT session FROM attempts JOIN challenges c ON c.key = challenge WHERE ${OPEN}))`;

/** Why a stored session cannot be continued, as words to follow "that game". Nothing if it can. */
export function whyNotContinuable(db: Database, session: Summary): string | undefined {
  if (!canContinue(session)) {
    return isDecided(session) ? "is over" : "was stopped, and cannot go on";
  }
  if (challengeOf(db, session.id)?.open === false) return "is part of a challenge that has closed";
}

/**
 * The unfinished games of a registered player, or of the guest of that name at a terminal, latest
 * first. Some may be held. A lobby's match goes on only there, so it is left out.
 */
export function unfinishedOf(
  db: Database,
  player: Player | string,
  { origin = "live", ...filter }: Pick<Filter, "game" | "seated"> & {
    origin?: Header["origin"];
  } = {},
): Listed[] {
  const isGuest = typeof player === "string";
  const [sql, ...values] = conditionOf(db, { ...filter, player: isGuest ? undefined : player });
  const guests = isGuest
    ? `AND (city IS NULL OR ${SEATED}) AND key NOT IN (SELECT session FROM owners)`
    : "";
  return sessionsWhere(db, [
    `${sql} AND origin = ? AND ${WORTH_CONTINUING} AND NOT ${FROM_LOBBY} ${guests}`,
    ...[...values, origin],
  ]).filter((session) =>
    !isGuest ||
    (session.seats ?? [session]).some((seat) =>
      seat.origin !== "bot" && seat.city === null && fold(seat.player) === fold(player)
    )
  );
}

/** The matches that `owner` can go on with on the server, latest first. */
export function unfinishedMatches(db: Database, owner: Owner, limit: number): Listed[] {
  const [sql, ...values] = seatOwnedBy(owner);
  const seated = `key IN (SELECT session FROM seats WHERE ${sql})`;
  return sessionsWhere(db, [`${seated} AND ${WORTH_CONTINUING}`, ...values], limit);
}

/** The games for one that a server's guest can go on with, latest first. */
export function unfinishedOfGuest(db: Database, guest: string, limit: number): Listed[] {
  const [sql, ...values] = ownedBy(guest);
  return sessionsWhere(db, [`${sql} AND ${WORTH_CONTINUING}`, ...values], limit);
}
