// The bots of matches think in worker threads, so that the server goes on answering people.

import { setTimeout as delay } from "node:timers/promises";
import { ThreadError, ThreadTimeout, WorkerThread } from "../../../bench/thread.ts";
import { messageOf, quote } from "../../../games/core/errors.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../../replays/play/defaults.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import type { Log } from "../../../replays/session/log.ts";
import type { GameEntry } from "../registry.ts";
import { inputsOnly } from "../replay-data.ts";

/** Asks for the next answer in a match of the game `module`, or says that a match has closed. */
export type BotRequest = { module: string; log: Log } | { forget: string };

/** A bot's answer, or else why it forfeits: the session's `stopped`, and words for the organiser. */
export type BotReply = { typed: string } | { reason: string; message: string };

/** A thread that has spent this long on one answer is passed over for another. */
const SLOW_MS = 500;
const MAX_THREADS = 8;
/** A thread keeps to a bot's time limit itself. This is for one that has stopped answering. */
const THREAD_TIMEOUT_MS = 3 * DEFAULT_TIMEOUT_MS;
const POLL_MS = 20;

interface BotThread {
  worker: WorkerThread<BotRequest, BotReply>;
  /** When it was given the request that it is working on. It takes one at a time. */
  busySince?: number;
}

/**
 * One thread serves all matches while their bots are quick. While a bot is slow, the other matches
 * move to another thread, where their bots are made anew, as they are after a restart.
 */
export class BotPool implements Disposable {
  readonly #threads: BotThread[] = [];
  /** The thread that has each match's bots, by the session's id. */
  readonly #threadOf = new Map<string, BotThread>();
  #isDisposed = false;

  /** The reply of the bot whose turn it is. It never rejects. */
  async answer({ name }: GameEntry, { id, ask, log }: SessionEngine): Promise<BotReply> {
    if (ask.kind === "reaction") return { typed: String(DEFAULT_REACTION_MS) };
    const call = (): Promise<BotReply> => this.#call(id, { module: name, log: inputsOnly(log) });
    // A thread may have crashed because of another match's bot, so this one gets a second try.
    return await call()
      .catch((error) => error instanceof ThreadTimeout ? Promise.reject(error) : call())
      .catch((error) => ({
        reason: error instanceof ThreadTimeout ? "bot_hung" : "bot_threw",
        message: `the bot failed: ${messageOf(error)}`,
      }));
  }

  forget(id: string): void {
    const thread = this.#threadOf.get(id);
    this.#threadOf.delete(id);
    if (!this.#isDisposed) thread?.worker.call({ forget: id }).catch(() => {});
  }

  [Symbol.dispose](): void {
    this.#isDisposed = true;
    for (const { worker } of this.#threads) worker[Symbol.dispose]();
  }

  async #call(id: string, request: BotRequest): Promise<BotReply> {
    let thread: BotThread | undefined;
    while (!(thread = this.#freeThread(id))) await delay(POLL_MS);
    if (this.#threadOf.get(id) !== thread) this.forget(id);
    this.#threadOf.set(id, thread);
    thread.busySince = performance.now();
    try {
      return await thread.worker.call(request, THREAD_TIMEOUT_MS);
    } finally {
      thread.busySince = undefined;
    }
  }

  /** A thread that can take a match's request now, or nothing if the match is to wait. */
  #freeThread(id: string): BotThread | undefined {
    if (this.#isDisposed) throw new ThreadError("the server is stopping");
    const now = performance.now(), own = this.#threadOf.get(id);
    const quick = this.#threads.filter(({ busySince = now }) => now - busySince < SLOW_MS);
    if (quick.length === 0 && this.#threads.length < MAX_THREADS) {
      this.#threads.push({ worker: new WorkerThread(import.meta.resolve("./bots-worker.ts")) });
      return this.#threads.at(-1);
    }
    const wanted = own && quick.includes(own) ? [own] : quick;
    return wanted.find(({ busySince }) => busySince === undefined);
  }
}

/** Plays a bot's answer, or else forfeits its seat. Returns why it forfeits, if it does. */
export function playBotReply(session: SessionEngine, reply: BotReply): string | undefined {
  if ("reason" in reply) {
    session.forfeit(reply.reason);
    return reply.message;
  }
  const refusal = session.answer(reply.typed);
  if (!refusal) return;
  session.forfeit("bot_illegal");
  return `the bot answered ${quote(reply.typed)} at step ${session.steps + 1}: ${refusal.refused}`;
}
