// The runner's side of "Many games a message" in docs/bots/bots.md.

import { setImmediate } from "node:timers";
import type { Ask } from "../../games/core/ask.ts";
import type { BotContext } from "../../games/core/bot.ts";
import { quote } from "../../games/core/errors.ts";
import { type Child, START_UP_MS } from "./child.ts";
import { ProcessFailure } from "./failure.ts";
import type { GameClock } from "./game-clock.ts";
import { type BotMessage, requireAnswer } from "./reply.ts";

const MAX_GAMES = 1024;

/** The request for one answer in one game. */
export interface StepRequest {
  slot: number;
  first: boolean;
  botSeed: number;
  view: unknown;
  ask: Ask;
  context: BotContext | undefined;
  /** Set if the bot's time for a game is limited. */
  clock: GameClock | undefined;
}

type PathKey = string | number;

/** The contents of the next message, and the promises that its reply will settle. */
interface PendingMessage {
  slots: number[];
  botSeeds: (number | null)[];
  values: unknown[][];
  /** For each field of a context, its value in each game. JSON gives null for a gap in a list. */
  contexts: Record<string, unknown[]>;
  answers: PromiseWithResolvers<unknown>[];
  clocks: (GameClock | undefined)[];
}

/** Combines the requests of several games into one message, and distributes the reply. */
export class GameMultiplexer {
  readonly games: number;
  /** For each field that the bot asked for, its property path within a request. */
  readonly #paths: PathKey[][];
  #pending: PendingMessage | undefined;
  #busy = false;
  /**
   * A bot may load its model after it asks for many games, so the first exchange here also gets the
   * extra start-up time.
   */
  #extraMs = START_UP_MS;

  /**
   * `config` is the `many` field of the bot's reply. If it is invalid, kills the process and
   * throws.
   */
  constructor(
    readonly game: string,
    readonly child: Child,
    readonly timeoutMs: number,
    config: unknown,
    readonly onUnknownField?: (field: string) => void,
  ) {
    const { games, fields = ["view", "ask"], ...rest } = Object(config);
    if (!Number.isInteger(games) || games < 1 || games > MAX_GAMES) {
      this.#reject(
        `asked for many games with ${quote(config)}, not "games" from 1 to ${MAX_GAMES}`,
      );
    }
    const [unknownKey] = Object.keys(rest);
    if (unknownKey !== undefined) {
      this.#reject(`asked for many games with ${quote(unknownKey)}, not "games" or "fields"`);
    }
    const wrong = Array.isArray(fields) ? fields.find((field) => !isField(field)) : fields;
    if (wrong !== undefined) {
      this.#reject(`asked for ${quote(wrong)}, not a list of fields such as "view.score" or "ask"`);
    }
    this.games = games;
    this.#paths = fields.map((field: string) => field.split(".").map(keyOf));
    child.replyFields = ["inputs"];
  }

  get isStarting(): boolean {
    return this.#extraMs > 0;
  }

  request(step: StepRequest): Promise<unknown> {
    const paths = this.#paths;
    const answer = Promise.withResolvers<unknown>();
    const pending = this.#pending ??= {
      slots: [],
      botSeeds: [],
      values: paths.map(() => []),
      contexts: {},
      answers: [],
      clocks: [],
    };
    if (step.context) {
      for (const [field, value] of Object.entries(step.context)) {
        (pending.contexts[field] ??= [])[pending.slots.length] = value;
      }
    }
    pending.slots.push(step.slot);
    pending.botSeeds.push(step.first ? step.botSeed : null);
    for (let i = 0; i < paths.length; i++) pending.values[i].push(valueAt(step, paths[i]));
    pending.answers.push(answer);
    pending.clocks.push(step.clock);
    if (!this.#busy) this.#sendSoon();
    return answer.promise;
  }

  /**
   * Sends on the next turn of the event loop, by which time every game that got an answer has
   * stepped and queued its next request.
   */
  #sendSoon(): void {
    this.#busy = true;
    setImmediate(async () => {
      const pending = this.#pending!;
      this.#pending = undefined;
      try {
        const start = performance.now() + this.#extraMs;
        const inputs = await this.#exchange(pending);
        // The games of a message share its time equally.
        const ms = Math.min(performance.now() - start, this.timeoutMs) / inputs.length;
        pending.answers.forEach((answer, i) => settle(answer, inputs[i], pending.clocks[i], ms));
      } catch (failure) {
        for (const { reject } of pending.answers) reject(failure);
      }
      this.#busy = false;
      if (this.#pending) this.#sendSoon();
    });
  }

  async #exchange({ slots, botSeeds, values, contexts }: PendingMessage): Promise<unknown[]> {
    for (const list of Object.values(contexts)) list.length = slots.length;
    this.child.send(JSON.stringify({ game: this.game, slots, botSeeds, values, ...contexts }));
    const reply = await this.child.receive(this.timeoutMs + this.#extraMs);
    this.#extraMs = 0;
    // Throws if the reply is one error for all the games.
    const { inputs, error: _, ...unknown } = requireAnswer(reply, ProcessFailure);
    for (const field in unknown) this.onUnknownField?.(field);
    if (Array.isArray(inputs) && inputs.length === slots.length) return inputs;
    this.#reject(`gave the inputs ${quote(inputs)}, not a list of ${slots.length}`);
  }

  #reject(detail: string): never {
    const failure = new ProcessFailure("bot_illegal", detail);
    this.child.fail(failure);
    throw failure;
  }
}

function settle(
  { resolve, reject }: PendingMessage["answers"][number],
  input: unknown,
  clock: GameClock | undefined,
  ms: number,
): void {
  try {
    clock?.charge(ms);
    resolve(typeof input === "object" && input ? requireAnswer(input as BotMessage) : input);
  } catch (failure) {
    reject(failure);
  }
}

function isField(field: unknown): boolean {
  return typeof field === "string" && /^(view|ask)(\.[^.]+)*$/.test(field);
}

/** Converts an array index to a number, which is much faster to look up than a string. */
function keyOf(name: string): PathKey {
  return /^(0|[1-9]\d{0,8})$/.test(name) ? Number(name) : name;
}

/** Returns the value at `path`, or null if there is none. Like JSON, reads only own properties. */
function valueAt(step: StepRequest, path: PathKey[]): unknown {
  let value: unknown = step;
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return null;
    value = (value as BotMessage)[key];
  }
  return value;
}
