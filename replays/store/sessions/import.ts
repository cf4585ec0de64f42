import { InputError, withErrorPlace } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { requireWellFormed } from "../../formats/recording.ts";
import { HEADER_FIELDS, type Seat } from "../../session/header.ts";
import { canContinue, isDecided, type Log, rowsOf } from "../../session/log.ts";
import { type Player, readPlayer } from "../../session/names.ts";
import { isRemoved, playerEntries, registeredPlayers, REMOVED } from "../../session/seats.ts";
import { throwIfMismatch, verifyInBatches } from "../../session/verify.ts";
import { runToEnd, type Work } from "../../session/work.ts";
import { BEGAN_ELSEWHERE, type Copies, whyUnranked } from "../boards/ranking.ts";
import { addImportedPlayer } from "../club/players.ts";
import { currentName, wasRenamedTo } from "../club/renames.ts";
import { letOtherWritersIn } from "../db/connect.ts";
import type { Database } from "../db/database.ts";
import { isLocked } from "./locks.ts";
import { FROM_LOBBY, isKeptForOpponents } from "./seat-rows.ts";
import { loadSession, saveSlice, writeCost } from "./sessions.ts";

/**
 * The limits on the rows in one commit. Ids are random, so each commit rewrites most of the id
 * index. Short sessions therefore share a commit. Large batches would delay a live game's saves, so
 * batches grow only until another writer is detected.
 */
const SMALL_BATCH = 10_000;
const LARGE_BATCH = 150_000;

/** The result of importing one session. */
export interface ImportResult {
  /**
   * What happened to the session. An error if it conflicts with a stored session or would extend
   * one that is being played here. `removed` if it was skipped because its player was removed.
   */
  status: "added" | "extended" | "known" | "removed" | InputError;
  /** Set if the session and a ranked one are copies of the same play-through. */
  copies?: Copies;
  /** The local accounts (not created by an import) that gain a ranked session, if there are any. */
  credited?: Player[];
}

interface QueuedSession {
  game: Game;
  log: Log;
  report(imported: ImportResult): void;
}

/**
 * Verifies a session, and returns it in the form in which it is stored. Throws if it is malformed
 * or does not verify. This needs no database, so any thread can do it.
 */
export function* verifyForImport(game: Game, given: Log): Work<Log> {
  requireWellFormed(given);
  throwIfMismatch(yield* verifyInBatches(game, given));
  return normalised(game, given);
}

/** Verifies sessions from other databases or recordings, and stores them in batches. */
export class Importer {
  readonly #queue: QueuedSession[] = [];
  #queuedCost = 0;
  #batchLimit = SMALL_BATCH;
  readonly #initialDataVersion: number;

  constructor(readonly db: Database) {
    this.#initialDataVersion = db.dataVersion;
    // A 32 MB cache fits all the pages of a large batch.
    db.run("PRAGMA cache_size = -32768");
  }

  /**
   * Verifies a session and queues it. Throws if it is malformed or does not verify. Otherwise
   * `report` is called after the session is committed, at the latest during the next `flush`.
   */
  *add(game: Game, given: Log, report: QueuedSession["report"]): Work {
    yield* this.addVerified(game, yield* verifyForImport(game, given), report);
  }

  /** Like {@link add}, for a log that {@link verifyForImport} has returned. */
  *addVerified(game: Game, log: Log, report: QueuedSession["report"]): Work {
    const next = { game, log, report };
    const cost = writeCost(log);
    const isLong = cost > SMALL_BATCH;
    if (isLong || this.#queuedCost + cost > this.#batchLimit) this.flush();
    if (isLong) return yield* this.#addLong(next);
    this.#queue.push(next);
    this.#queuedCost += cost;
  }

  flush(): void {
    const batch = this.#queue.splice(0);
    this.#queuedCost = 0;
    if (batch.length === 0) return;
    this.db.transaction(() => batch.map(({ game, log }) => runToEnd(merge(this.db, game, log))))
      .forEach((imported, i) => batch[i].report(imported));
    const isOnlyWriter = this.db.dataVersion === this.#initialDataVersion;
    this.#batchLimit = isOnlyWriter
      ? Math.min(this.#batchLimit + SMALL_BATCH, LARGE_BATCH)
      : SMALL_BATCH;
  }

  /** Stores a long session with one commit per slice, so that other writers are not locked out. */
  *#addLong({ game, log, report }: QueuedSession): Work {
    for (const slices = merge(this.db, game, log);; letOtherWritersIn()) {
      const { done, value } = this.db.transaction(() => slices.next());
      if (done) return report(value);
      yield value;
    }
  }
}

/** Stores the part of `given` that is new. Yields between slices, where the caller may commit. */
function* merge(db: Database, game: Game, given: Log): Work<ImportResult> {
  const stored = loadSession(db, given.id);
  const log = withCurrentNames(db, given, stored);
  if (!log) return { status: "removed" };
  if (stored) {
    const field = conflictingField(game, stored, log);
    if (field) {
      const reason = `it conflicts with the stored session ${log.id} in its ${field}`;
      return { status: new InputError(reason) };
    }
    // Boards break ties by start time, so that time must not depend on the order of imports.
    if (log.startedMs < stored.startedMs) {
      const sql = `UPDATE sessions SET started_ms = ? WHERE id = ? AND ${BEGAN_ELSEWHERE}`;
      db.run(sql, log.startedMs, log.id);
    }
    const hasMore = stored.steps < log.steps ||
      (stored.steps === log.steps && stored.stopped === null && log.stopped !== null) ||
      (isDecided(log) && !isDecided(stored)) || addsError(stored, log);
    if (!hasMore) return { status: "known" };
    if (isPlayedHere(db, log.id)) {
      const reason = `session ${log.id} is being played here, so no import can add to it`;
      return { status: new InputError(reason) };
    }
  }
  const accounts = registeredPlayers(log)
    .flatMap((player) => addImportedPlayer(db, player, log.startedMs) ?? []);
  while (true) {
    const { steps, copies } = saveSlice(db, game, log, { imported: true });
    if (steps >= log.steps) {
      const isCredited = accounts.length > 0 && isDecided(log) && whyUnranked(game, log) === null &&
        copies?.duplicate !== log.id;
      return {
        status: stored ? "extended" : "added",
        copies,
        credited: isCredited ? accounts : undefined,
      };
    }
    yield steps / log.steps;
  }
}

/**
 * Whether `log` has an error that `stored` lacks, and that fits the way in which `stored` stopped.
 */
function addsError(stored: Log, log: Log): boolean {
  if (!log.error || stored.error || stored.steps !== log.steps) return false;
  return canContinue(stored) || stored.stopped === log.stopped;
}

/**
 * Returns the log with its players' current names. Returns undefined if one of the players was
 * removed, unless the match is kept for an opponent.
 */
function withCurrentNames(db: Database, given: Log, stored: Log | undefined): Log | undefined {
  const before = stored ? playerEntries(stored) : [];
  let removed = false;
  const log = withNames(given, (named, index) => {
    const known = before.at(index);
    // Either copy of a match may come from a database that has removed one of its players.
    if (given.seats && known && (isRemoved(known) || isRemoved(named))) return known;
    if (named.city === null) return named;
    const player = { name: named.player, city: named.city };
    if (known?.city && wasRenamedTo(db, player, { name: known.player, city: known.city })) {
      return known;
    }
    const current = currentName(db, player, given.startedMs);
    removed ||= !current;
    return current ? { player: current.name, city: current.city } : REMOVED;
  });
  return !removed || isKeptForOpponents(log) ? log : undefined;
}

/**
 * Returns a copy of `log` with `rename` applied to each player that {@link playerEntries} lists.
 */
function withNames(log: Log, rename: (named: Seat, index: number) => Omit<Seat, "origin">): Log {
  const [own, ...seats] = playerEntries(log).map((named, index) => {
    const { player, city } = rename(named, index);
    return { origin: named.origin, player, city };
  });
  return { ...log, ...own, ...log.seats && { seats } };
}

/** Whether a session is locked, belongs to a server's visitor, or counts in a challenge. */
function isPlayedHere(db: Database, id: string): boolean {
  const sql = `SELECT 1 FROM sessions WHERE id = ?
    AND (key IN (SELECT session FROM owners) OR key IN (SELECT session FROM attempts)
      OR key IN (SELECT session FROM entry_games) OR ${FROM_LOBBY})`;
  return isLocked(db, id) || db.get(sql, id) !== undefined;
}

/**
 * Imports an account from another database, under the player's current name if they were renamed
 * here. Does nothing if they were removed here.
 */
export function importPlayer(db: Database, player: Player, sinceMs: number): void {
  db.transaction(() => {
    const current = currentName(db, player, sinceMs);
    if (current) addImportedPlayer(db, current, sinceMs);
  });
}

/** Returns the log with its options and names in the form in which this release stores them. */
function normalised(game: Game, log: Log): Log {
  return withNames({ ...log, options: game.options(log.options) }, (named) => {
    if (named.city === null) return named;
    const { name, city } = withErrorPlace(
      "player",
      () => readPlayer({ name: named.player, city: named.city! }),
    );
    return { player: name, city };
  });
}

/**
 * Compares two sessions with the same id. Returns the name of a field in which they conflict, or
 * undefined if one is a prefix of the other.
 */
function conflictingField(game: Game, a: Log, b: Log): string | undefined {
  const differ = (part: (log: Log) => unknown): boolean =>
    JSON.stringify(part(a)) !== JSON.stringify(part(b));
  // A bot's start time may differ: overlapping `eval` batches on two machines produce the same
  // session, with the same id, at different times.
  const field = HEADER_FIELDS.find((name) =>
    name !== "options" && a[name] !== b[name] && !(name === "startedMs" && a.origin === "bot")
  );
  if (field) return field;
  if (differ((log) => log.seats)) return "seats";
  if (differ((log) => game.options(log.options))) return "options";
  const shared = Math.min(a.steps, b.steps);
  if (differ((log) => rowsOf(log.inputs, 1, shared).map((row) => row.slice(0, 2)))) return "inputs";
  // A match that has scores is over, even by forfeit, so the other copy cannot have more steps.
  if ([a, b].some((log) => log.scores && log.steps < Math.max(a.steps, b.steps))) return "scores";
  // An error ends a session too.
  if ([a, b].some((log) => log.error && log.steps < Math.max(a.steps, b.steps))) return "error";
  // At one step, either seat may have resigned, or the match may have been aborted.
  if (a.scores && b.scores && differ((log) => log.scores)) return "scores";
}
