// The runner's side of a sandbox that runs the games as well as the bot file. The runner replays
// the streamed answers, and trusts nothing else that the sandbox sends.

import { InputError } from "../../../games/core/errors.ts";
import { BotFailure, botRng, drawBotSeed } from "../../../replays/play/bot.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { Child, START_UP_MS } from "../child.ts";
import type { LaunchOptions } from "../launch.ts";
import { type BotMessage, requireAnswer } from "../reply.ts";
import { fingerprint, FLUSH_INTERVAL_MS, type PlayRequest, type StreamEvent } from "./messages.ts";

/**
 * The sandbox's game differs from the runner's, or the bot failed at an unknown step. This is not a
 * forfeit: the game must be played again, step by step.
 */
export class DesyncError extends Error {}

export class AnswerStream {
  #child: Child | undefined;
  #closed = false;
  /** The seeds that are still to be played, in reverse order. */
  #seeds: number[] = [];
  /** Whether the current process has been sent those seeds. */
  #seedsSent = false;
  #items: unknown[] = [];
  /** The index of the next unread item. */
  #nextIndex = 0;
  #extraMs = 0;
  /** Whether the process failed during this game, so that the bot forfeited the game. */
  #forfeited = false;

  constructor(
    readonly command: string[],
    readonly settings: Omit<PlayRequest, "games">,
    readonly timeoutMs: number,
    readonly options: LaunchOptions = {},
  ) {}

  /**
   * Sets the seeds of the next games. Each must then be played in order, with `begin` and `end`.
   */
  setSeeds(seeds: number[]): void {
    this.#seeds = seeds.toReversed();
    this.#seedsSent = false;
  }

  begin(): void {
    if (this.#closed) throw new InputError("the bot was stopped");
    if (!this.#child || this.#forfeited) {
      this.#child = new Child(this.command, { ...this.options, streams: true });
      this.#child.replyFields = ["ahead"];
      this.#extraMs = START_UP_MS;
      this.#forfeited = this.#seedsSent = false;
    }
    if (!this.#seedsSent) {
      const games = this.#seeds.toReversed().map((seed) => [seed, drawBotSeed(botRng(seed))]);
      this.#child.send(JSON.stringify({ ...this.settings, games }));
      this.#seedsSent = true;
    }
    this.#seeds.pop();
  }

  get isStarting(): boolean {
    return this.#extraMs > 0;
  }

  async readLog(): Promise<string> {
    return await this.#child?.readLog() ?? "";
  }

  /** Returns the bot's next answer if it has arrived, or else a promise of it. */
  next(): unknown {
    const item = this.#items[this.#nextIndex];
    if (typeof item !== "string" && typeof item !== "number") return this.#awaitAnswer();
    this.#nextIndex++;
    this.#extraMs = 0;
    return item;
  }

  /** Throws {@link DesyncError} unless the sandbox's game ended in the same way as `session`. */
  async end(session: SessionEngine): Promise<void> {
    if (this.#forfeited) return;
    const item = await this.#nextItem(this.timeoutMs + START_UP_MS).catch((error) => {
      throw error instanceof BotFailure ? new DesyncError() : error;
    });
    if (Object(item).over !== fingerprint(session)) throw new DesyncError();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#child?.close();
  }

  async #awaitAnswer(): Promise<unknown> {
    const timeoutMs = this.timeoutMs + this.#extraMs;
    const start = performance.now();
    let item: unknown;
    let noticed = false;
    try {
      item = await this.#nextItem(timeoutMs);
      if (Object(item).notice) {
        noticed = true;
        this.#child!.send("");
        const spent = performance.now() - start;
        // The whole timeout can have elapsed only if the runner was suspended, so start it again.
        item = await this.#nextItem(timeoutMs, spent < timeoutMs ? timeoutMs - spent : timeoutMs);
      }
    } catch (error) {
      if (!(error instanceof BotFailure)) throw error;
      // If the bot hung, all its answers have been flushed, so the step is known. Any other failure
      // without a notice may have arrived before answers that were still buffered.
      this.#forfeited = noticed || error.reason === "bot_hung";
      throw this.#forfeited ? error : new DesyncError();
    }
    this.#extraMs = 0;
    if (typeof item !== "object" || item === null) return item;
    const { over, notice } = item as StreamEvent;
    if (over !== undefined || notice) throw new DesyncError();
    return requireAnswer(item as BotMessage);
  }

  async #nextItem(timeoutMs: number, leftMs = timeoutMs): Promise<unknown> {
    if (this.#nextIndex === this.#items.length) {
      const { ahead } = await this.#child!.receive(timeoutMs, leftMs + FLUSH_INTERVAL_MS);
      if (!Array.isArray(ahead) || ahead.length === 0) throw new DesyncError();
      this.#items = ahead;
      this.#nextIndex = 0;
    }
    return this.#items[this.#nextIndex++];
  }
}
