// The part of `verify` that a pool's threads do: loading a session, and running it again.

import { InputError, withErrorPlace } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { errorPlace, reproduceCrash } from "../../../replays/session/crash.ts";
import { hasCrashed, type Log } from "../../../replays/session/log.ts";
import { gameStack, stackLines, thrownText } from "../../../replays/session/stack.ts";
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
import type { Job, Pauser } from "../../process/pool-chunk.ts";

/** A recorded crash, and whether the game still crashes there. */
export interface CrashVerdict {
  step: number;
  /** In words, as in `at step 2, on the answer "boom"`. */
  place: string;
  /** Null if the session is from a release that did not keep the fatal answer. */
  stillCrashes: boolean | null;
  /** Today's message if it still crashes, and else the recorded one. */
  message: string | null;
  /** Today's stack, in the game's own files. */
  stack: string[];
}

/** What was found out about an item. It is empty for a session that was deleted meanwhile. */
export interface Verdict {
  id?: string;
  steps?: number;
  mismatch?: Mismatch;
  crash?: CrashVerdict;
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
      if (mismatch) return { id: log.id, mismatch };
      if (!hasCrashed(log)) return { steps: log.steps };
      const crash = withErrorPlace(name, () => crashVerdict(game, log));
      return { id: log.id, steps: log.steps, crash };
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

function crashVerdict(game: Game, log: Log): CrashVerdict {
  const { error, steps } = log;
  if (!error) {
    return {
      step: steps + 1,
      place: `after step ${steps}`,
      stillCrashes: null,
      message: null,
      stack: [],
    };
  }
  const today = reproduceCrash(game, log);
  return {
    step: error.step,
    place: errorPlace(error),
    stillCrashes: today !== undefined,
    message: today ? thrownText(today.cause) : error.message,
    stack: stackLines(gameStack(today?.cause), Deno.cwd()),
  };
}
