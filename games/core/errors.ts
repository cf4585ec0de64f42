import { levenshtein } from "./deferred.ts";

/** A failure that reprise foresees. Its message is all that the user needs to see. */
export class KnownError extends Error {}

/** Something that the user gave is wrong. */
export class InputError extends KnownError {
  /** The same error, said to be at `place`. */
  at(place: string): InputError {
    return new InputError(`${place}: ${this.message}`, { cause: this });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `read`, and reports its failure as bad input at `place`, such as a file and line. */
export function at<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof InputError) throw cause.at(place);
    // Such as a full disk, which is no fault of the input.
    if (cause instanceof KnownError) throw cause;
    throw new InputError(`${place}: ${messageOf(cause)}`, { cause });
  }
}

/** A user's value, short enough for a message. */
export function quote(value: unknown): string {
  const text = typeof value === "number" ? String(value) : JSON.stringify(value) ?? "nothing";
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** ` Did you mean "x"?` where a known word is close to `word`, or else nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length < 3 || word.length > 100) return "";
  const lower = word.toLowerCase();
  const { closest, distance } = levenshtein;
  const near = closest(lower, known);
  return distance(lower, near) <= Math.max(2, word.length / 3) ? ` Did you mean "${near}"?` : "";
}
