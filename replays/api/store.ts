import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { GameDefinition } from "../../games/core/definition.ts";
import { InputError } from "../../games/core/errors.ts";
import { hasSeats } from "../../games/core/game.ts";
import type { SessionEngine } from "../session/engine.ts";
import { storableLog } from "../session/fork.ts";
import type { Log } from "../session/log.ts";
import { type Mismatch, verify } from "../session/verify.ts";
import { finish } from "../session/work.ts";
import { type Rating, ratings } from "../store/boards/ratings.ts";
import { type HighScore, highScores, type Standing, standings } from "../store/boards/scores.ts";
import type { Mode } from "../store/db/connect.ts";
import { Database } from "../store/db/database.ts";
import { Importer } from "../store/sessions/import.ts";
import { findSession, latestSessions, saveSession } from "../store/sessions/sessions.ts";
import { idOf, requireWhole, resolveGame } from "./arguments.ts";
import { gameOf, readBack } from "./recordings.ts";
import { internalsOf, type Session } from "./session.ts";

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

/**
 * A database of sessions. Declare it with `using`, or call `close`. Wherever a game is taken its id
 * will do, except that `load`, `verify` and `leaderboard` need the code of a game of your own.
 */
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
  load<Options, View>(id: string, game?: GameDefinition<Options, View> | string): Session<View>;
  /**
   * Runs a stored session again and returns the first difference, if there is one. `id` may be a
   * unique prefix or `last`. A game of your own must be given.
   */
  verify(id: string, game?: GameDefinition | string): Mismatch | undefined;
  /** A game's best finished sessions: the ranked ones, or `all`. A game with seats has none. */
  scores(game: GameDefinition | string, query?: { all?: boolean; limit?: number }): HighScore[];
  /** The registered players of a game that has them (FURY), by total. */
  leaderboard(game: GameDefinition | string, query?: { limit?: number }): Standing[];
  /** The rated players of a game with seats (the duel), best first. */
  ratings(game: GameDefinition | string, query?: { limit?: number }): Rating[];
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
      const { engine, isReadBack } = internalsOf(session);
      const log = storableLog(engine);
      if (mode === "read" && !closed) {
        const writer = new Database(place, "write");
        db[Symbol.dispose]();
        db = writer;
        mode = "write";
      }
      if (isReadBack) importSession(db, engine);
      else saveSession(db, engine.game, log);
    },
    list: ({ game, player, limit } = {}) =>
      latestSessions(
        db,
        { game: game == undefined ? undefined : idOf(game), player },
        requireWhole("limit", limit),
      ),
    load: (id, game) => readBack(find("load", id), game),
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
  finish(importer.add(game, log, ({ fate }) => {
    if (fate instanceof InputError) throw fate;
    if (fate === "removed") {
      throw new InputError(`the player of session ${log.id} was removed here`);
    }
  }));
  importer.flush();
}
