// The secret of a recorded `--hidden` batch. A whole batch draws one. Its parts cannot talk to each
// other, so each derives the same secret from a random key that every copy of the database has.

import { digest } from "../../replays/session/digest.ts";
import type { Database } from "../../replays/store/db/database.ts";
import {
  addPartKey,
  deleteSecret,
  getOrStoreSecret,
  partKeys,
  storedSecret,
  storedSecrets,
} from "../../replays/store/sessions/batches.ts";
import { newSecret } from "./hidden.ts";
import type { Plan } from "./plan.ts";

/** The prefix of the id under which a batch's parts store their secret. */
const PARTS = "parts:";

function derivedSecret(key: string, id: string): string {
  return newSecret(digest(key, id));
}

export class BatchSecret {
  readonly #id: string;
  /** Unlike `#id`, this is the same for any order of the bots. */
  readonly #partsId: string;

  constructor(readonly db: Database, game: string, { options, record, first, last }: Plan) {
    const { identities } = record!;
    this.#id = digest(game, options, identities, first, last);
    this.#partsId = PARTS + digest(game, options, identities.toSorted(), first, last);
  }

  /** Returns the secret of the batch's imported parts or of its interrupted run, or stores one. */
  open(isPart: boolean): string {
    const { db } = this;
    const stored = storedSecret(db, this.#partsId) ?? storedSecret(db, this.#id);
    if (stored) return stored;
    if (!isPart) return getOrStoreSecret(db, this.#id, newSecret());
    if (partKeys(db).length === 0) addPartKey(db);
    return getOrStoreSecret(db, this.#partsId, derivedSecret(partKeys(db)[0], this.#partsId));
  }

  /** Ends the batch, so that the same command, whole or in parts, gets new seeds. */
  finish(): void {
    const { db } = this;
    db.transaction(() => {
      deleteSecret(db, this.#id);
      if (deleteSecret(db, this.#partsId)) addPartKey(db);
    });
  }
}

/** A secret under which a database has played parts of a batch. */
export interface PartSecret {
  id: string;
  secret: string;
}

export function partSecretsOf(db: Database): PartSecret[] {
  return storedSecrets(db).filter(({ id }) => id.startsWith(PARTS));
}

/**
 * Takes a part's secret, so that the next run of its batch finds the part's games. Returns false if
 * the batch has other seeds here. A secret that was not derived from a key of this database is
 * never taken: whoever wrote the file could have chosen it.
 */
export function importPartSecret(db: Database, { id, secret }: PartSecret): boolean {
  return partKeys(db).some((key) => derivedSecret(key, id) === secret) &&
    getOrStoreSecret(db, id, secret) === secret;
}
