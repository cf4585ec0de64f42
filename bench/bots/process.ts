import { withoutParser } from "../../games/core/ask.ts";
import type { Bot, BotContext } from "../../games/core/bot.ts";
import { InputError } from "../../games/core/errors.ts";
import { BotFailure, drawBotSeed } from "../../replays/play/bot.ts";
import { Child, type ChildOptions, START_UP_MS } from "./child.ts";
import { GameClock } from "./game-clock.ts";
import { GameMultiplexer, type StepRequest } from "./multiplexer.ts";
import { type BotMessage, requireAnswer } from "./reply.ts";

export interface ProcessOptions extends ChildOptions {
  /** The most time that the bot may take over all its answers in one game. */
  gameTimeMs?: number;
}

/** A bot that runs in another process and exchanges JSON lines. A failed process is replaced. */
export class BotProcess {
  #connection: Connection | undefined;
  #closed = false;
  /** Called for an unknown field of a reply for many games, which belongs to no one game. */
  onUnknownField: ((field: string) => void) | undefined;

  constructor(
    readonly game: string,
    readonly command: string[],
    readonly timeoutMs: number,
    readonly options: ProcessOptions,
  ) {}

  /** How many games the bot can play at once: 1, until a running process has asked for more. */
  get slots(): number {
    return this.#connection?.child.broken ? 1 : this.#connection?.multiplexer?.games ?? 1;
  }

  get isStarting(): boolean {
    const child = this.#connection?.child;
    return !child || child.broken || child.isStarting ||
      this.#connection!.multiplexer?.isStarting === true;
  }

  async readLog(): Promise<string> {
    return await this.#connection?.child.readLog() ?? "";
  }

  /** Returns the bot for a game in `slot`, which must be free and less than `slots`. */
  inSlot(slot: number): Bot {
    // Only slot 0 may start a new process, since a new process may not offer the other slots.
    const existing = slot > 0 ? this.#connection : undefined;
    return (rng) => {
      const botSeed = drawBotSeed(rng);
      const { gameTimeMs } = this.options;
      const clock = gameTimeMs === undefined ? undefined : new GameClock(gameTimeMs);
      let connection: Connection | undefined;
      return (view, ask, context?: BotContext) => {
        if (this.#closed) throw new InputError("the bot was stopped");
        const first = !connection;
        connection ??= existing ?? this.#connect();
        const step = { slot, first, botSeed, view, ask: withoutParser(ask), context, clock };
        // The driver checks that this is an answer.
        return connection.request(step) as Promise<string>;
      };
    };
  }

  /** Returns the current connection, first starting a new process if there is no usable one. */
  #connect(): Connection {
    if (this.#connection && !this.#connection.child.broken) return this.#connection;
    this.#connection?.child.killIfStray();
    const child = new Child(this.command, this.options);
    return this.#connection = new Connection(this, child);
  }

  /** Ends the process between two games, so that a new one plays the next. */
  async restart(): Promise<void> {
    await this.#connection?.child.close();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#connection?.child.close();
  }
}

/**
 * The protocol state of one process. Each message carries one step, unless the process's first
 * reply asks for many games.
 */
class Connection {
  multiplexer: GameMultiplexer | undefined;
  #isNew = true;

  constructor(readonly bot: BotProcess, readonly child: Child) {}

  /** Returns the bot's reply, or a promise of it. */
  request(step: StepRequest): unknown {
    if (this.multiplexer) return this.multiplexer.request(step);
    const { child, bot: { game, timeoutMs } } = this;
    const { first, botSeed, view, ask, context, clock } = step;
    const extraMs = this.#isNew ? START_UP_MS : 0;
    this.#isNew = false;
    const request = JSON.stringify({ game, first, botSeed, view, ask, ...context });
    const reply = clock
      ? this.#exchangeOnClock(request, clock, extraMs)
      : child.exchange(request, timeoutMs + extraMs);
    return reply instanceof Promise
      ? reply.then((arrived) => this.#read(arrived, step))
      : requireAnswer(reply);
  }

  /** Waits no longer than the game's clock allows, and charges it all but `extraMs` of the wait. */
  #exchangeOnClock(
    request: string,
    clock: GameClock,
    extraMs: number,
  ): ReturnType<Child["exchange"]> {
    const { child, bot: { timeoutMs } } = this;
    const start = performance.now() + extraMs;
    const charge = (reply: BotMessage): BotMessage => {
      // More than the timeout can have passed only if the runner was suspended.
      clock.charge(Math.min(performance.now() - start, timeoutMs));
      return reply;
    };
    const reply = child.exchange(request, Math.min(clock.leftMs, timeoutMs) + extraMs);
    if (!(reply instanceof Promise)) return charge(reply);
    return reply.then(charge, (error) => {
      const isHung = error instanceof BotFailure && error.reason === "bot_hung";
      throw isHung && clock.leftMs < timeoutMs ? clock.failure() : error;
    });
  }

  #read(reply: BotMessage, step: StepRequest): unknown {
    const { child, bot: { game, timeoutMs, onUnknownField } } = this;
    child.replyFields = ["input"];
    if ("input" in reply || typeof reply.error === "string") return requireAnswer(reply);
    this.multiplexer = new GameMultiplexer(game, child, timeoutMs, reply.many, onUnknownField);
    return this.multiplexer.request(step);
  }
}
