// The games that a player can go on with, as the same session.

import { type Game, underRules } from "../../games/game.ts";
import { Cursor } from "../cursor.ts";
import type { Header } from "../header.ts";
import type { Log } from "../log.ts";
import { fold, type Player } from "../names.ts";
import { STEP_CAP } from "../play/loop.ts";
import { Session } from "../session.ts";
import { requireVerified } from "../verify.ts";
import { OPEN } from "./challenges.ts";
import type { Database } from "./database.ts";
import { conditionOf, type Filter, IMPORTED } from "./filter.ts";
import { FROM_LOBBY, SEATED } from "./seats.ts";
import { type Listed, sessionsWhere } from "./sessions.ts";

/** Begun here and answered at least once. An attempt can go on only while its challenge is open. */
const WORTH_CONTINUING = `ending IS NULL AND coalesce(stopped = '${STEP_CAP}', 1)
  AND NOT ${IMPORTED}
  AND EXISTS (SELECT 1 FROM inputs WHERE session = key AND step > coalesce(parent_step, 0))
  AND (unranked IS NOT 'challenge' OR key IN (
    SELECT session FROM attempts JOIN challenges c ON c.key = challenge WHERE ${OPEN}))`;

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

/** A stored session at its last step, under its own rules. Throws unless it verifies. */
export function reopened(latest: Game, log: Log): Session {
  const game = underRules(latest, log.rules);
  requireVerified(game, log);
  return new Cursor(game, log, new Session(game, log)).seek(Infinity).session;
}
