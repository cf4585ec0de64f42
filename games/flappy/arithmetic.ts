// Python's arithmetic on doubles. Replays need the same bits on every engine, so this file uses
// only operations whose results IEEE 754 fixes: Math.pow has changed between versions of V8.
import { InputError } from "../errors.ts";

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

export function modulo(a: number, b: number): number {
  const rest = a % divisor(b);
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

/** CPython's steps. `Math.floor(a / b)` would make `1 // 0.1` 10, not 9. */
export function floorDivide(a: number, b: number): number {
  const rest = a % divisor(b);
  const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
  const floor = Math.floor(finite(quotient));
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

/** Halves go to the even side. The exact value counts: 2.675 is below the half, and gives 2.67. */
export function round(value: number, digits = 0): number {
  if (!Number.isInteger(digits)) {
    throw new InputError(`round() takes a whole number of digits, not ${digits}`);
  }
  if (digits === 0) {
    const up = Math.round(value);
    return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
  }
  if (Math.abs(digits) > 330) return digits > 0 ? value : 0;
  let scaled = Math.abs(value), bottom = 1n;
  for (; !Number.isInteger(scaled); scaled *= 2) bottom *= 2n;
  let top = BigInt(scaled);
  const shift = BigInt("1" + "0".repeat(Math.abs(digits)));
  if (digits > 0) top *= shift;
  else bottom *= shift;
  const floor = top / bottom;
  const nearest = top % bottom * 2n + floor % 2n > bottom ? floor + 1n : floor;
  return finite(Math.sign(value) * Number(`${nearest}e${-digits}`));
}

/**
 * A double and its rounding error: about 100 bits in all. With plain doubles the errors would add
 * up, and `int(27 ** (1/3))` would not be 3.
 */
type Wide = readonly [number, number];

function wide(value: number, error: number): Wide {
  const sum = value + error;
  // Near overflow the error cannot be computed.
  return Number.isFinite(sum) ? [sum, error - (sum - value)] : [value, 0];
}

/** The leading 26 bits (Veltkamp's split), so that products of halves are exact. */
function upperHalf(value: number): number {
  const spread = value * 134217729;
  return spread - (spread - value);
}

/** Dekker's product. */
function times([a, aError]: Wide, [b, bError]: Wide): Wide {
  const a1 = upperHalf(a), a2 = a - a1, b1 = upperHalf(b), b2 = b - b1;
  const product = a * b;
  const error = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2;
  return wide(product, error + (a * bError + aError * b));
}

function squareRoot([value, error]: Wide): Wide {
  const root = Math.sqrt(value);
  const [square, squareError] = times([root, 0], [root, 0]);
  return wide(root, (value - square - squareError + error) / (2 * root));
}

function inverse(value: Wide): number {
  const guess = 1 / value[0];
  const [one, error] = times(value, [guess, 0]);
  return wide(guess, (1 - one - error) * guess)[0];
}

/** Each bit of the exponent stands for a repeated square, or a repeated root, of the base. */
export function power(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) throw new InputError("division by zero: 0 to a negative power");
  if (base < 0 && !Number.isInteger(exponent)) {
    throw new InputError(`a negative base (${base}) cannot have a fractional exponent`);
  }
  if (base === 0) return exponent === 0 ? 1 : 0;
  let result: Wide = [1, 0];
  let factor: Wide = [base, 0];
  for (let whole = Math.floor(Math.abs(exponent)); whole > 0; whole = Math.floor(whole / 2)) {
    if (whole % 2 === 1) result = times(result, factor);
    factor = times(factor, factor);
  }
  factor = [base, 0];
  for (let fraction = Math.abs(exponent) % 1; fraction > 0; fraction = fraction * 2 % 1) {
    factor = squareRoot(factor);
    if (fraction >= 0.5) result = times(result, factor);
  }
  return finite(exponent < 0 ? inverse(result) : result[0]);
}
