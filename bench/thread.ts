// Remote calls to a worker thread, with error propagation and timeouts.

import { parentPort, type ResourceLimits, Worker } from "node:worker_threads";
import { InputError, KnownError, messageOf } from "../games/core/errors.ts";
import { workLimit } from "../games/core/work-limit.ts";
import { StorageError, VerificationError } from "../replays/session/errors.ts";

/** Errors lose their class between threads, so a reply carries the class's index in this list. */
const ERROR_CLASSES = [StorageError, VerificationError, InputError];

interface Call<Request> {
  id: number;
  request: Request;
  /** Whether the caller's work limit is on. Each thread has its own. */
  limited: boolean;
}

type ThreadMessage<Result> =
  | { id: number; result: Result }
  | { id: number; error: string; kind: number }
  | { uncaught: string };

/** The thread itself failed: it had an uncaught error, exited, or was terminated. */
export class ThreadError extends KnownError {}

/** A call timed out. */
export class ThreadTimeout extends ThreadError {}

/**
 * A worker thread that runs the module at `url`, which must call {@link answerCalls}. If the thread
 * fails or a call times out, every pending call rejects, and the next call starts a new thread.
 */
export class WorkerThread<Request, Result> implements Disposable {
  #worker: Worker | undefined;
  readonly #pending = new Map<number, PromiseWithResolvers<Result>>();
  #nextId = 0;

  constructor(readonly url: string, readonly resourceLimits?: ResourceLimits) {
    this.#start();
  }

  /**
   * Calls the thread's function. Rejects with the error it threw, or with a {@link ThreadError}.
   */
  async call(request: Request, timeoutMs?: number): Promise<Result> {
    const id = this.#nextId++;
    const reply = Promise.withResolvers<Result>();
    const call: Call<Request> = { id, request, limited: workLimit.on };
    (this.#worker ?? this.#start()).postMessage(call);
    this.#pending.set(id, reply);
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => {
      reply.reject(new ThreadTimeout(`no answer came in ${timeoutMs / 1000} s`));
      this.#terminate("its thread was ended, as other work there took too long");
    }, timeoutMs);
    try {
      return await reply.promise;
    } finally {
      clearTimeout(timer);
      this.#pending.delete(id);
    }
  }

  [Symbol.dispose](): void {
    this.#terminate("its thread was ended");
  }

  #start(): Worker {
    const worker = new Worker(new URL(this.url), { resourceLimits: this.resourceLimits });
    const fail = (why: string): void => void (worker === this.#worker && this.#terminate(why));
    worker.on("message", (reply: ThreadMessage<Result>) => {
      if ("uncaught" in reply) return fail(reply.uncaught);
      const call = this.#pending.get(reply.id);
      if ("result" in reply) call?.resolve(reply.result);
      else call?.reject(new (ERROR_CLASSES[reply.kind] ?? Error)(reply.error));
    });
    worker.on("error", (error) => fail(messageOf(error)));
    worker.on("exit", () => fail("its thread exited"));
    return this.#worker = worker;
  }

  /**
   * Terminates the thread and rejects the pending calls. Deno cannot stop a thread that is in an
   * endless loop, so such a thread is only abandoned.
   */
  #terminate(why: string): void {
    const worker = this.#worker;
    this.#worker = undefined;
    worker?.terminate();
    for (const call of this.#pending.values()) call.reject(new ThreadError(why));
  }
}

/**
 * Runs in the worker thread: passes each request to `answer`, and sends back the result or error.
 * An uncaught error ends the thread, unless `handleUncaught` returns true for it.
 */
export function answerCalls<Request, Result>(
  answer: (request: Request) => Result | Promise<Result>,
  handleUncaught?: (error: unknown) => boolean,
): void {
  const report = (event: Event, error: unknown): void => {
    event.preventDefault();
    if (!handleUncaught?.(error)) parentPort!.postMessage({ uncaught: messageOf(error) });
  };
  addEventListener("error", (event) => report(event, event.error));
  addEventListener("unhandledrejection", (event) => report(event, event.reason));
  parentPort!.on("message", async ({ id, request, limited }: Call<Request>) => {
    workLimit.on = limited;
    try {
      parentPort!.postMessage({ id, result: await answer(request) });
    } catch (error) {
      const kind = ERROR_CLASSES.findIndex((Class) => error instanceof Class);
      parentPort!.postMessage({ id, error: messageOf(error), kind });
    }
  });
}
