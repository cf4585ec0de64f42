// The sessions that can be offered for watching without spoiling a game.

import { type Player, playerKey } from "../names.ts";
import { SECRET } from "./challenges.ts";
import type { Database } from "./database.ts";
import { DECIDED } from "./seats.ts";
import { type Listed, sessionsWhere } from "./sessions.ts";

/** The latest finished sessions, but for other players' rounds of an open challenge. */
export function watchable(db: Database, viewer: Player | undefined, limit: number): Listed[] {
  const own = viewer ? playerKey(viewer) : null;
  return sessionsWhere(db, [`${DECIDED} AND (NOT ${SECRET} OR player_key = ?)`, own], limit);
}
