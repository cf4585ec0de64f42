// The optional fields of a Game. A module that does not use one as reprise does can still be played,
// so they are judged by `check`, and by `--bot` when it needs one.

import { BOT_SHAPE } from "../../games/core/bot.ts";
import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export function isWords(value: unknown): boolean {
  return isRecord(value) && isStrings(Object.values(value));
}

function need(sound: unknown, shape: string): asserts sound {
  if (!sound) throw new Error(shape);
}

const method = (value: unknown): void => need(typeof value === "function", "it must be a function");

/** Each throws what is wrong with its field. */
const FIELDS = {
  title: (title) => need(typeof title === "string" && title.trim(), "it must be some text"),
  progress: (name) => need(typeof name === "string", "it must name a field of the checkpoint"),
  earlier: (games) =>
    need(
      Array.isArray(games) && games.every((game) => typeof game?.start === "function"),
      "it must be a list of games",
    ),
  freeOptions: (names) => need(isStrings(names), "it must be a list of names"),
  endings: (words) => need(isWords(words), 'it must be like { won: "Victory" }'),
  league: (league) =>
    need(
      isRecord(league) && Number.isFinite(league.bonus) && typeof league.win === "string",
      'it must be like { bonus: 100, win: "won" }',
    ),
  presets(presets, game) {
    need(
      isRecord(presets) && Object.values(presets).every(isRecord),
      'it must be like { Hard: { level: "hard" } }',
    );
    for (const options of Object.values(presets)) game.options(options);
  },
  bots(bots) {
    need(isRecord(bots), `it must be like { best: ${BOT_SHAPE} }`);
    for (const [name, bot] of Object.entries(bots)) {
      need(
        /^[a-z0-9_-]+$/.test(name),
        `a name is made of a-z, 0-9, "-" and "_", not ${quote(name)}`,
      );
      need(makesPlayer(bot), `${quote(name)} must be ${BOT_SHAPE}`);
    }
  },
  imagine: method,
  renderNarrow: method,
  targets: method,
  unfoldsFrom: method,
} satisfies { [Field in keyof Game]?: (value: unknown, game: Game) => void };

function makesPlayer(bot: unknown): boolean {
  return typeof bot === "function" && bot.length < 2 && typeof bot(new SeededRng(0)) === "function";
}

export function fieldProblem(game: Game, field: keyof typeof FIELDS): string | undefined {
  try {
    if (game[field] !== undefined) FIELDS[field](game[field], game);
  } catch (error) {
    return `the game's ${field}: ${messageOf(error)}`;
  }
}

/** Throws if the game that was loaded as `name` has a malformed field. */
export function requireFields(name: string, game: Game): void {
  for (const field of Object.keys(FIELDS) as (keyof typeof FIELDS)[]) {
    const problem = fieldProblem(game, field);
    if (problem) throw new InputError(`${name}: ${problem}`);
  }
}
