// Only one process may add to an unfinished session: the one that holds it.

import { hostname } from "node:os";
import process from "node:process";
import type { Game } from "../../../games/core/game.ts";
import { StorageError } from "../../session/errors.ts";
import type { Log } from "../../session/log.ts";
import { namedIn } from "../../session/seats.ts";
import { sleep } from "../db/connect.ts";
import type { Database } from "../db/database.ts";
import { currentName } from "../club/renames.ts";
import { saveSlice } from "./sessions.ts";

const RENEW_MS = 1500, LAPSE_MS = 5000;
/** The longest that renewing or letting go waits for another writer. */
const PATIENCE_MS = 8;

const HOLD = "INSERT OR REPLACE INTO holds SELECT key, ?, ? FROM sessions WHERE id = ?";

/** This machine's name, or nothing without Deno's permission to ask for it. */
function machine(): string {
  return Deno.permissions.querySync({ name: "sys", kind: "hostname" }).state === "granted"
    ? hostname()
    : "";
}

/** Whether a holder is known to have died, so that its holds need not be waited out. */
function hasDied(holder: string): boolean {
  const [, pid, host] = holder.split(" ");
  if (!host || host !== machine()) return false;
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") return false;
  try {
    // Signal 0 only asks whether the process is there.
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return Object(error).code === "ESRCH";
  }
}

function lockOn(db: Database, id: string): { holder: string; untilMs: number } | undefined {
  const sql =
    "SELECT holder, until_ms untilMs FROM sessions JOIN holds ON session = key WHERE id = ?";
  return db.get(sql, id);
}

/** Whether a process that is still alive holds a session. */
export function isLocked(db: Database, id: string): boolean {
  const hold = lockOn(db, id);
  return hold !== undefined && hold.untilMs > Date.now() && !hasDied(hold.holder);
}

/** The holds of one game at a terminal, or of one server. It renews them until it is disposed of. */
export class SessionLock {
  readonly #name = `${crypto.randomUUID()} ${Deno.pid} ${machine()}`;
  readonly #timer = setInterval(() => this.#renew(), RENEW_MS);

  constructor(readonly db: Database) {}

  /** Returns false if another holds the session. Read it only after taking it. */
  take(id: string): boolean {
    return this.db.transaction(() => (this.has(id) || !isLocked(this.db, id)) && this.#hold(id));
  }

  /** A hold that has lapsed is still good if nobody has taken the session since. */
  has(id: string): boolean {
    return lockOn(this.db, id)?.holder === this.#name;
  }

  /**
   * Appends what the database lacks of `log`. A session that `isNew` is held from its first save.
   * Returns false, and writes no more, once another has taken it, or it or its player is deleted.
   */
  save(game: Game, log: Log, isNew: boolean): boolean {
    for (;; sleep(3)) {
      const steps = this.db.transaction(() => {
        if (this.has(log.id)) return saveSlice(this.db, game, log).steps;
        if (isNew) return this.#begin(game, log);
      });
      if (steps === undefined || steps >= log.steps) return steps !== undefined;
      isNew = false;
    }
  }

  release(id: string): void {
    this.#tryTo(
      "DELETE FROM holds WHERE holder = ? AND session = (SELECT key FROM sessions WHERE id = ?)",
      ...[this.#name, id],
    );
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#tryTo("DELETE FROM holds WHERE holder = ?", this.#name);
  }

  /** A player may have been renamed or removed since they logged in. */
  #begin(game: Game, log: Log): number | undefined {
    if (this.db.get("SELECT 1 FROM sessions WHERE id = ?", log.id)) return;
    for (const named of namedIn(log)) {
      if (named.city === null) continue;
      const now = currentName(this.db, { name: named.player, city: named.city }, log.startedMs);
      if (!now) return;
      Object.assign(named, { player: now.name, city: now.city });
    }
    const { steps } = saveSlice(this.db, game, log);
    this.#hold(log.id);
    return steps;
  }

  #hold(id: string): boolean {
    return this.db.run(HOLD, this.#name, Date.now() + LAPSE_MS, id) > 0;
  }

  #renew(): void {
    this.#tryTo(
      "UPDATE holds SET until_ms = ? WHERE holder = ?",
      Date.now() + LAPSE_MS,
      this.#name,
    );
  }

  /** If this fails a hold lapses, which loses nothing. */
  #tryTo(sql: string, ...values: (string | number)[]): void {
    try {
      this.db.withBusyTimeout(PATIENCE_MS, () => this.db.run(sql, ...values));
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
  }
}
