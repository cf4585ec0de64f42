// The part of `import` that a pool's threads do, which is all but the writing.

import { InputError } from "../../../games/core/errors.ts";
import { VerificationError } from "../../../replays/session/errors.ts";
import type { Log } from "../../../replays/session/log.ts";
import { damagedTables } from "../../../replays/store/db/damage.ts";
import { DatabaseError } from "../../../replays/store/db/errors.ts";
import { verifyForImport } from "../../../replays/store/sessions/import.ts";
import { loadSession } from "../../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../../flags/shared.ts";
import { gameFinder } from "../../lookup/games.ts";
import {
  type DatabaseItem,
  ItemDatabase,
  type NamedItem,
  type StoredItem,
} from "../../lookup/session-items.ts";
import { readRecordingFile } from "../../lookup/sessions.ts";
import type { Job, Pauser } from "../../process/pool-chunk.ts";

export type ImportItem = NamedItem | DatabaseItem | StoredItem;

/** What was found out about an item. It is empty for a session that was deleted meanwhile. */
export interface Checked {
  /** A session that is ready to be stored. */
  log?: Log;
  /** A database's damaged tables. */
  damaged?: string[];
  /** Why the item is refused. */
  error?: string;
  isMismatch?: boolean;
}

/** Returns the item's name in messages. */
export function sourceOf(item: ImportItem): string {
  return "name" in item ? item.name : "id" in item ? `${item.db}, session ${item.id}` : item.db;
}

/** Runs `read` on a database being imported, and reports its errors as bad input. */
export function readSource<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof DatabaseError ? new InputError(`${source}: ${error.reason}`) : error;
  }
}

export const job: Job<SessionFlags, ImportItem, Checked> = {
  url: import.meta.url,
  async open(flags) {
    const find = await gameFinder(flags);
    const database = new ItemDatabase();

    async function check(item: ImportItem, pauser: Pauser): Promise<Checked> {
      const source = sourceOf(item);
      let log: Log | undefined;
      if ("name" in item) log = await readRecordingFile(source, () => pauser.pause());
      else {
        const db = readSource(source, () => database.of(item));
        if (!("id" in item)) return { damaged: await pauser.runItem(damagedTables(db)) };
        log = readSource(source, () => loadSession(db, item.id, item.key));
      }
      try {
        return { log: log && await pauser.runItem(verifyForImport(find(log), log)) };
      } catch (error) {
        throw error instanceof InputError ? error.at(source) : error;
      }
    }

    return {
      run: (item, pauser) =>
        check(item, pauser).catch((error) =>
          error instanceof InputError
            ? { error: error.message, isMismatch: error instanceof VerificationError }
            : Promise.reject(error)
        ),
      close: () => database.close(),
    };
  },
};
