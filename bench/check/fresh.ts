import { InputError } from "../../games/errors.ts";
import { workLimit } from "../../games/work-limit.ts";
import type { Header } from "../../replays/header.ts";
import { progress } from "./endless.ts";
import { compare, type Examination, faultOf } from "./examine.ts";

/** One game, as data that a worker can be sent. */
export interface Trial {
  /** A built-in game's id, or a module's path. */
  name: string;
  header: Header;
  typed: string[];
}

function inWorker(trial: Trial): Promise<Examination> {
  const worker = new Worker(import.meta.resolve("./worker.ts"), { type: "module" });
  return new Promise<Examination>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new InputError(`${trial.name}: ${event.message}`));
    };
    worker.postMessage({ ...trial, limited: workLimit.on, watched: progress.watched });
  }).finally(() => worker.terminate());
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
