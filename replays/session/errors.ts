import { InputError, KnownError, messageOf } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";

/** A session is not what its seed, options and inputs give. */
export class VerificationError extends InputError {
  override at(place: string): VerificationError {
    return new VerificationError(`${place}: ${this.message}`, { cause: this });
  }
}

/** A database or an output file cannot be read or written. */
export class StorageError extends KnownError {}

/** A game threw. Its log holds the steps before the one that failed. */
export class GameError extends InputError {
  constructor(game: Game, readonly step: number, cause: unknown) {
    // A bug needs its place in the author's module; a bad setting explains itself.
    const place = cause instanceof Error && !(cause instanceof InputError) &&
      cause.stack?.match(/file:[^\s)]+/g)?.find((url) => !url.includes("/games/core/rng.ts:"));
    const where = place ? ` (${place.split("/").at(-1)})` : "";
    super(`${game.id} stopped at step ${step}: ${messageOf(cause)}${where}`, { cause });
  }
}
