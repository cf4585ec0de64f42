import { InputError, quote } from "./errors.ts";

/** A source of chance whose every draw has a name. */
export interface Rng {
  /** A uniform whole number from `min` to `max`, both included, of at most 2^32 values. */
  int(label: string, min: number, max: number): number;
}

const WORD = 4294967296;

/** MurmurHash3's finaliser: a bijection in which each bit of `x` moves every bit of the result. */
function mix(x: number): number {
  x = Math.imul(x ^ x >>> 16, 0x85ebca6b);
  x = Math.imul(x ^ x >>> 13, 0xc2b2ae35);
  return x ^ x >>> 16;
}

/** One label's numbers: Chris Doty-Humphrey's sfc32. Stored sessions depend on every bit of it. */
class Stream {
  #a = 0;
  #b = 0;
  #c = 0;
  #counter = 1;

  constructor(seed: number, readonly label: string) {
    if (typeof label !== "string" || !/^[^\p{Cc}\p{Cs}]{1,100}$/u.test(label)) {
      throw new RangeError(`a draw's label is 1 to 100 printable characters, not ${quote(label)}`);
    }
    let hash = 0x811c9dc5 | 0;
    for (let i = 0; i < label.length; i++) hash = mix(hash ^ label.charCodeAt(i));
    // For one label, distinct seeds give distinct states, as each line can be undone.
    this.#a = mix(seed % WORD ^ hash);
    this.#b = mix(Math.floor(seed / WORD) ^ this.#a);
    this.#c = mix(this.#b + hash | 0);
    for (let i = 0; i < 12; i++) this.next();
  }

  next(): number {
    const b = this.#b, c = this.#c;
    const result = this.#a + b + this.#counter | 0;
    this.#counter = this.#counter + 1 | 0;
    this.#a = b ^ b >>> 9;
    this.#b = c + (c << 3) | 0;
    this.#c = (c << 21 | c >>> 11) + result | 0;
    return result >>> 0;
  }
}

/** Gives each label its own stream, so that one more draw of one kind moves no other kind. */
export class SeededRng implements Rng {
  readonly #seed: number;
  readonly #streams = new Map<string, Stream>();
  /** Most draws have the label of the one before. Skipping the map speeds flappy up by a tenth. */
  #latest: Stream | undefined;

  constructor(seed: number) {
    this.#seed = seed;
  }

  int(label: string, min: number, max: number): number {
    const count = max - min + 1;
    if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || count < 1 || count > WORD) {
      throw new RangeError(`the draw ${quote(label)} has the invalid range ${min} to ${max}`);
    }
    let stream = this.#latest;
    if (stream === undefined || stream.label !== label) {
      stream = this.#streams.get(label);
      if (!stream) this.#streams.set(label, stream = new Stream(this.#seed, label));
      this.#latest = stream;
    }
    // Words past the last whole bucket are drawn again, which leaves no bias.
    const bucket = Math.floor(WORD / count);
    while (true) {
      const value = Math.floor(stream.next() / bucket);
      if (value < count) return min + value;
    }
  }
}

/** Checks a seed, given as a number or as digits. */
export function readSeed(given: unknown): number {
  const seed = typeof given === "string" && /^\s*\d+\s*$/.test(given) ? Number(given) : given;
  if (typeof seed === "number" && Number.isSafeInteger(seed) && seed >= 0) return seed;
  throw new InputError(
    `a seed is a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not ${quote(given)}`,
  );
}
