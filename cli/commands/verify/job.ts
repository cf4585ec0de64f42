// The part of `verify` that a pool's threads do: loading a session, and running it again.

import { InputError, withErrorPlace } from "../../../games/core/errors.ts";
import type { Log } from "../../../replays/session/log.ts";
import { type Mismatch, verifyInBatches } from "../../../replays/session/verify.ts";
import { damagedTables, unlessDamaged } from "../../../replays/store/db/damage.ts";
import { loadSession } from "../../../replays/store/sessions/sessions.ts";
import type { SessionFlags } from "../../flags/shared.ts";
import { gameFinder } from "../../lookup/games.ts";
import {
  type DatabaseItem,
  ItemDatabase,
  type NamedItem,
  type StoredItem,
} from "../../lookup/session-items.ts";
import { isFilePath, loadLog, readRecordingFile } from "../../lookup/sessions.ts";
import type { Job, Pauser } from "../../process/pool.ts";

/** What was found out about an item. It is empty for a session that was deleted meanwhile. */
export interface Verdict {
  id?: string;
  steps?: number;
  mismatch?: Mismatch;
  /** Why the session could not be run. */
  error?: string;
  /** The damaged tables of a database, or those that keep a session from being read. */
  damaged?: string[];
}

type VerifyItem = NamedItem | DatabaseItem | StoredItem;

export const job: Job<SessionFlags, VerifyItem, Verdict> = {
  url: import.meta.url,
  async open(flags) {
    const find = await gameFinder(flags);
    const database = new ItemDatabase();

    async function verify(name: string, log: Log, pauser: Pauser): Promise<Verdict> {
      const game = withErrorPlace(name, () => find(log));
      const mismatch = await pauser.runItem(verifyInBatches(game, log))
        .catch((error) => Promise.reject(error instanceof InputError ? error.at(name) : error));
      return mismatch ? { id: log.id, mismatch } : { steps: log.steps };
    }

    async function check(item: VerifyItem, pauser: Pauser): Promise<Verdict> {
      if ("name" in item) {
        const { name } = item;
        const log = isFilePath(name)
          ? await readRecordingFile(name, () => pauser.pause())
          : await loadLog(flags, name);
        return verify(name, log, pauser);
      }
      const db = database.of(item);
      if (!("id" in item)) return { damaged: await pauser.runItem(damagedTables(db, true)) };
      const loaded = unlessDamaged(() => [loadSession(db, item.id, item.key)]);
      if (!loaded) return { damaged: ["sessions"] };
      return loaded[0] ? verify(item.id, loaded[0], pauser) : {};
    }

    return {
      run: (item, pauser) =>
        check(item, pauser).catch((error) =>
          error instanceof InputError ? { error: error.message } : Promise.reject(error)
        ),
      close: () => database.close(),
    };
  },
};
