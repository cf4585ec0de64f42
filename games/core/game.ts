// The interfaces that a game implements, and helpers for working with any game.

import type { Ask } from "./ask.ts";
import type { Bot } from "./bot.ts";
import { InputError, quote } from "./errors.ts";
import type { Frame } from "./frame.ts";
import type { Observation } from "./observation.ts";
import type { Rng } from "./rng.ts";

/**
 * A game's rules and rendering. A game must be a pure function of its seed, options and inputs,
 * because a session is replayed and verified by running the game again.
 */
export interface Game<Options = unknown, View = unknown> {
  /** The game's name in recordings and commands: 1 to 40 lower-case letters, digits, `-` or `_`. */
  readonly id: string;
  /** The name shown in menus and pages. Defaults to the id. */
  readonly title?: string;
  /** The rules in plain words, which a bot is sent at the start of each game under `--text`. */
  readonly instructions?: string;
  /**
   * The version of the rules. Increase it whenever a change affects the draws, which answers are
   * legal, the checkpoints or the outcome.
   */
  readonly rules: number;
  /** Versions of this game with earlier `rules`, so that old sessions can still be run. */
  readonly earlier?: readonly Game[];
  /**
   * The number of players, up to 8. They take turns, and each ask names the seat that must answer.
   * Absent for a single-player game.
   */
  readonly seats?: number;
  /**
   * The options that may differ from their defaults in a ranked session, such as skins or a level.
   * Changing any other option makes a session unranked.
   */
  readonly freeOptions?: readonly string[];
  /**
   * Named sets of options, such as levels, that menus and pages offer. The first is the default.
   */
  readonly presets?: Readonly<Record<string, Partial<Options>>>;
  /**
   * The text to show for each ending, such as `{ won: "Victory" }`. An ending that is not listed is
   * shown by its name, so `out_of_turns` appears as "Out of turns".
   */
  readonly endings?: Readonly<Record<string, string>>;
  /** The checkpoint field that measures progress, which `reprise stats` charts by default. */
  readonly progress?: string;
  /**
   * The game's own bots, keyed by the lower-case name that `--bot` takes. Every game also has the
   * bot `random`.
   */
  readonly bots?: Readonly<Record<string, Bot<View>>>;
  /**
   * If present, the leaderboard ranks registered players by the sum of their ranked sessions'
   * scores. If absent, it lists the best individual sessions.
   */
  readonly league?: {
    /** The points that every registered player starts with. */
    readonly bonus: number;
    /** The ending that counts as a win. */
    readonly win: string;
  };
  /**
   * Validates the options that a user gave, and returns them as plain JSON with the defaults filled
   * in. Throws an error that names the key if an option is invalid.
   */
  options(given: unknown): Options;
  /** Starts a new run. `options` has been through the `options` method. */
  start(options: Options, world: World): Run<View>;
  /**
   * Returns a run that is consistent with `view`, with all hidden state drawn at random from
   * `world.rng`. Bots use it to look ahead, and a game that has it gets the bot `search`. It
   * receives only the view, so it cannot leak the real run's secrets. See docs/bots/search.md.
   */
  imagine?(view: View, world: World): Run<View>;
  /** Encodes the game as numbers and actions, for training agents. See docs/bots/training.md. */
  readonly observation?: Observation<View>;
  /** Renders a view as a frame. It receives only the view, so secrets cannot reach the screen. */
  render(view: View): Frame;
  /** Renders a view in at most 40 columns, for phones. If absent, the usual frame is shrunk. */
  renderNarrow?(view: View): Frame;
  /**
   * In a game with seats, returns a copy of a view that also has the name of each seat's player. A
   * page renders that copy, so that its frames can name the players.
   */
  withNames?(view: View, names: readonly string[]): View;
  /**
   * Returns the areas of the frame that the player can click to answer. The positions must be
   * correct for both the usual and the narrow frame. If several targets share a position, the
   * player is asked to choose between them.
   */
  targets?(view: View): readonly {
    /** The answer that a click gives. */
    readonly input: string;
    /** The target's name, as shown to the player. Defaults to `input`. */
    readonly label?: string;
    /** The line of the frame, counted from 0. */
    readonly row: number;
    /** The first column, counted from 0. */
    readonly column: number;
    /** The width in columns. */
    readonly width: number;
  }[];
  /**
   * Makes a terminal reveal part of a frame one line at a time, for suspense. Returns the index of
   * the first line to reveal in that way, or undefined to show the whole frame at once. The lines
   * above that index show the previous frame until the last line has appeared.
   */
  unfoldsFrom?(view: View): number | undefined;
}

export const MAX_SEATS = 8;

export type League = NonNullable<Game["league"]>;
export type Target = ReturnType<NonNullable<Game["targets"]>>[number];

/** Returns whether `game` has more than one player. */
export function hasSeats<G extends Pick<Game, "seats">>(game: G): game is G & { seats: number } {
  return game.seats !== undefined && game.seats > 1;
}

export function titleOf(game: Pick<Game, "id" | "title">): string {
  return game.title ?? game.id;
}

/** Returns the game's text for an ending, or else the ending's name, capitalised and spaced. */
export function endingText({ endings = {} }: Pick<Game, "endings">, ending: string): string {
  if (Object.hasOwn(endings, ending)) return endings[ending];
  return ending.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

/**
 * Throws if `game` has an invalid `id`, `rules` or `seats`, or lacks `options` or `render`. A
 * session of such a game could not be stored and run again.
 */
export function validateGame(game: Game): void {
  if (typeof game.id !== "string" || !/^[a-z0-9_-]{1,40}$/.test(game.id)) {
    throw new Error(`a game's id is 1 to 40 of a-z, 0-9, "-" and "_", not ${quote(game.id)}`);
  }
  if (!Number.isSafeInteger(game.rules) || game.rules < 0) {
    throw new Error(`a game's rules is a version number such as 1, not ${quote(game.rules)}`);
  }
  const { seats = 1 } = game;
  if (!Number.isInteger(seats) || seats < 1 || seats > MAX_SEATS) {
    throw new Error(`a game's seats is a number from 1 to ${MAX_SEATS}, not ${quote(seats)}`);
  }
  for (const method of ["options", "render"] as const) {
    if (typeof game[method] !== "function") throw new Error(`the game has no ${method}()`);
  }
}

/** Everything that a run may use from outside the game, apart from its options and inputs. */
export interface World {
  /** The game's only source of randomness. */
  readonly rng: Rng;
  /** The time at which the session started, in milliseconds since 1970. */
  readonly epochMs: number;
}

/** The state of one game in progress. */
export interface Run<View = unknown> {
  /** The question that is waiting for an answer. It has no meaning once there is an outcome. */
  readonly ask: Ask;
  /** How the game ended, or undefined while it is in progress. */
  readonly outcome: Outcome | undefined;
  /** Advances the game by one input. The caller must pass a legal input in canonical form. */
  step(input: string): void;
  /**
   * Returns what a player may know, as plain JSON that shares no object with the game's state. In a
   * game with seats, returns the view of `seat`, or a spectator's view if `seat` is omitted.
   * `forfeit` is given once a match has been decided without an outcome. The view should then show
   * a game that is over, with no one to move, and may uncover its secrets.
   */
  view(seat?: number, forfeit?: {
    /** Why, such as `out_of_time`, `resigned` or `aborted`. */
    readonly reason: string;
    /** The seat that lost, or null if the match was aborted. */
    readonly loser: number | null;
  }): View;
  /**
   * Returns a few named numbers that summarise the state. They are logged, and compared when a
   * session is verified, so they must not change within a version of the rules. A field named
   * `score`, if present, is the score so far.
   */
  checkpoint(): Record<string, number>;
}

/** How a match was decided without an outcome, as {@link Run.view} is told. */
export type ForfeitResult = NonNullable<Parameters<Run["view"]>[1]>;

/** The result of a finished game. */
export interface Outcome {
  /** A short name for the way that the game ended, such as `won`. */
  readonly ending: string;
  /** The final score; higher is better. In a game with seats, this is seat 0's score. */
  readonly score: number;
  /** Each seat's score, in seat order. Required in a game with seats, and otherwise absent. */
  readonly scores?: readonly number[];
}

/**
 * Creates a {@link Run} from a generator that yields each ask, receives the input for it, and
 * returns the outcome. `state` supplies the run's `view` and `checkpoint`. Throws if the generator
 * returns before it yields an ask.
 *
 * @example
 * ```ts
 * import { type Ask, fromGenerator } from "reprise";
 *
 * let total = 0;
 * function* play() {
 *   const ask: Ask = { id: "add", prompt: "Add how much?", kind: "number", min: 1, max: 6 };
 *   while (total < 21) total += Number(yield ask);
 *   return { ending: total === 21 ? "exact" : "bust", score: total };
 * }
 * const run = fromGenerator(play(), { view: () => ({ total }), checkpoint: () => ({ total }) });
 * run.step("6");
 * ```
 */
export function fromGenerator<View>(
  play: Generator<Ask, Outcome, string>,
  state: Pick<Run<View>, "view" | "checkpoint">,
): Run<View> {
  const first = play.next();
  if (first.done) throw new Error("the game ended before it asked anything");
  const run = {
    ask: first.value,
    outcome: undefined as Outcome | undefined,
    step(input: string): void {
      const next = play.next(input);
      if (next.done) run.outcome = next.value;
      else run.ask = next.value;
    },
    view: (seat?: number, forfeit?: ForfeitResult): View => state.view(seat, forfeit),
    checkpoint: (): Record<string, number> => state.checkpoint(),
  };
  return run;
}

/** Returns the version of `game` with these `rules`, if there is one. */
export function versionOf(game: Game, rules: number): Game | undefined {
  return [game, ...game.earlier ?? []].find((version) => version.rules === rules);
}

/** Returns the version of `game` with these `rules`. Throws an `InputError` if there is none. */
export function gameWithRules(game: Game, rules: number): Game {
  const found = versionOf(game, rules);
  if (found) return found;
  throw new InputError(
    `it needs version ${rules} of ${game.id}'s rules, and this ${game.id} has ${game.rules}` +
      (rules > game.rules ? "; upgrade to run it" : " without that one in `earlier`"),
  );
}
