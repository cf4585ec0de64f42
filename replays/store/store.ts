import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { completeGame, type GameDefinition } from "../../games/definition.ts";
import { InputError } from "../../games/errors.ts";
import { storableLog } from "../fork.ts";
import { requireSession, requireWhole } from "../library.ts";
import type { Log } from "../log.ts";
import { gameOf, isReadBack, sessionOf } from "../read-back.ts";
import type { Session } from "../session.ts";
import { type Mismatch, verify } from "../verify.ts";
import { finish } from "../work.ts";
import type { Mode } from "./connect.ts";
import { Database } from "./database.ts";
import { Importer } from "./import.ts";
import { type HighScore, highScores, type Standing, standings } from "./scores.ts";
import { findSession, latestSessions, saveSession } from "./sessions.ts";

/** A stored session's line in a list. */
export interface SessionSummary {
  /** The id that `load` and `verify` take. */
  id: string;
  /** The game's id. */
  game: string;
  /** The seed. */
  seed: number;
  /** The game's options. */
  options: unknown;
  /** When it was played, in milliseconds since 1970. */
  startedMs: number;
  /** `live`, `script`, `bot` or `library`. */
  origin: string;
  /** Who played, or with seats who began the game. */
  player: string;
  /** A registered player's city, or null. */
  city: string | null;
  /** The number of steps. */
  steps: number;
  /** How the game ended, or null. */
  ending: string | null;
  /** The final score, or null. With seats, it is seat 0's. */
  score: number | null;
  /** Why the session is not ranked, or null if it is. */
  unranked: string | null;
  /** Only with seats: who has each. */
  seats?: { origin: string; player: string; city: string | null }[];
  /** Only with seats, once the game is decided: the score of each. */
  scores?: number[];
}

/** A database of sessions. Declare it with `using`, or call `close`. */
export interface Store extends Disposable {
  /**
   * Stores a session. Calling it again appends the steps played since. One that was read back from a
   * recording or another store is added as `reprise import` would add it.
   */
  save(session: Session): void;
  /** The stored sessions, latest first. `player` is `NAME` or `NAME, CITY`, in any seat. */
  list(
    query?: { game?: GameDefinition | string; player?: string; limit?: number },
  ): SessionSummary[];
  /**
   * A stored session, which can be looked at and forked, but takes no answers. Throws unless it
   * verifies. `id` may be a unique prefix or `last`. A game of your own must be given.
   */
  load<Options, View>(id: string, game?: GameDefinition<Options, View>): Session<View>;
  /**
   * Runs a stored session again and returns the first difference, if there is one. `id` may be a
   * unique prefix or `last`. A game of your own must be given.
   */
  verify(id: string, game?: GameDefinition): Mismatch | undefined;
  /** A game's best finished sessions: the ranked ones, or `all`. A game with seats has none. */
  scores(game: GameDefinition, query?: { all?: boolean; limit?: number }): HighScore[];
  /** The registered players of a game that has them (FURY), by total. */
  leaderboard(game: GameDefinition, query?: { limit?: number }): Standing[];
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
  const find = (verb: string, id: string): Log => {
    if (!/[./\\]/.test(id)) return findSession(db, id);
    throw new InputError(`${verb} takes a stored session's id, not a file: ${id}`);
  };
  return {
    save(session): void {
      requireSession(session);
      const log = storableLog(session);
      if (mode === "read" && !closed) {
        const writer = new Database(place, "write");
        db[Symbol.dispose]();
        db = writer;
        mode = "write";
      }
      if (isReadBack(session)) importSession(db, session);
      else saveSession(db, session.game, log);
    },
    list: ({ game, player, limit } = {}) =>
      latestSessions(
        db,
        { game: typeof game === "string" ? game : game?.id, player },
        requireWhole("limit", limit),
      ),
    load: (id, game) => sessionOf(find("load", id), game),
    verify(id, game): Mismatch | undefined {
      const log = find("verify", id);
      return verify(gameOf(log, game), log);
    },
    scores: (game, { all = false, limit } = {}) =>
      highScores(db, game.id, { all, limit: requireWhole("limit", limit) }),
    leaderboard(game, { limit } = {}): Standing[] {
      const { league } = completeGame(game);
      if (!league) throw new InputError(`${game.id} has no registered players; use scores()`);
      return standings(db, game.id, league, { limit: requireWhole("limit", limit) });
    },
    close,
    [Symbol.dispose]: close,
  };
}

function importSession(db: Database, { game, log }: Session): void {
  const importer = new Importer(db);
  finish(importer.add(game, log, ({ fate }) => {
    if (fate instanceof InputError) throw fate;
    if (fate === "removed") {
      throw new InputError(`the player of session ${log.id} was removed here`);
    }
  }));
  importer.flush();
}
