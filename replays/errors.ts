import { InputError, KnownError } from "../games/errors.ts";

/** A session is not what its seed, options and inputs give. */
export class VerificationError extends InputError {
  override at(place: string): VerificationError {
    return new VerificationError(`${place}: ${this.message}`, { cause: this });
  }
}

/** A database or an output file cannot be read or written. */
export class StorageError extends KnownError {}
