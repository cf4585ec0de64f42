import { levenshtein } from "./deferred.ts";

/** An expected failure. The user needs to see only its message, and no stack trace. */
export class KnownError extends Error {}

/** An error in something that the user supplied, such as a flag, an option or a file. */
export class InputError extends KnownError {
  /** Returns a copy of this error with `place`, such as a file and line, before its message. */
  at(place: string): InputError {
    return new InputError(`${place}: ${this.message}`, { cause: this });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Returns the result of `read`. If `read` throws, rethrows the error as an `InputError` prefixed
 * with `place`, such as a file and line.
 */
export function withErrorPlace<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof InputError) throw cause.at(place);
    // Other known errors, such as a full disk, are not caused by the input.
    if (cause instanceof KnownError) throw cause;
    throw new InputError(`${place}: ${messageOf(cause)}`, { cause });
  }
}

/** Formats a value as JSON for a message, truncated to 60 characters. */
export function quote(value: unknown): string {
  const text = typeof value === "number" ? String(value) : JSON.stringify(value) ?? "nothing";
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** Returns ` Did you mean "x"?` if a known word is close to `word`, or else an empty string. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length < 3 || word.length > 100) return "";
  const lower = word.toLowerCase();
  const { closest, distance } = levenshtein;
  const near = closest(lower, known);
  return distance(lower, near) <= Math.max(2, word.length / 3) ? ` Did you mean "${near}"?` : "";
}
