// The runner's side of "Many games a message" in docs/bots.md.

import { setImmediate } from "node:timers";
import type { Ask } from "../../games/core/ask.ts";
import { quote } from "../../games/core/errors.ts";
import { answerIn, type Child, type Message, ProcessFailure, START_UP_MS } from "./child.ts";

const MAX_GAMES = 1024;

/** One step of one game, as a bot is told of it. */
export interface Turn {
  slot: number;
  first: boolean;
  botSeed: number;
  view: unknown;
  ask: Ask;
}

type Key = string | number;

/** The next message, and the games that wait for the reply to it. */
interface Round {
  slots: number[];
  botSeeds: (number | null)[];
  values: unknown[][];
  answers: PromiseWithResolvers<string | number>[];
}

/** Gathers the turns of several games into one message. */
export class Many {
  readonly games: number;
  /** The way from a turn to each value that the bot wants. */
  readonly #paths: Key[][];
  #round: Round | undefined;
  #busy = false;
  /** A bot may ask first and load its model then, so its first answers have the extra time too. */
  #extraMs = START_UP_MS;

  /** Throws, and ends the process, if `wish` is not a request for many games. */
  constructor(
    readonly game: string,
    readonly child: Child,
    readonly timeoutMs: number,
    wish: unknown,
  ) {
    const { games, fields = ["view", "ask"], ...rest } = Object(wish);
    if (!Number.isInteger(games) || games < 1 || games > MAX_GAMES) {
      this.#reject(`asked for many games with ${quote(wish)}, not "games" from 1 to ${MAX_GAMES}`);
    }
    const [unknown] = Object.keys(rest);
    if (unknown !== undefined) {
      this.#reject(`asked for many games with ${quote(unknown)}, not "games" or "fields"`);
    }
    const wrong = Array.isArray(fields) ? fields.find((field) => !isField(field)) : fields;
    if (wrong !== undefined) {
      this.#reject(`asked for ${quote(wrong)}, not a list of fields such as "view.score" or "ask"`);
    }
    this.games = games;
    this.#paths = fields.map((field: string) => field.split(".").map(keyOf));
    child.expected = ["inputs"];
  }

  put(turn: Turn): Promise<string | number> {
    const paths = this.#paths, answer = Promise.withResolvers<string | number>();
    const round = this.#round ??= {
      slots: [],
      botSeeds: [],
      values: paths.map(() => []),
      answers: [],
    };
    round.slots.push(turn.slot);
    round.botSeeds.push(turn.first ? turn.botSeed : null);
    for (let i = 0; i < paths.length; i++) round.values[i].push(valueAt(turn, paths[i]));
    round.answers.push(answer);
    if (!this.#busy) this.#sendSoon();
    return answer.promise;
  }

  /** By then, every game that was answered has stepped and has put its next turn. */
  #sendSoon(): void {
    this.#busy = true;
    setImmediate(async () => {
      const round = this.#round!;
      this.#round = undefined;
      try {
        const inputs = await this.#exchange(round);
        round.answers.forEach((answer, i) => settle(answer, inputs[i]));
      } catch (failure) {
        for (const { reject } of round.answers) reject(failure);
      }
      this.#busy = false;
      if (this.#round) this.#sendSoon();
    });
  }

  async #exchange({ slots, botSeeds, values }: Round): Promise<unknown[]> {
    this.child.send(JSON.stringify({ game: this.game, slots, botSeeds, values }));
    const reply = await this.child.receive(this.timeoutMs + this.#extraMs);
    this.#extraMs = 0;
    // Throws if the reply is one error for all the games.
    answerIn(reply, ProcessFailure);
    const { inputs } = reply;
    if (Array.isArray(inputs) && inputs.length === slots.length) return inputs;
    this.#reject(`gave the inputs ${quote(inputs)}, not a list of ${slots.length}`);
  }

  #reject(detail: string): never {
    const failure = new ProcessFailure("bot_illegal", detail);
    this.child.fail(failure);
    throw failure;
  }
}

function settle({ resolve, reject }: Round["answers"][number], input: unknown): void {
  if (typeof input !== "object") return resolve(input as string | number);
  try {
    resolve(answerIn({ input, error: (input as Message | null)?.error }));
  } catch (failure) {
    reject(failure);
  }
}

function isField(field: unknown): boolean {
  return typeof field === "string" && /^(view|ask)(\.[^.]+)*$/.test(field);
}

/** An index is looked up much faster as a number. */
function keyOf(name: string): Key {
  return /^(0|[1-9]\d{0,8})$/.test(name) ? Number(name) : name;
}

/** Null where the path leads nowhere. It follows no getter of a class, as JSON does not. */
function valueAt(turn: Turn, path: Key[]): unknown {
  let value: unknown = turn;
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return null;
    value = (value as Message)[key];
  }
  return value;
}
