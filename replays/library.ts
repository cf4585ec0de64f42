import type { Ask, Refusal } from "../games/ask.ts";
import { GAMES } from "../games/catalog.ts";
import { at, InputError, quote } from "../games/errors.ts";
import type { Frame } from "../games/frame.ts";
import { type Game, type Outcome, requireGame } from "../games/game.ts";
import { LEAGUES } from "../games/leagues.ts";
import { readSeed } from "../games/rng.ts";
import { readTyped } from "./play.ts";
import { type Session as Engine, startSession, underRules } from "./session.ts";
import { Database } from "./store/database.ts";
import { readName } from "./store/players.ts";
import { type HighScore, highScores, type Standing, standings } from "./store/scores.ts";
import { findSession, saveSession } from "./store/sessions.ts";
import { type Mismatch, verify } from "./verify.ts";

/** A game being played, whose inputs and draws are logged in memory. */
export interface Session<View = unknown> {
  /** The globally unique id that commands such as `replay` take. */
  readonly id: string;
  /** The seed, whether given or fresh. */
  readonly seed: number;
  /** The number of answers accepted so far. */
  readonly steps: number;
  /** What the game waits for. It has no meaning once there is an outcome. */
  readonly ask: Ask;
  /** How the game ended, once it has. */
  readonly outcome: Outcome | undefined;
  /** What a player may know. */
  view(): View;
  /** What a player would see. */
  frame(): Frame;
  /** Plays what a player would type. Returns a refusal, and changes nothing, if it is not legal. */
  answer(typed: string | number): Refusal | undefined;
}

const engines = new WeakMap<Session, Engine>();

export function engineOf(session: Session): Engine {
  const engine = engines.get(session);
  if (!engine) throw new TypeError("expected a session that play() returned");
  return engine;
}

export function requireWhole(name: string, value: number | undefined): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw new InputError(`${name} must be a whole number from 0, not ${quote(value)}`);
}

/**
 * Starts a game. Without a seed it draws a fresh one. Throws on a bad seed, option or player.
 *
 * @example
 * ```ts
 * import { fury, play } from "reprise";
 *
 * const session = play(fury, { seed: 7, options: { level: "hard" } });
 * session.answer("b4");
 * console.log(session.frame().join("\n"));
 * ```
 */
export function play<Options, View>(
  game: Game<Options, View>,
  setup: { seed?: number; options?: Partial<Options>; player?: string } = {},
): Session<View> {
  requireGame(game);
  const engine = startSession(game, {
    origin: "library",
    player: at("player", () => readName(setup.player ?? "program")),
    seed: setup.seed === undefined ? undefined : readSeed(setup.seed),
    options: setup.options,
  });
  const { log } = engine;
  const session: Session<View> = {
    id: log.id,
    seed: log.seed,
    get steps(): number {
      return log.steps;
    },
    get ask(): Ask {
      return engine.ask;
    },
    get outcome(): Outcome | undefined {
      return engine.outcome;
    },
    view: () => engine.view(),
    frame: () => engine.frame(),
    answer(typed): Refusal | undefined {
      if (engine.outcome) return { refused: "The game is over." };
      const input = readTyped(engine, String(typed));
      if (typeof input !== "string") return input;
      engine.step(input);
    },
  };
  engines.set(session, engine);
  return session;
}

/** A database of sessions. Declare it with `using`, or call `close`. */
export interface Store extends Disposable {
  /** Stores a session. Calling it again appends the steps played since. */
  save(session: Session): void;
  /**
   * Runs a stored session again and returns the first difference, if there is one. `id` may be a
   * unique prefix or `last`. A game of your own must be given.
   */
  verify(id: string, game?: Game): Mismatch | undefined;
  /** A game's best finished sessions: the ranked ones, or `all`. */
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
 * using store = openStore("club.db");
 * console.table(store.scores(flappy, { limit: 10 }));
 * ```
 */
export function openStore(path: string): Store {
  const db = new Database(path, "write");
  const close = (): void => db[Symbol.dispose]();
  return {
    save(session): void {
      const { game, log } = engineOf(session);
      saveSession(db, game, log);
    },
    verify(id, game): Mismatch | undefined {
      const log = findSession(db, id);
      const found = [game, ...GAMES].find((known) => known?.id === log.game);
      if (!found) {
        throw new InputError(`session ${log.id} needs the game "${log.game}" to be given`);
      }
      return verify(at(`session ${log.id}`, () => underRules(found, log.rules)), log);
    },
    scores: (game, { all = false, limit } = {}) =>
      highScores(db, game.id, all, requireWhole("limit", limit)),
    leaderboard(game, { limit } = {}): Standing[] {
      const league = LEAGUES.get(game.id);
      if (!league) throw new InputError(`${game.id} has no registered players; use scores()`);
      return standings(db, game.id, league, requireWhole("limit", limit));
    },
    close,
    [Symbol.dispose]: close,
  };
}
