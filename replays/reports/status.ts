// Where a session without a result stands, in words, for any front end.

import type { Summary } from "../session/log.ts";
import type { Database } from "../store/db/database.ts";
import { statusOf } from "../store/sessions/status.ts";
import { formatCount } from "./numbers.ts";

/** Returns words such as "Left after 3 steps", or undefined if the session is decided. */
export function progressText(db: Database, session: Summary): string | undefined {
  const steps = formatCount(session.steps, "step");
  return {
    finished: undefined,
    playing: `Being played, ${steps} so far`,
    left: `Left after ${steps}`,
    given_up: `Given up after ${steps}`,
    crashed: `The game crashed after ${steps}`,
    stopped: `Stopped after ${steps}`,
  }[statusOf(db, session)];
}
