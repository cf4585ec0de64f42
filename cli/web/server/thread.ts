// A second thread, for work that would hold up the players' answers.

import { messageOf } from "../../../games/core/errors.ts";
import { workLimit } from "../../../games/core/work-limit.ts";

type Outcome = { serial: number } & ({ result: unknown } | { fault: string });

/** Runs the module at `url`, which calls {@link takeJobs}. */
export class Thread<Job> implements Disposable {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (outcome: Outcome) => void>();
  #serial = 0;

  constructor(url: string) {
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Outcome>) => {
      this.#waiting.get(data.serial)!(data);
      this.#waiting.delete(data.serial);
    };
  }

  async ask<Result>(job: Job): Promise<Result> {
    const serial = this.#serial++;
    this.#worker.postMessage({ serial, job, limited: workLimit.on });
    const outcome = await new Promise<Outcome>((resolve) => this.#waiting.set(serial, resolve));
    if ("fault" in outcome) throw new Error(outcome.fault);
    return outcome.result as Result;
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}

/** The thread's side: gives each job to `work`, and sends back its result or its error. */
export function takeJobs<Job>(work: (job: Job) => Promise<unknown>): void {
  const port = self as unknown as Worker;
  port.onmessage = async ({ data: { serial, job, limited } }) => {
    workLimit.on = limited;
    try {
      port.postMessage({ serial, result: await work(job) });
    } catch (error) {
      port.postMessage({ serial, fault: messageOf(error) });
    }
  };
}
