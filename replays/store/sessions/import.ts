import { at, InputError } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { checkForm } from "../../formats/recording.ts";
import { HEADER_FIELDS, type Seat } from "../../session/header.ts";
import { isDecided, type Log, rowsOf } from "../../session/log.ts";
import { type Player, readPlayer } from "../../session/names.ts";
import { isRemoved, namedIn, registeredIn, REMOVED } from "../../session/seats.ts";
import { requireMatch, verifying } from "../../session/verify.ts";
import { finish, type Work } from "../../session/work.ts";
import { sleep } from "../db/connect.ts";
import type { Database } from "../db/database.ts";
import { currentName, wasRenamedTo } from "../club/renames.ts";
import { isLocked } from "./locks.ts";
import { noteImportedPlayer } from "../club/players.ts";
import { BEGAN_ELSEWHERE, type Copies, whyUnranked } from "../boards/ranking.ts";
import { FROM_LOBBY, isKeptForOpponents } from "./seat-rows.ts";
import { loadSession, saveSlice, weightOf } from "./sessions.ts";

/**
 * The rows in one commit. Short games share one, since new ids fall all over their index, and each
 * commit writes most of it again. A small batch lets a live game save in time, so batches grow only
 * until another writer is seen.
 */
const SMALL_BATCH = 10_000, LARGE_BATCH = 150_000;

/** What became of a session from elsewhere. */
export interface Imported {
  /** An error if it conflicts with a stored session. `removed` if its player has been. */
  fate: "added" | "extended" | "known" | "removed" | InputError;
  /** Set if it is the same game as a ranked session. */
  copies?: Copies;
  /** The accounts, made here and not by an import, that it is ranked for. */
  credited?: Player[];
}

interface Waiting {
  game: Game;
  log: Log;
  report(imported: Imported): void;
}

/** Adds sessions from elsewhere, after running each again. */
export class Importer {
  readonly #waiting: Waiting[] = [];
  #weight = 0;
  #batch = SMALL_BATCH;
  readonly #othersAtStart: number;

  constructor(readonly db: Database) {
    this.#othersAtStart = this.#others();
    // Room for a large batch's pages: 32 MB.
    db.run("PRAGMA cache_size = -32768");
  }

  /** A number that changes when another connection commits. */
  #others(): number {
    return this.db.get<{ data_version: number }>("PRAGMA data_version")!.data_version;
  }

  /**
   * Throws if the session is malformed or false. Otherwise `report` is called once it is committed,
   * which is by the end of the next `flush`.
   */
  *add(game: Game, given: Log, report: Waiting["report"]): Work {
    checkForm(given);
    requireMatch(yield* verifying(game, given));
    const next = { game, log: tidied(game, given), report };
    const weight = weightOf(given);
    const long = weight > SMALL_BATCH;
    if (long || this.#weight + weight > this.#batch) this.flush();
    if (long) return yield* this.#addLong(next);
    this.#waiting.push(next);
    this.#weight += weight;
  }

  flush(): void {
    const batch = this.#waiting.splice(0);
    this.#weight = 0;
    if (batch.length === 0) return;
    this.db.transaction(() => batch.map(({ game, log }) => finish(merge(this.db, game, log))))
      .forEach((imported, i) => batch[i].report(imported));
    const alone = this.#others() === this.#othersAtStart;
    this.#batch = alone ? Math.min(this.#batch + SMALL_BATCH, LARGE_BATCH) : SMALL_BATCH;
  }

  /** A long session takes a commit for each slice, so that other writers get their turn. */
  *#addLong({ game, log, report }: Waiting): Work {
    for (const slices = merge(this.db, game, log);; sleep(3)) {
      const { done, value } = this.db.transaction(() => slices.next());
      if (done) return report(value);
      yield value;
    }
  }
}

/** Stores what is new in `log`. It yields between slices, where a transaction may end. */
function* merge(db: Database, game: Game, given: Log): Work<Imported> {
  const stored = loadSession(db, given.id);
  const log = underPresentNames(db, given, stored);
  if (!log) return { fate: "removed" };
  if (stored) {
    const field = conflict(game, stored, log);
    if (field) {
      const reason = `it conflicts with the stored session ${log.id} in its ${field}`;
      return { fate: new InputError(reason) };
    }
    // Ties on a board go by this time, so it must not depend on which copy came first.
    if (log.startedMs < stored.startedMs) {
      const sql = `UPDATE sessions SET started_ms = ? WHERE id = ? AND ${BEGAN_ELSEWHERE}`;
      db.run(sql, log.startedMs, log.id);
    }
    const news = stored.steps < log.steps ||
      (stored.steps === log.steps && stored.stopped === null && log.stopped !== null) ||
      (isDecided(log) && !isDecided(stored));
    if (!news) return { fate: "known" };
    if (isPlayedHere(db, log.id)) {
      const reason = `session ${log.id} is being played here, so no import can add to it`;
      return { fate: new InputError(reason) };
    }
  }
  const accounts = registeredIn(log)
    .flatMap((player) => noteImportedPlayer(db, player, log.startedMs) ?? []);
  while (true) {
    const { steps, copies } = saveSlice(db, game, log, { imported: true });
    if (steps >= log.steps) {
      const counts = accounts.length > 0 && isDecided(log) && whyUnranked(game, log) === null &&
        copies?.duplicate !== log.id;
      return {
        fate: stored ? "extended" : "added",
        copies,
        credited: counts ? accounts : undefined,
      };
    }
    yield steps / log.steps;
  }
}

/** A session under the names that its players have now. Nothing if it went with a removed one. */
function underPresentNames(db: Database, given: Log, stored: Log | undefined): Log | undefined {
  const before = stored ? namedIn(stored) : [];
  let removed = false;
  const log = withNames(given, (named, place) => {
    const known = before.at(place);
    // Either copy of a match may come from a database that has removed one of its players.
    if (given.seats && known && (isRemoved(known) || isRemoved(named))) return known;
    if (named.city === null) return named;
    const player = { name: named.player, city: named.city };
    if (known?.city && wasRenamedTo(db, player, { name: known.player, city: known.city })) {
      return known;
    }
    const now = currentName(db, player, given.startedMs);
    removed ||= !now;
    return now ? { player: now.name, city: now.city } : REMOVED;
  });
  return !removed || isKeptForOpponents(log) ? log : undefined;
}

/** A copy of `log` with each of {@link namedIn} under the name that `rename` gives. */
function withNames(log: Log, rename: (named: Seat, place: number) => Omit<Seat, "origin">): Log {
  const [own, ...seats] = namedIn(log).map((named, place) => {
    const { player, city } = rename(named, place);
    return { origin: named.origin, player, city };
  });
  return { ...log, ...own, ...log.seats && { seats } };
}

/** Whether a session belongs to a server's visitor, is held, or is an attempt at a challenge. */
function isPlayedHere(db: Database, id: string): boolean {
  return isLocked(db, id) || db.get(
        `SELECT 1 FROM sessions WHERE id = ?
         AND (key IN (SELECT session FROM owners) OR key IN (SELECT session FROM attempts)
           OR ${FROM_LOBBY})`,
        id,
      ) !== undefined;
}

/** Adds an account of another database, unless its name has been changed or removed here. */
export function importPlayer(db: Database, player: Player, sinceMs: number): void {
  db.transaction(() => {
    const now = currentName(db, player, sinceMs);
    if (now) noteImportedPlayer(db, now, sinceMs);
  });
}

/** As this reprise would have stored it, whoever wrote the file. */
function tidied(game: Game, log: Log): Log {
  return withNames({ ...log, options: game.options(log.options) }, (named) => {
    if (named.city === null) return named;
    const { name, city } = at(
      "player",
      () => readPlayer({ name: named.player, city: named.city! }),
    );
    return { player: name, city };
  });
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
  if (differ((log) => log.seats)) return "seats";
  if (differ((log) => game.options(log.options))) return "options";
  const shared = Math.min(a.steps, b.steps);
  if (differ((log) => rowsOf(log.inputs, 1, shared).map((row) => row.slice(0, 2)))) return "inputs";
  // No step follows a forfeit.
  if ([a, b].some((log) => log.scores && log.steps < Math.max(a.steps, b.steps))) return "scores";
}
