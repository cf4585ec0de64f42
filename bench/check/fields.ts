// Validates the optional fields of a Game. A module with a malformed optional field can still be
// played, so these fields are validated only by `check`, and by `--bot` when it needs one.

import { BOT_SHAPE } from "../../games/core/bot.ts";
import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isStringArray(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export function isStringRecord(value: unknown): boolean {
  return isRecord(value) && isStringArray(Object.values(value));
}

function assert(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

const requireFunction = (value: unknown): void =>
  assert(typeof value === "function", "it must be a function");

/** A validator for each field, which throws an error that says what is wrong. */
const VALIDATORS = {
  title: (title) => assert(typeof title === "string" && title.trim(), "it must be some text"),
  instructions: (text) =>
    assert(
      typeof text === "string" && text.trim() && !/(?!\n)\p{Cc}/u.test(text),
      "it must be some text, with no control character but the line feed",
    ),
  progress: (name) => assert(typeof name === "string", "it must name a field of the checkpoint"),
  earlier: (games) =>
    assert(
      Array.isArray(games) && games.every((game) => typeof game?.start === "function"),
      "it must be a list of games",
    ),
  freeOptions: (names) => assert(isStringArray(names), "it must be a list of names"),
  endings: (words) => assert(isStringRecord(words), 'it must be like { won: "Victory" }'),
  league: (league) =>
    assert(
      isRecord(league) && Number.isFinite(league.bonus) && typeof league.win === "string",
      'it must be like { bonus: 100, win: "won" }',
    ),
  presets(presets, game) {
    assert(
      isRecord(presets) && Object.values(presets).every(isRecord),
      'it must be like { Hard: { level: "hard" } }',
    );
    for (const options of Object.values(presets)) game.options(options);
  },
  bots(bots) {
    assert(isRecord(bots), `it must be like { best: ${BOT_SHAPE} }`);
    for (const [name, bot] of Object.entries(bots)) {
      assert(
        /^[a-z0-9_-]+$/.test(name),
        `a name is made of a-z, 0-9, "-" and "_", not ${quote(name)}`,
      );
      assert(isBot(bot), `${quote(name)} must be ${BOT_SHAPE}`);
    }
  },
  imagine: requireFunction,
  renderNarrow: requireFunction,
  withNames: requireFunction,
  targets: requireFunction,
  unfoldsFrom: requireFunction,
} satisfies { [Field in keyof Game]?: (value: unknown, game: Game) => void };

function isBot(bot: unknown): boolean {
  return typeof bot === "function" && bot.length < 2 && typeof bot(new SeededRng(0)) === "function";
}

export function fieldProblem(game: Game, field: keyof typeof VALIDATORS): string | undefined {
  try {
    if (game[field] !== undefined) VALIDATORS[field](game[field], game);
  } catch (error) {
    return `the game's ${field}: ${messageOf(error)}`;
  }
}

/** Throws if the game that was loaded as `name` has a malformed field. */
export function requireFields(name: string, game: Game): void {
  for (const field of Object.keys(VALIDATORS) as (keyof typeof VALIDATORS)[]) {
    const problem = fieldProblem(game, field);
    if (problem) throw new InputError(`${name}: ${problem}`);
  }
}
