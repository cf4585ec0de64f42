import { InputError, KnownError, messageOf } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";

/** Thrown when a log differs from the result of running its game again. */
export class VerificationError extends InputError {
  override at(place: string): VerificationError {
    return new VerificationError(`${place}: ${this.message}`, { cause: this });
  }
}

/** Thrown when a database or an output file cannot be read or written. */
export class StorageError extends KnownError {}

/** Wraps an error thrown by a game's own code. The log keeps the steps before the failed one. */
export class GameError extends InputError {
  constructor(game: Game, readonly step: number, cause: unknown) {
    // For a bug, add its location in the game's source. An `InputError`, such as a bad setting,
    // needs no location.
    const place = cause instanceof Error && !(cause instanceof InputError) &&
      cause.stack?.match(/file:[^\s)]+/g)?.find((url) => !url.includes("/games/core/rng.ts:"));
    const suffix = place ? ` (${place.split("/").at(-1)})` : "";
    super(`${game.id} stopped at step ${step}: ${messageOf(cause)}${suffix}`, { cause });
  }
}
