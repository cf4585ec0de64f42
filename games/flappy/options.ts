import { InputError, quote, withErrorPlace } from "../core/errors.ts";
import { withDefaults } from "../core/options.ts";
import { compile, constantValue, type Values } from "./expression.ts";

/**
 * Flappy's options. Where the type is `number | string`, a string is a Python expression that is
 * evaluated during play; see docs/bots/rules/flappy.md.
 */
export interface FlappyOptions {
  /** The text drawn for each cell of a roll (a vertical obstacle). */
  roll_skin: string;
  /** The text drawn for the bird. */
  p_skin: string;
  /** The text drawn for each empty cell. */
  blank_skin: string;
  /** The text drawn at the end of each row. */
  v_border: string;
  /** The text drawn for each cell of the floor. If it is empty, no floor is drawn. */
  h_border: string;
  /** The number of columns in the field. */
  width: number;
  /** The number of rows in the field. */
  height: number;
  /** The bird's starting height. */
  high: number;
  /** The number of ticks per second. The field scrolls by one column on each tick. */
  speed_v: number | string;
  /**
   * The bird's vertical speed. It falls `pull × speed_h` and lifts `4 × speed_h` cells per second.
   */
  speed_h: number | string;
  /** Sets the size of the gap in a roll, which is `2 × roll_range − 1` cells. */
  roll_range: number | string;
  /** The minimum number of empty columns between rolls. */
  cooldown_tile: number | string;
}

export const DEFAULTS: Readonly<FlappyOptions> = {
  roll_skin: "|",
  p_skin: "O",
  blank_skin: " ",
  v_border: "",
  h_border: "-",
  width: 79,
  height: 18,
  high: 15,
  speed_v: 20,
  speed_h: 4,
  roll_range: 3,
  cooldown_tile: 16,
};

export const SKINS = ["roll_skin", "p_skin", "blank_skin", "v_border", "h_border"] as const;
const MAX_SKIN_LENGTH = 100;

/**
 * The skins in a new settings file: the default characters, in colour. The player did not choose
 * these colours, so NO_COLOR turns them off.
 */
export const COLOURED_SKINS = { roll_skin: "\x1b[32;42m|\x1b[0m", p_skin: "\x1b[1;33mO\x1b[0m" };

/** Whether every skin is one that reprise chose, and not the player. */
export function hasDefaultSkins(skins: Pick<FlappyOptions, typeof SKINS[number]>): boolean {
  const { roll_skin, p_skin, blank_skin, v_border, h_border } = skins;
  return (roll_skin === DEFAULTS.roll_skin || roll_skin === COLOURED_SKINS.roll_skin) &&
    (p_skin === DEFAULTS.p_skin || p_skin === COLOURED_SKINS.p_skin) &&
    blank_skin === DEFAULTS.blank_skin && v_border === DEFAULTS.v_border &&
    h_border === DEFAULTS.h_border;
}

/**
 * The limits of each numeric option. The limits on the speeds also bound the number of falls in one
 * tick, so that every tick ends.
 */
const NUMBERS = {
  width: { min: 1, max: 1000, whole: true, allowsExpression: false },
  height: { min: 1, max: 500, whole: true, allowsExpression: false },
  high: { min: 1, max: 1e6, whole: true, allowsExpression: false },
  speed_v: { min: 0.01, max: 1e5, whole: false, allowsExpression: true },
  speed_h: { min: 1e-6, max: 1000, whole: false, allowsExpression: true },
  roll_range: { min: 1, max: 1e9, whole: true, allowsExpression: true },
  cooldown_tile: { min: 0, max: 1e9, whole: true, allowsExpression: true },
} as const;
type NumberKey = keyof typeof NUMBERS;
const NUMBER_KEYS = Object.keys(NUMBERS) as NumberKey[];

function checkNumber(key: NumberKey, value: unknown): number {
  const { min, max, whole } = NUMBERS[key];
  const isNumber = whole ? Number.isInteger(value) : typeof value === "number";
  if (isNumber && (value as number) >= min && (value as number) <= max) return value as number;
  throw new InputError(
    `${key} must be a ${whole ? "whole " : ""}number from ${min} to ${max}, not ${quote(value)}`,
  );
}

/**
 * Returns a function that gives an option's current value. That function throws an error that names
 * `key` if an expression fails or its value is out of range.
 */
export function compileSetting(key: NumberKey, given: number | string): (values: Values) => number {
  if (typeof given === "number") return () => given;
  const evaluate = withErrorPlace(key, () => compile(given));
  return (values) => checkNumber(key, withErrorPlace(key, () => evaluate(values)));
}

export function readOptions(given: unknown): FlappyOptions {
  const options = withDefaults(given, DEFAULTS);
  for (const key of SKINS) {
    const skin = options[key];
    if (typeof skin !== "string" || skin.length > MAX_SKIN_LENGTH) {
      throw new InputError(
        `${key} must be text of at most ${MAX_SKIN_LENGTH} characters, not ${quote(skin)}`,
      );
    }
  }
  for (const key of NUMBER_KEYS) {
    const value = options[key];
    if (typeof value === "string" && NUMBERS[key].allowsExpression) {
      // An expression that reads no variable can be validated before the game starts.
      const fixed = withErrorPlace(key, () => constantValue(value));
      if (fixed !== undefined) checkNumber(key, fixed);
    } else checkNumber(key, value);
  }
  return options as FlappyOptions;
}
