// The runner's side of a bot file that plays ahead. It trusts the sandbox for answers alone.

import { InputError } from "../../../games/core/errors.ts";
import { BotFailure, botRng, drawBotSeed, StrictDriver } from "../../../replays/play/bot.ts";
import type { Driver, Pending } from "../../../replays/play/driver.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { answerIn, Child, type Message, START_UP_MS } from "../child.ts";
import { type Item, type Order, SEND_MS, tally } from "./messages.ts";

/**
 * The sandbox's game is not the runner's, or the bot has failed and nothing shows at which step.
 * No one is to blame yet: the game must be played again, a step at a time.
 */
export class OutOfStep extends Error {}

export class Ahead {
  #child: Child | undefined;
  #closed = false;
  /** The seeds that are still to be played, last first, and whether the process has been told. */
  #seeds: number[] = [];
  #ordered = false;
  #items: unknown[] = [];
  #read = 0;
  #extraMs = 0;
  /** Whether the process has failed in this game, and the bot has forfeited it. */
  #blamed = false;

  constructor(
    readonly command: string[],
    readonly order: Omit<Order, "games">,
    readonly timeoutMs: number,
  ) {}

  /** Names the next games. Each must then be played in turn, with `begin` and `end`. */
  expect(seeds: number[]): void {
    this.#seeds = seeds.toReversed();
    this.#ordered = false;
  }

  begin(session: SessionEngine): Driver {
    if (this.#closed) throw new InputError("the bot was stopped");
    if (!this.#child || this.#blamed) {
      this.#child = new Child(this.command, { streams: true });
      this.#child.expected = ["ahead"];
      this.#extraMs = START_UP_MS;
      this.#blamed = this.#ordered = false;
    }
    if (!this.#ordered) {
      const games = this.#seeds.toReversed().map((seed) => [seed, drawBotSeed(botRng(seed))]);
      this.#child.send(JSON.stringify({ ...this.order, games }));
      this.#ordered = true;
    }
    this.#seeds.pop();
    return new AheadDriver(session, this);
  }

  /** The bot's next answer, at once if it has arrived. */
  next(): unknown {
    const item = this.#items[this.#read];
    if (typeof item !== "string" && typeof item !== "number") return this.#awaitAnswer();
    this.#read++;
    this.#extraMs = 0;
    return item;
  }

  /** Throws {@link OutOfStep} unless the sandbox's game has ended as `session` has. */
  async end(session: SessionEngine): Promise<void> {
    if (this.#blamed) return;
    const item = await this.#take(this.timeoutMs + START_UP_MS).catch((error) => {
      throw error instanceof BotFailure ? new OutOfStep() : error;
    });
    if (Object(item).over !== tally(session)) throw new OutOfStep();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#child?.close();
  }

  async #awaitAnswer(): Promise<unknown> {
    const timeoutMs = this.timeoutMs + this.#extraMs, start = performance.now();
    let item: unknown, noticed = false;
    try {
      item = await this.#take(timeoutMs);
      if (Object(item).notice) {
        noticed = true;
        this.#child!.send("");
        const spent = performance.now() - start;
        // More than all of the time can have passed only while the runner was suspended.
        item = await this.#take(timeoutMs, spent < timeoutMs ? timeoutMs - spent : timeoutMs);
      }
    } catch (error) {
      if (!(error instanceof BotFailure)) throw error;
      // A bot that hangs has had all its answers sent. Any other failure may have overtaken some.
      this.#blamed = noticed || error.reason === "bot_hung";
      throw this.#blamed ? error : new OutOfStep();
    }
    this.#extraMs = 0;
    if (typeof item !== "object" || item === null) return item;
    const { over, notice } = item as Item;
    if (over !== undefined || notice) throw new OutOfStep();
    return answerIn(item as Message);
  }

  async #take(timeoutMs: number, leftMs = timeoutMs): Promise<unknown> {
    if (this.#read === this.#items.length) {
      const { ahead } = await this.#child!.receive(timeoutMs, leftMs + SEND_MS);
      if (!Array.isArray(ahead) || ahead.length === 0) throw new OutOfStep();
      [this.#items, this.#read] = [ahead, 0];
    }
    return this.#items[this.#read++];
  }
}

class AheadDriver extends StrictDriver {
  constructor(session: SessionEngine, readonly ahead: Ahead) {
    super(session, ahead.order.reactionMs);
  }

  reply(): Pending {
    const answer = this.ahead.next();
    return answer instanceof Promise
      ? answer.then((given) => this.accept(given))
      : this.accept(answer);
  }
}
