// Python's arithmetic on doubles. A replay must give the same bits on every engine, so this file
// uses only operations whose results IEEE 754 specifies. Math.pow is not one of them: its results
// have changed between versions of V8.

import { InputError } from "../core/errors.ts";

/** Returns `value`, or throws an overflow error if it is infinite or NaN. */
export function finite(value: number): number {
  if (Number.isFinite(value)) return value;
  throw new InputError("overflow: a result is too large");
}

function divisor(value: number): number {
  if (value === 0) throw new InputError("division by zero");
  return value;
}

export function divide(a: number, b: number): number {
  return finite(a / divisor(b));
}

/** Python's `%`, whose result has the sign of `b`. */
export function modulo(a: number, b: number): number {
  const rest = a % divisor(b);
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

/** Python's `//`, by CPython's algorithm. `Math.floor(a / b)` would make `1 // 0.1` 10, not 9. */
export function floorDivide(a: number, b: number): number {
  const rest = a % divisor(b);
  const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
  const floor = Math.floor(finite(quotient));
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

/**
 * Python's `round`, which rounds halves to even. It uses the double's exact value: 2.675 is stored
 * as slightly less than that, so it rounds to 2.67.
 */
export function round(value: number, digits = 0): number {
  if (!Number.isInteger(digits)) {
    throw new InputError(`round() takes a whole number of digits, not ${digits}`);
  }
  if (digits === 0) {
    const up = Math.round(value);
    return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
  }
  if (Math.abs(digits) > 330) return digits > 0 ? value : 0;
  let scaled = Math.abs(value);
  let denominator = 1n;
  for (; !Number.isInteger(scaled); scaled *= 2) denominator *= 2n;
  let numerator = BigInt(scaled);
  const shift = BigInt("1" + "0".repeat(Math.abs(digits)));
  if (digits > 0) numerator *= shift;
  else denominator *= shift;
  const floor = numerator / denominator;
  const nearest = numerator % denominator * 2n + floor % 2n > denominator ? floor + 1n : floor;
  return finite(Math.sign(value) * Number(`${nearest}e${-digits}`));
}

/**
 * A double together with its rounding error, which gives about 100 bits of precision. With plain
 * doubles the errors would accumulate, and `int(27 ** (1/3))` would not be 3.
 */
interface DoubleDouble {
  readonly value: number;
  readonly error: number;
}

function exact(value: number): DoubleDouble {
  return { value, error: 0 };
}

function normalise(value: number, error: number): DoubleDouble {
  const sum = value + error;
  // Near overflow the error cannot be computed.
  const known = Number.isFinite(sum);
  return { value: known ? sum : value, error: known ? error - (sum - value) : 0 };
}

/** Returns the leading 26 bits (Veltkamp's split), so that products of halves are exact. */
function upperHalf(value: number): number {
  const spread = value * 134217729;
  return spread - (spread - value);
}

/** Multiplies by Dekker's algorithm. */
function times(
  { value: a, error: aError }: DoubleDouble,
  { value: b, error: bError }: DoubleDouble,
): DoubleDouble {
  const a1 = upperHalf(a);
  const a2 = a - a1;
  const b1 = upperHalf(b);
  const b2 = b - b1;
  const product = a * b;
  const error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2;
  return normalise(product, error + (a * bError + aError * b));
}

function squareRoot({ value, error }: DoubleDouble): DoubleDouble {
  const root = Math.sqrt(value);
  const square = times(exact(root), exact(root));
  return normalise(root, (value - square.value - square.error + error) / (2 * root));
}

function inverse(of: DoubleDouble): number {
  const guess = 1 / of.value;
  const one = times(of, exact(guess));
  return normalise(guess, (1 - one.value - one.error) * guess).value;
}

/**
 * Python's `**`. Each bit of the exponent's whole part contributes a repeated square of the base,
 * and each bit of its fraction contributes a repeated square root.
 */
export function power(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) throw new InputError("division by zero: 0 to a negative power");
  if (base < 0 && !Number.isInteger(exponent)) {
    throw new InputError(`a negative base (${base}) cannot have a fractional exponent`);
  }
  if (base === 0) return exponent === 0 ? 1 : 0;
  let result = exact(1);
  let factor = exact(base);
  for (let whole = Math.floor(Math.abs(exponent)); whole > 0; whole = Math.floor(whole / 2)) {
    if (whole % 2 === 1) result = times(result, factor);
    factor = times(factor, factor);
  }
  factor = exact(base);
  for (let fraction = Math.abs(exponent) % 1; fraction > 0; fraction = fraction * 2 % 1) {
    factor = squareRoot(factor);
    if (fraction >= 0.5) result = times(result, factor);
  }
  return finite(exponent < 0 ? inverse(result) : result.value);
}

// The costs of the slow operations for the work limit, measured in simple operations.

/** `power` computes a square or a square root for each bit of the exponent. */
export function powerCost(_base: number, exponent: number): number {
  let bits = 1;
  for (let whole = Math.abs(exponent); whole >= 1; whole /= 2) bits++;
  for (let rest = Math.abs(exponent) % 1; rest > 0; rest = rest * 2 - Math.floor(rest * 2)) bits++;
  return 4 * bits;
}

/** `%` and `//` are slower when the quotient is very large. */
export function remainderCost(a: number, b: number): number {
  return Math.abs(a / b) < 1e15 ? 10 : 1000;
}

/** Rounding to a number of digits uses BigInts, which are longer for values far from 1. */
export function roundCost(value: number, digits = 0): number {
  if (digits === 0) return 0;
  const size = Math.abs(value);
  return (size === 0 || (size > 1e-9 && size < 1e15)) && Math.abs(digits) < 20 ? 300 : 10_000;
}
