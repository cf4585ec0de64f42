import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { at, InputError } from "../../games/errors.ts";
import { type Game, underRules } from "../../games/game.ts";
import { findGame } from "../find-game.ts";
import { requireSession, requireWhole } from "../library.ts";
import type { Session } from "../session.ts";
import { type Mismatch, verify } from "../verify.ts";
import type { Mode } from "./connect.ts";
import { Database } from "./database.ts";
import { type HighScore, highScores, type Standing, standings } from "./scores.ts";
import { findSession, saveSession } from "./sessions.ts";

/** A database of sessions. Declare it with `using`, or call `close`. */
export interface Store extends Disposable {
  /** Stores a session. Calling it again appends the steps played since. */
  save(session: Session): void;
  /**
   * Runs a stored session again and returns the first difference, if there is one. `id` may be a
   * unique prefix or `last`. A game of your own must be given.
   */
  verify(id: string, game?: Game): Mismatch | undefined;
  /** A game's best finished sessions: the ranked ones, or `all`. A game with seats has none. */
  scores(game: Game, query?: { all?: boolean; limit?: number }): HighScore[];
  /** The registered players of a game that has them (FURY), by total. */
  leaderboard(game: Game, query?: { limit?: number }): Standing[];
  /** Closes the database. */
  close(): void;
}

/**
 * Opens a database file, and creates it if need be. Throws if the file is not a reprise database.
 *
 * @example
 * ```ts
 * import { flappy, openStore } from "reprise";
 *
 * using store = openStore(":memory:"); // Or a file, such as "club.db".
 * console.table(store.scores(flappy, { limit: 10 }));
 * ```
 */
export function openStore(path: string): Store {
  // A file that is there is opened for writing, and so migrated, only by the first save.
  let mode: Mode = existsSync(path) && Deno.statSync(path).size > 0 ? "read" : "write";
  let db = new Database(path, mode);
  const place = path === ":memory:" ? path : resolve(path);
  let closed = false;
  const close = (): void => {
    closed = true;
    db[Symbol.dispose]();
  };
  return {
    save(session): void {
      requireSession(session);
      if (mode === "read" && !closed) {
        const writer = new Database(place, "write");
        db[Symbol.dispose]();
        db = writer;
        mode = "write";
      }
      saveSession(db, session.game, session.log);
    },
    verify(id, game): Mismatch | undefined {
      if (/[./\\]/.test(id)) {
        throw new InputError(`verify takes a stored session's id, not a file: ${id}`);
      }
      const log = findSession(db, id);
      const found = findGame(log, game ? [game] : []);
      if (!found) {
        throw new InputError(`session ${log.id} needs the game "${log.game}" to be given`);
      }
      return verify(at(`session ${log.id}`, () => underRules(found, log.rules)), log);
    },
    scores: (game, { all = false, limit } = {}) =>
      highScores(db, game.id, { all, limit: requireWhole("limit", limit) }),
    leaderboard(game, { limit } = {}): Standing[] {
      const { league } = game;
      if (!league) throw new InputError(`${game.id} has no registered players; use scores()`);
      return standings(db, game.id, league, { limit: requireWhole("limit", limit) });
    },
    close,
    [Symbol.dispose]: close,
  };
}
