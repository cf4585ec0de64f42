// Runs the bots of matches in worker threads, so that a slow bot does not block the server.

import { setTimeout as delay } from "node:timers/promises";
import { ThreadError, ThreadTimeout, WorkerThread } from "../../../bench/thread.ts";
import { messageOf, quote } from "../../../games/core/errors.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../../replays/play/defaults.ts";
import { logBotFailure } from "../../../replays/play/notes.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import type { Log } from "../../../replays/session/log.ts";
import type { GameEntry } from "../registry.ts";
import { inputsOnly } from "../replay-data.ts";

/** Asks for the next answer in a match of the game `module`, or frees a closed match's bots. */
export type BotRequest = { module: string; log: Log } | { forget: string };

/**
 * A bot's answer, or its forfeit: a `reason` for the log's `stopped`, and a `message` for the
 * organiser.
 */
export type BotReply = { typed: string } | { reason: string; message: string };

/** Once a thread has spent this long on one answer, other requests go to another thread. */
const SLOW_MS = 500;
const MAX_THREADS = 8;
/** A thread enforces a bot's time limit itself. This longer timeout catches a thread that hangs. */
const THREAD_TIMEOUT_MS = 3 * DEFAULT_TIMEOUT_MS;
const POLL_MS = 20;

interface BotThread {
  worker: WorkerThread<BotRequest, BotReply>;
  /** When the current request was sent. Absent while idle. A thread takes one request at a time. */
  busySince?: number;
}

/**
 * A pool of bot threads. One thread serves all matches while their bots are fast. While a bot is
 * slow, the other matches move to another thread, which recreates their bots, as after a restart.
 */
export class BotPool implements Disposable {
  readonly #threads: BotThread[] = [];
  /** The thread that has each match's bots, by the session's id. */
  readonly #threadOf = new Map<string, BotThread>();
  #isDisposed = false;

  /** Returns the reply of the bot whose turn it is. Never rejects: a failure becomes a forfeit. */
  async answer({ name }: GameEntry, { id, ask, log }: SessionEngine): Promise<BotReply> {
    if (ask.kind === "reaction") return { typed: String(DEFAULT_REACTION_MS) };
    const call = (): Promise<BotReply> => this.#call(id, { module: name, log: inputsOnly(log) });
    // The thread may have crashed because of another match's bot, so retry once, unless it timed
    // out.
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

  /**
   * Returns an idle thread for match `id`, starting one if need be, or undefined if it must wait.
   */
  #freeThread(id: string): BotThread | undefined {
    if (this.#isDisposed) throw new ThreadError("the server is stopping");
    const now = performance.now();
    const current = this.#threadOf.get(id);
    const responsive = this.#threads.filter(({ busySince = now }) => now - busySince < SLOW_MS);
    if (responsive.length === 0 && this.#threads.length < MAX_THREADS) {
      this.#threads.push({ worker: new WorkerThread(import.meta.resolve("./bots-worker.ts")) });
      return this.#threads.at(-1);
    }
    const candidates = current && responsive.includes(current) ? [current] : responsive;
    return candidates.find(({ busySince }) => busySince === undefined);
  }
}

/**
 * Plays a bot's answer. If the bot failed or its answer is illegal, forfeits its seat and returns a
 * message for the organiser.
 */
export function playBotReply(session: SessionEngine, reply: BotReply): string | undefined {
  const fail = (reason: string, input: string | null, message: string): string => {
    logBotFailure(session, { input, message, trace: null });
    session.forfeit(reason);
    return message;
  };
  if ("reason" in reply) return fail(reply.reason, null, reply.message);
  const refusal = session.answer(reply.typed);
  if (!refusal) return;
  const answered = `answered ${quote(reply.typed)} at step ${session.steps + 1}`;
  return fail("bot_illegal", reply.typed, `the bot ${answered}: ${refusal.refused}`);
}
