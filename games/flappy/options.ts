import { at, InputError, quote } from "../core/errors.ts";
import { withDefaults } from "../core/options.ts";
import { compile, constant, type Values } from "./expression.ts";

/** Flappy's settings. A string in place of a number is an expression; see docs/rules/flappy.md. */
export interface FlappyOptions {
  /** A cell of a roll. */
  roll_skin: string;
  /** The bird. */
  p_skin: string;
  /** Empty space. */
  blank_skin: string;
  /** The end of each row. */
  v_border: string;
  /** A cell of the floor; no floor is drawn if it is empty. */
  h_border: string;
  /** Columns in the field. */
  width: number;
  /** Rows in the field. */
  height: number;
  /** The bird's starting height. */
  high: number;
  /** Ticks a second. */
  speed_v: number | string;
  /** The pace of falling and lifting. */
  speed_h: number | string;
  /** A gap is `2 × roll_range − 1` cells. */
  roll_range: number | string;
  /** The fewest empty columns between rolls. */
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

/** The bounds on the speeds also bound the falls in one tick, so that every tick ends. */
const NUMBERS = {
  width: { min: 1, max: 1000, whole: true, varies: false },
  height: { min: 1, max: 500, whole: true, varies: false },
  high: { min: 1, max: 1e6, whole: true, varies: false },
  speed_v: { min: 0.01, max: 1e5, whole: false, varies: true },
  speed_h: { min: 1e-6, max: 1000, whole: false, varies: true },
  roll_range: { min: 1, max: 1e9, whole: true, varies: true },
  cooldown_tile: { min: 0, max: 1e9, whole: true, varies: true },
} as const;
type NumberKey = keyof typeof NUMBERS;
const NUMBER_KEYS = Object.keys(NUMBERS) as NumberKey[];

function checked(key: NumberKey, value: unknown): number {
  const { min, max, whole } = NUMBERS[key];
  const isNumber = whole ? Number.isInteger(value) : typeof value === "number";
  if (isNumber && (value as number) >= min && (value as number) <= max) return value as number;
  throw new InputError(
    `${key} must be a ${whole ? "whole " : ""}number from ${min} to ${max}, not ${quote(value)}`,
  );
}

/** A setting as a function of the game's state. It throws, naming the key, if it turns invalid. */
export function setting(key: NumberKey, given: number | string): (values: Values) => number {
  if (typeof given === "number") return () => given;
  const evaluate = at(key, () => compile(given));
  return (values) => checked(key, at(key, () => evaluate(values)));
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
    if (typeof value === "string" && NUMBERS[key].varies) {
      // An expression that reads no variable need not wait for a game to fail.
      const fixed = at(key, () => constant(value));
      if (fixed !== undefined) checked(key, fixed);
    } else checked(key, value);
  }
  return options as FlappyOptions;
}
