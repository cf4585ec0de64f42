// Checks a game in new worker threads, where no earlier game can have left state in its module.

import { InputError, messageOf } from "../../games/core/errors.ts";
import type { Header } from "../../replays/session/header.ts";
import { WorkerThread } from "../thread.ts";
import { compare, faultOf, type FaultReport } from "./find-fault.ts";
import { describeCall } from "./forbidden-calls.ts";
import { progress } from "./progress.ts";

/** One game's header and answers, as plain data that can be sent to a worker. */
export interface TestCase {
  /** A built-in game's id, or a module's path. */
  name: string;
  header: Header;
  typed: string[];
}

export type WorkerRequest = TestCase & Pick<typeof progress, "supervised">;

async function inWorker(testCase: TestCase): Promise<FaultReport> {
  using thread = new WorkerThread<WorkerRequest, FaultReport>(import.meta.resolve("./worker.ts"));
  return await thread.call({ ...testCase, supervised: progress.supervised }).catch((error) => {
    throw new InputError(`${testCase.name}: ${messageOf(error)}`);
  });
}

/**
 * Examines a game in two newly loaded copies of its module. The copies disagree if the module reads
 * the clock or uses randomness while it loads.
 */
export async function findFaultInIsolation(testCase: TestCase): Promise<FaultReport> {
  const [first, second] = await Promise.all([inWorker(testCase), inWorker(testCase)]);
  if (first.fault || second.fault) return first.fault ? first : second;
  try {
    compare(
      first.snapshots,
      second.snapshots,
      "nondeterminism",
      "differs each time the module is loaded",
    );
    return first;
  } catch (error) {
    const fault = faultOf(error)!;
    const call = first.callAtLoad;
    if (call) fault.message += `; as it loads, it calls ${describeCall(call)}`;
    return { ...first, fault: { ...fault, frames: call?.site?.stack } };
  }
}
