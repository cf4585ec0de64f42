import { withoutParser } from "../../games/core/ask.ts";
import type { Bot, BotContext } from "../../games/core/bot.ts";
import { InputError } from "../../games/core/errors.ts";
import { drawBotSeed } from "../../replays/play/bot.ts";
import { Child, type ChildOptions, START_UP_MS } from "./child.ts";
import { GameMultiplexer, type StepRequest } from "./multiplexer.ts";
import { type BotMessage, requireAnswer } from "./reply.ts";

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
    readonly options: ChildOptions,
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
      let connection: Connection | undefined;
      return (view, ask, context?: BotContext) => {
        if (this.#closed) throw new InputError("the bot was stopped");
        const first = !connection;
        connection ??= existing ?? this.#connect();
        const step = { slot, first, botSeed, view, ask: withoutParser(ask), context };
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
    const { first, botSeed, view, ask, context } = step;
    const limitMs = timeoutMs + (this.#isNew ? START_UP_MS : 0);
    this.#isNew = false;
    const reply = child.exchange(
      JSON.stringify({ game, first, botSeed, view, ask, ...context }),
      limitMs,
    );
    return reply instanceof Promise
      ? reply.then((arrived) => this.#read(arrived, step))
      : requireAnswer(reply);
  }

  #read(reply: BotMessage, step: StepRequest): unknown {
    const { child, bot: { game, timeoutMs, onUnknownField } } = this;
    child.replyFields = ["input"];
    if ("input" in reply || typeof reply.error === "string") return requireAnswer(reply);
    this.multiplexer = new GameMultiplexer(game, child, timeoutMs, reply.many, onUnknownField);
    return this.multiplexer.request(step);
  }
}
