import { InputError, messageOf } from "../../games/core/errors.ts";
import type { Header } from "../../replays/session/header.ts";
import { WorkerThread } from "../thread.ts";
import { progress } from "./endless.ts";
import { compare, type Examination, faultOf } from "./examine.ts";

/** One game, as data that a worker can be sent. */
export interface Trial {
  /** A built-in game's id, or a module's path. */
  name: string;
  header: Header;
  typed: string[];
}

export type TrialRequest = Trial & Pick<typeof progress, "watched">;

async function inWorker(trial: Trial): Promise<Examination> {
  using thread = new WorkerThread<TrialRequest, Examination>(import.meta.resolve("./worker.ts"));
  return await thread.call({ ...trial, watched: progress.watched }).catch((error) => {
    throw new InputError(`${trial.name}: ${messageOf(error)}`);
  });
}

/**
 * Examines a game in two newly loaded copies of its module. No earlier game can have left state in
 * them, and they disagree if the module reads the clock or rolls dice as it loads.
 */
export async function examineAfresh(trial: Trial): Promise<Examination> {
  const [first, second] = await Promise.all([inWorker(trial), inWorker(trial)]);
  if (first.fault || second.fault) return first.fault ? first : second;
  try {
    compare(first.seen, second.seen, "nondeterminism", "differs each time the module is loaded");
    return first;
  } catch (error) {
    return { ...first, fault: faultOf(error) };
  }
}
