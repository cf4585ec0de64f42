// The runner's side of "Many games a message" in docs/bots.md.

import { setImmediate } from "node:timers";
import type { Ask } from "../../games/ask.ts";
import { quote } from "../../games/errors.ts";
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

interface Waiting {
  turn: Turn;
  resolve(answer: string | number): void;
  reject(failure: unknown): void;
}

/** Gathers the turns of several games into one message. */
export class Many {
  readonly games: number;
  /** The fields that the bot wants, if not all. */
  readonly #view: string[] | undefined;
  readonly #ask: string[] | undefined;
  #waiting: Waiting[] = [];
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
    const { games, view, ask, ...rest } = Object(wish);
    const isCount = Number.isInteger(games) && games >= 1 && games <= MAX_GAMES;
    if (!isCount || ![view, ask].every(isFieldList) || Object.keys(rest).length > 0) {
      const shape = `"games" from 1 to ${MAX_GAMES}, and perhaps lists of "view" and "ask" fields`;
      this.#reject(`asked for many games with ${quote(wish)}, not with ${shape}`);
    }
    [this.games, this.#view, this.#ask] = [games, view, ask];
    child.expected = ["inputs"];
  }

  put(turn: Turn): Promise<string | number> {
    this.#sendSoon();
    return new Promise((resolve, reject) => this.#waiting.push({ turn, resolve, reject }));
  }

  /** By then, every game that was answered has stepped and has put its next turn. */
  #sendSoon(): void {
    if (this.#busy) return;
    this.#busy = true;
    setImmediate(async () => {
      const waiting = this.#waiting;
      this.#waiting = [];
      try {
        const inputs = await this.#exchange(waiting.map(({ turn }) => turn));
        waiting.forEach((game, i) => settle(game, inputs[i]));
      } catch (failure) {
        for (const { reject } of waiting) reject(failure);
      }
      this.#busy = false;
      if (this.#waiting.length > 0) this.#sendSoon();
    });
  }

  async #exchange(turns: Turn[]): Promise<unknown[]> {
    this.child.send(JSON.stringify({
      game: this.game,
      slots: turns.map(({ slot }) => slot),
      botSeeds: turns.map(({ first, botSeed }) => first ? botSeed : null),
      views: turns.map(({ view }) => only(this.#view, view)),
      asks: turns.map(({ ask }) => only(this.#ask, ask)),
    }));
    const reply = await this.child.receive(this.timeoutMs + this.#extraMs);
    this.#extraMs = 0;
    // Throws if the reply is one error for all the games.
    answerIn(reply, ProcessFailure);
    const { inputs } = reply;
    if (Array.isArray(inputs) && inputs.length === turns.length) return inputs;
    this.#reject(`gave the inputs ${quote(inputs)}, not a list of ${turns.length}`);
  }

  #reject(detail: string): never {
    const failure = new ProcessFailure("bot_illegal", detail);
    this.child.fail(failure);
    throw failure;
  }
}

function settle({ resolve, reject }: Waiting, input: unknown): void {
  if (typeof input !== "object") return resolve(input as string | number);
  try {
    resolve(answerIn({ input, error: (input as Message | null)?.error }));
  } catch (failure) {
    reject(failure);
  }
}

function isFieldList(list: unknown): boolean {
  return list === undefined ||
    (Array.isArray(list) && list.every((field) => typeof field === "string"));
}

function only(fields: string[] | undefined, whole: unknown): unknown {
  if (!fields || typeof whole !== "object" || whole === null || Array.isArray(whole)) return whole;
  const part: Message = {};
  for (const field of fields) part[field] = (whole as Message)[field];
  return part;
}
