// Parsers that convert a flag's text to its value.

import { InvalidArgumentError } from "commander";
import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import { readSeed } from "../../games/core/rng.ts";
import { printNote } from "../process/output.ts";

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\s*\d+\s*$/.test(text) && value >= min && value <= max) return value;
    const upperBound = max < Number.MAX_SAFE_INTEGER ? `to ${max}` : "up";
    throw new InvalidArgumentError(`It must be a whole number from ${min} ${upperBound}.`);
  };
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

/**
 * Whether a bare number was probably meant as seconds: it is below 100, or is two or three minutes.
 */
function looksLikeSeconds(ms: number): boolean {
  return ms < 100 || ms === 120 || ms === 180;
}

/**
 * Parses a time such as `500ms`, `5s` or `2m`, into milliseconds, which a bare number means too.
 */
export function timeout(text: string): number {
  const [, count, unit] = /^\s*(\d*\.?\d+)\s*(ms|s|m|min|h)?\s*$/.exec(text.toLowerCase()) ?? [];
  const ms = unit ? Math.round(Number(count) * UNIT_MS[unit]) : Number(count);
  if (!(Number.isInteger(ms) && ms >= 1 && ms <= 24 * UNIT_MS.h)) {
    throw new InvalidArgumentError("It must be a time from 1ms to 24h, such as 500ms, 5s or 2m.");
  }
  if (!unit && looksLikeSeconds(ms)) {
    printNote(`--timeout ${ms} means ${ms} ms. For seconds, write --timeout ${ms}s.`);
  }
  return ms;
}

/** Returns a time as {@link timeout} reads it, with no warning. */
export function durationText(ms: number): string {
  return looksLikeSeconds(ms) ? `${ms}ms` : String(ms);
}

export function speed(text: string): number {
  const value = Number(text.replace(/x$/i, ""));
  if (value > 0 && value < Infinity) return value;
  throw new InvalidArgumentError("It must be a number above 0, such as 0.5 or 4.");
}

export function seed(text: string): number {
  try {
    return readSeed(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error).replace(/^a/, "A")}.`);
  }
}

export function seeds(text: string): [number, number] {
  const [, from, to = from] = /^\s*(\d+)(?:\.\.(\d+))?\s*$/.exec(text) ?? [];
  if (from !== undefined && seed(from) <= seed(to)) return [seed(from), seed(to)];
  throw new InvalidArgumentError("It must be a rising range, such as 1..1000, or one seed.");
}

export function path(text: string): string {
  if (text === "") throw new InvalidArgumentError("It must not be empty.");
  return text;
}

export function webAddress(text: string): URL {
  if (/^\s*https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new InvalidArgumentError("It must be a whole address, such as https://games.example.org.");
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function requireSeats(game: Game): asserts game is Game & { seats: number } {
  if (!hasSeats(game)) throw new InputError(`--seat is for games with seats; ${game.id} has none`);
}

/** Parses a `--seat` value. Throws unless it is one of the game's seat numbers. */
export function seatNumber(game: Game, text: string): number {
  requireSeats(game);
  if (/^\s*\d+\s*$/.test(text) && Number(text) < game.seats) return Number(text);
  throw new InputError(`--seat: ${game.id}'s seats are 0 to ${game.seats - 1}, not ${quote(text)}`);
}

/** Returns the seat whose view a replay shows, or undefined for a spectator's view. */
export function viewedSeat(game: Game, { seat }: { seat?: string[] }): number | undefined {
  return seat && seatNumber(game, seat.at(-1)!);
}
