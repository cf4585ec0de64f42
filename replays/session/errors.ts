import { InputError, KnownError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { gameStack, thrownText } from "./stack.ts";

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
  readonly #engine: object | undefined;

  constructor(game: Game, readonly step: number, cause: unknown, engine?: object) {
    const [top] = gameStack(cause);
    const place = top ? ` (${top.file.split("/").at(-1)}:${top.position})` : "";
    super(`${game.id} stopped at step ${step}: ${thrownText(cause)}${place}`, { cause });
    this.#engine = engine;
  }

  /**
   * The `SessionEngine` that crashed, if an engine was running the game. After a crash in the
   * set-up, this is the only way to reach the log. `crashedSession` gives it its type.
   */
  get engine(): object | undefined {
    return this.#engine;
  }
}
