import { InputError } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { checkSummary } from "../formats/recording.ts";
import { type Header, type Log, rowsOf } from "../log.ts";
import { requireVerified } from "../verify.ts";
import type { Database } from "./database.ts";
import { loadSession, saveSession } from "./sessions.ts";

/** Adds a session from elsewhere, after running it again. Throws if it is false or conflicts. */
export function importSession(db: Database, game: Game, log: Log): "added" | "extended" | "known" {
  checkSummary(log);
  requireVerified(game, log);
  const stored = loadSession(db, log.id);
  if (stored) {
    const field = conflict(stored, log);
    if (field) {
      throw new InputError(`it conflicts with the stored session ${log.id} in its ${field}`);
    }
    const news = stored.steps < log.steps ||
      (stored.steps === log.steps && stored.stopped === null && log.stopped !== null);
    if (!news) return "known";
  }
  saveSession(db, game, log);
  return stored ? "extended" : "added";
}

const FIXED: (keyof Header)[] = [
  ...["game", "rules", "options", "seed", "freshSeed", "epochMs", "startedMs"] as const,
  ...["origin", "player", "city", "parent", "parentStep"] as const,
];

/** What keeps one of two sessions with the same id from being the start of the other. */
function conflict(a: Log, b: Log): string | undefined {
  const field = FIXED.find((name) =>
    JSON.stringify(a[name]) !== JSON.stringify(b[name]) &&
    // Two machines whose batches overlap play the same game, under the same id, at different times.
    !(name === "startedMs" && a.origin === "bot")
  );
  const shared = (log: Log): string =>
    JSON.stringify(rowsOf(log.inputs, 1, Math.min(a.steps, b.steps)).map((row) => row.slice(0, 2)));
  return field ?? (shared(a) === shared(b) ? undefined : "inputs");
}
