import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { GameDefinition } from "../../games/core/definition.ts";
import { InputError } from "../../games/core/errors.ts";
import { hasSeats } from "../../games/core/game.ts";
import type { SessionEngine } from "../session/engine.ts";
import { storableLog } from "../session/fork.ts";
import type { Log, SessionError } from "../session/log.ts";
import { type Mismatch, verify } from "../session/verify.ts";
import { runToEnd } from "../session/work.ts";
import { type Rating, ratings } from "../store/boards/ratings.ts";
import { type HighScore, highScores, type Standing, standings } from "../store/boards/scores.ts";
import type { Mode } from "../store/db/connect.ts";
import { Database } from "../store/db/database.ts";
import { Importer } from "../store/sessions/import.ts";
import { findSession, latestSessions, saveSession } from "../store/sessions/sessions.ts";
import { idOf, requireWhole, resolveGame } from "./arguments.ts";
import { gameOf, readOnlySession } from "./recordings.ts";
import { internalsOf, type Session } from "./session.ts";

/** A stored session, as `Store.list` describes it. */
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
  /** The player's name. In a game with seats, this is the player who started the game. */
  player: string;
  /** The player's city, or null if the player is not registered. */
  city: string | null;
  /** The number of steps. */
  steps: number;
  /** How the game ended, or null if it has not. */
  ending: string | null;
  /** The final score, or null if the game has not ended. With seats, it is seat 0's score. */
  score: number | null;
  /** Why the session is not ranked, or null if it is. */
  unranked: string | null;
  /** The player in each seat. Present only in a game with seats. */
  seats?: { origin: string; player: string; city: string | null }[];
  /** Each seat's score. Present only in a game with seats, once it is decided. */
  scores?: number[];
  /** What went wrong, if the game crashed or a bot failed. */
  error?: SessionError;
}

/**
 * A database of sessions. Declare it with `using`, or call `close`.
 *
 * Every method that takes a game also accepts the game's id. The exception is a game that is not
 * built in: `load`, `verify` and `leaderboard` need the game itself.
 */
export interface Store extends Disposable {
  /**
   * Stores a session. Saving it again appends the steps played since. A session that was loaded
   * from a recording or another store is added in the same way as by `reprise import`.
   */
  save(session: Session): void;
  /**
   * Lists stored sessions, latest first. `player` is `NAME` or `NAME, CITY`, and matches any seat.
   */
  list(
    query?: { game?: GameDefinition | string; player?: string; limit?: number },
  ): SessionSummary[];
  /**
   * Loads a read-only session, which can be inspected and forked but takes no answers. `id` may be
   * a unique prefix, or `last`. `game` is required unless the game is built in. Throws if the
   * session does not verify.
   */
  load<Options, View>(id: string, game?: GameDefinition<Options, View> | string): Session<View>;
  /**
   * Runs a stored session's game again and returns the first mismatch, or undefined if there is
   * none. `id` may be a unique prefix, or `last`. `game` is required unless the game is built in.
   */
  verify(id: string, game?: GameDefinition | string): Mismatch | undefined;
  /**
   * Returns a game's best finished sessions. Unranked sessions are included only with `all`. The
   * list is empty for a game with seats.
   */
  scores(game: GameDefinition | string, query?: { all?: boolean; limit?: number }): HighScore[];
  /**
   * Returns the registered players of a game with a league (such as FURY), highest total first.
   * Throws for any other game.
   */
  leaderboard(game: GameDefinition | string, query?: { limit?: number }): Standing[];
  /** Returns the rated players of a game with seats (such as the duel), in order of rank. */
  ratings(game: GameDefinition | string, query?: { limit?: number }): Rating[];
  /** Closes the database. */
  close(): void;
}

/**
 * Opens a database file, creating it if necessary. Throws if the file is not a reprise database.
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
  // Opening a file for writing migrates it, so an existing file is read-only until the first save.
  let mode: Mode = existsSync(path) && Deno.statSync(path).size > 0 ? "read" : "write";
  let db = new Database(path, mode);
  const absolutePath = path === ":memory:" ? path : resolve(path);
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
      const { engine, isReadOnly } = internalsOf(session);
      const log = storableLog(engine);
      if (mode === "read" && !closed) {
        const writer = new Database(absolutePath, "write");
        db[Symbol.dispose]();
        db = writer;
        mode = "write";
      }
      if (isReadOnly) importSession(db, engine);
      else saveSession(db, engine.game, log);
    },
    list: ({ game, player, limit } = {}) =>
      latestSessions(
        db,
        { game: game == undefined ? undefined : idOf(game), player },
        requireWhole("limit", limit),
      ),
    load: (id, game) => readOnlySession(find("load", id), game),
    verify(id, game): Mismatch | undefined {
      const log = find("verify", id);
      return verify(gameOf(log, game), log);
    },
    scores: (game, { all = false, limit } = {}) =>
      highScores(db, idOf(game), { all, limit: requireWhole("limit", limit) }),
    leaderboard(game, { limit } = {}): Standing[] {
      const { id, league, seats } = resolveGame(game);
      if (league) return standings(db, id, league, { limit: requireWhole("limit", limit) });
      throw new InputError(
        hasSeats({ seats })
          ? `${id} has ratings, not totals; use ratings()`
          : `${id} has no registered players; use scores()`,
      );
    },
    ratings: (game, { limit } = {}) =>
      ratings(db, idOf(game)).slice(0, requireWhole("limit", limit)),
    close,
    [Symbol.dispose]: close,
  };
}

function importSession(db: Database, { game, log }: SessionEngine): void {
  const importer = new Importer(db);
  runToEnd(importer.add(game, log, ({ status }) => {
    if (status instanceof InputError) throw status;
    if (status === "removed") {
      throw new InputError(`the player of session ${log.id} was removed here`);
    }
  }));
  importer.flush();
}
