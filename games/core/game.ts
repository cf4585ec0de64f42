import type { Ask } from "./ask.ts";
import type { Bot } from "./bot.ts";
import { InputError, quote } from "./errors.ts";
import type { Frame } from "./frame.ts";
import type { Observation } from "./observation.ts";
import type { Rng } from "./rng.ts";

/** A game: a pure function of its seed, options and inputs. */
export interface Game<Options = unknown, View = unknown> {
  /** Names the game in recordings and commands: lower-case letters, digits, `-` and `_`. */
  readonly id: string;
  /** The name that people know it by. The id stands in for a missing one. */
  readonly title?: string;
  /** The version of the rules. Raise it whenever draws, legality or outcome change. */
  readonly rules: number;
  /** The same game under its earlier rules, so that old sessions stay runnable. */
  readonly earlier?: readonly Game[];
  /** How many play, if more than one. They take turns: each ask says whose it is. */
  readonly seats?: number;
  /** The options that a ranked session may change, such as looks or a level. */
  readonly freeOptions?: readonly string[];
  /** Sets of options that a page offers by name, such as levels. The first is the usual one. */
  readonly presets?: Readonly<Record<string, Partial<Options>>>;
  /** Words for each ending, such as `{ won: "Victory" }`. An ending's name stands in for them. */
  readonly endings?: Readonly<Record<string, string>>;
  /** The checkpoint field that says how far a game got, which `stats` charts first. */
  readonly progress?: string;
  /** The game's own bots, by the lower-case name that `--bot` takes. Every game has `random`. */
  readonly bots?: Readonly<Record<string, Bot<View>>>;
  /**
   * Makes the leaderboard one of registered players, each with the sum of their ranked sessions.
   * Without it, the leaderboard lists the best sessions.
   */
  readonly league?: {
    /** The points for registering. */
    readonly bonus: number;
    /** The ending that counts as a win. */
    readonly win: string;
  };
  /** Fills in the defaults, or throws an error that names the bad key. The result is plain JSON. */
  options(given: unknown): Options;
  /** Begins one game. */
  start(options: Options, world: World): Run<View>;
  /**
   * Begins a game that agrees with `view`, with all that is hidden drawn anew, for a bot to search
   * in. It gets only the view, so it cannot give a secret away.
   */
  imagine?(view: View, world: World): Run<View>;
  /** The game as numbers, for a trainer. */
  readonly observation?: Observation<View>;
  /** Draws a view. It gets nothing else, so a secret cannot reach the screen. */
  render(view: View): Frame;
  /** Draws a view in at most 40 columns, for a phone. Without it, the usual frame is shrunk. */
  renderNarrow?(view: View): Frame;
  /**
   * The places in the frame, narrow or not, that can be clicked to answer. Where several share a
   * place, the player is asked which is meant.
   */
  targets?(view: View): readonly {
    /** The answer that a click gives. */
    readonly input: string;
    /** The button's name, if that is not its input. */
    readonly label?: string;
    /** The frame's line, from 0. */
    readonly row: number;
    /** The first column, from 0. */
    readonly column: number;
    /** The number of columns. */
    readonly width: number;
  }[];
  /**
   * For news that is to unfold at a terminal: the line of the frame from which it is shown one line
   * at a time. The lines above stay as they were until the end.
   */
  unfoldsFrom?(view: View): number | undefined;
}

export const MAX_SEATS = 8;

export type League = NonNullable<Game["league"]>;
export type Target = ReturnType<NonNullable<Game["targets"]>>[number];

/** Whether several play `game`. */
export function hasSeats<G extends Pick<Game, "seats">>(game: G): game is G & { seats: number } {
  return game.seats !== undefined && game.seats > 1;
}

export function titleOf(game: Pick<Game, "id" | "title">): string {
  return game.title ?? game.id;
}

/** An ending in the game's own words, or else its name made readable. */
export function endingWords({ endings = {} }: Pick<Game, "endings">, ending: string): string {
  if (Object.hasOwn(endings, ending)) return endings[ending];
  return ending.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** Throws unless a game's sessions can be stored and run again. */
export function requireGame(game: Game): void {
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

/** All that a game may know of the outside. */
export interface World {
  /** The only source of chance. */
  readonly rng: Rng;
  /** The time of day at the start, in milliseconds since 1970. */
  readonly epochMs: number;
}

/** One game in progress. */
export interface Run<View = unknown> {
  /** What the game waits for. It has no meaning once there is an outcome. */
  readonly ask: Ask;
  /** How the game ended, once it has. */
  readonly outcome: Outcome | undefined;
  /** Plays one input, which is always legal and canonical. */
  step(input: string): void;
  /**
   * What a player may know, as plain JSON that shares no object with the game's state. In a game
   * with seats that is one seat's view, or without a seat a spectator's.
   */
  view(seat?: number): View;
  /** A few named numbers, frozen per rules version. `score`, if present, is the score so far. */
  checkpoint(): Record<string, number>;
}

/** The result of a finished game. */
export interface Outcome {
  /** A short name for the way it ended, such as `won`. */
  readonly ending: string;
  /** Higher is better. In a game with seats, it is seat 0's. */
  readonly score: number;
  /** In a game with seats, the score of each. */
  readonly scores?: readonly number[];
}

/**
 * Makes a {@link Run} of a generator that yields asks, receives inputs and returns the outcome.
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
    view: (seat?: number): View => state.view(seat),
    checkpoint: (): Record<string, number> => state.checkpoint(),
  };
  return run;
}

/** `game` as it was under the version `rules`. */
export function underRules(game: Game, rules: number): Game {
  const found = [game, ...game.earlier ?? []].find((version) => version.rules === rules);
  if (found) return found;
  throw new InputError(
    `it needs version ${rules} of ${game.id}'s rules, and this ${game.id} has ${game.rules}` +
      (rules > game.rules ? "; upgrade to run it" : " without that one in `earlier`"),
  );
}
