interface Waiter<Request, Result> {
  client: string;
  key: string | undefined;
  request: Request;
  reply: PromiseWithResolvers<Result>;
}

export interface QueueOptions {
  /** Who is asking. */
  client: string;
  /** Requests with the same key can be answered by one job. One with no key is answered alone. */
  key?: string;
  /** Takes the request out of the queue, and rejects it, unless its job has started. */
  signal?: AbortSignal;
}

/**
 * A queue in which clients take turns, with one job at a time each. Waiting requests that have the
 * same key are passed to `work` together. A request never joins a job that has started, because
 * that job may have read what has changed since.
 */
export class FairQueue<Request, Result> {
  /** Each client's waiting requests. The client whose turn is next comes first. */
  readonly #waiting = new Map<string, Set<Waiter<Request, Result>>>();
  readonly #busyClients = new Set<string>();
  readonly #busyKeys = new Set<string>();

  /** `work` returns a result for each request, in order. */
  constructor(
    readonly maxJobs: number,
    readonly work: (requests: Request[]) => Promise<Result[]>,
  ) {}

  async add(request: Request, { client, key, signal }: QueueOptions): Promise<Result> {
    signal?.throwIfAborted();
    const waiter = { client, key, request, reply: Promise.withResolvers<Result>() };
    this.#waiting.set(client, (this.#waiting.get(client) ?? new Set()).add(waiter));
    signal?.addEventListener("abort", () => {
      if (this.#remove(waiter)) waiter.reply.reject(signal.reason);
    });
    this.#startJobs();
    return await waiter.reply.promise;
  }

  /** Returns whether `waiter` was still waiting. */
  #remove(waiter: Waiter<Request, Result>): boolean {
    const waiters = this.#waiting.get(waiter.client);
    if (!waiters?.delete(waiter)) return false;
    if (waiters.size === 0) this.#waiting.delete(waiter.client);
    return true;
  }

  #startJobs(): void {
    for (const [client, waiters] of this.#waiting) {
      if (this.#busyClients.size >= this.maxJobs) return;
      if (this.#busyClients.has(client)) continue;
      const next = waiters.values().find(({ key }) => !key || !this.#busyKeys.has(key));
      if (next) this.#run(next);
    }
  }

  async #run(first: Waiter<Request, Result>): Promise<void> {
    const { client, key } = first;
    const job = key
      ? [...this.#waiting.values()].flatMap((all) => [...all].filter((one) => one.key === key))
      : [first];
    for (const waiter of job) this.#remove(waiter);
    this.#busyClients.add(client);
    if (key) this.#busyKeys.add(key);
    try {
      const results = await this.work(job.map(({ request }) => request));
      job.forEach(({ reply }, i) => reply.resolve(results[i]));
    } catch (error) {
      for (const { reply } of job) reply.reject(error);
    }
    this.#busyClients.delete(client);
    if (key) this.#busyKeys.delete(key);
    const rest = this.#waiting.get(client);
    if (this.#waiting.delete(client)) this.#waiting.set(client, rest!);
    this.#startJobs();
  }
}
