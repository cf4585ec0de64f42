import { at, InputError } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { checkForm } from "../formats/recording.ts";
import { HEADER_FIELDS } from "../header.ts";
import { type Log, rowsOf } from "../log.ts";
import { readPlayer } from "../names.ts";
import { requireVerified } from "../verify.ts";
import type { Database } from "./database.ts";
import { loadSession, saveSession } from "./sessions.ts";

/** Adds a session from elsewhere, after running it again. Throws if it is false or conflicts. */
export function importSession(
  db: Database,
  game: Game,
  given: Log,
): "added" | "extended" | "known" {
  checkForm(given);
  requireVerified(game, given);
  const log = tidied(game, given);
  const stored = loadSession(db, log.id);
  if (stored) {
    const field = conflict(game, stored, log);
    if (field) {
      throw new InputError(`it conflicts with the stored session ${log.id} in its ${field}`);
    }
    // Ties on a board go by this time, so it must not depend on which copy came first.
    if (log.startedMs < stored.startedMs) {
      db.run("UPDATE sessions SET started_ms = ? WHERE id = ?", log.startedMs, log.id);
    }
    const news = stored.steps < log.steps ||
      (stored.steps === log.steps && stored.stopped === null && log.stopped !== null);
    if (!news) return "known";
  }
  saveSession(db, game, log);
  return stored ? "extended" : "added";
}

/** As this reprise would have stored it, whoever wrote the file. */
function tidied(game: Game, log: Log): Log {
  const { name, city } = log.city === null
    ? { name: log.player, city: null }
    : at("player", () => readPlayer({ name: log.player, city: log.city! }));
  return { ...log, player: name, city, options: game.options(log.options) };
}

/** What keeps one of two sessions with the same id from being the start of the other. */
function conflict(game: Game, a: Log, b: Log): string | undefined {
  const differ = (part: (log: Log) => unknown): boolean =>
    JSON.stringify(part(a)) !== JSON.stringify(part(b));
  // Two machines whose batches overlap play the same game, under the same id, at different times.
  const field = HEADER_FIELDS.find((name) =>
    name !== "options" && a[name] !== b[name] && !(name === "startedMs" && a.origin === "bot")
  );
  if (field) return field;
  if (differ((log) => game.options(log.options))) return "options";
  const shared = Math.min(a.steps, b.steps);
  if (differ((log) => rowsOf(log.inputs, 1, shared).map((row) => row.slice(0, 2)))) return "inputs";
}
