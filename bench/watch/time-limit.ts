// Stops an edit that loops for ever, so that the next save can mend it.

import { createContext, Script } from "node:vm";
import { InputError } from "../../games/core/errors.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import type { Work } from "../../replays/session/work.ts";

const LIMIT_MS = 10_000;

/** A script's timeout is the only way to interrupt code that runs in this thread. */
const CALL = new Script("batch()");
const context = createContext({});

/** Runs `work` to its end. Throws if one batch takes too long, unless the work limit is off. */
export function runWithTimeLimit<T>(work: Work<T>): T {
  context.batch = () => work.next();
  try {
    while (true) {
      const { done, value } = CALL.runInContext(context, workLimit.on ? { timeout: LIMIT_MS } : {});
      if (done) return value;
    }
  } catch (error) {
    if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new InputError(
      `The game was stopped after ${LIMIT_MS / 1000} seconds, as it may be in an endless loop. ` +
        "If it is only slow, add --no-work-limit.",
    );
  } finally {
    context.batch = undefined;
  }
}
