import { plainAsk } from "../../games/ask.ts";
import { at, InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { readSeed } from "../../games/rng.ts";
import { WorkLimitError } from "../../games/work-limit.ts";
import { GameError } from "../../replays/errors.ts";
import type { Driver, Reply } from "../../replays/play/driver.ts";
import { playOn, STEP_CAP } from "../../replays/play/loop.ts";
import { Session } from "../../replays/session.ts";

type Observation = Record<string, unknown>;

/** Episodes of a game for a trainer, a request and a reply at a time. See docs/bots.md. */
export class Environment {
  #session: Session | undefined;

  constructor(
    readonly game: Game,
    readonly options: unknown,
    readonly maxSteps: number,
    readonly reactionMs: number,
  ) {}

  /** A bad request is answered with its reason, and changes nothing. */
  async answer(line: string): Promise<Observation> {
    try {
      const { op, seed, options, input } = Object(at("the request", () => JSON.parse(line)));
      if (op === "reset") return await this.#reset(seed, options);
      if (op === "step") return await this.#step(input);
      throw new InputError(`"op" is "reset" or "step", not ${quote(op)}`);
    } catch (error) {
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  }

  async #reset(seed: unknown, options: unknown): Promise<Observation> {
    if (typeof (options ?? {}) !== "object") throw new InputError('"options" must be an object');
    const session = new Session(this.game, {
      origin: "bot",
      player: "env",
      seed: seed === undefined || seed === null ? undefined : readSeed(seed),
      options: { ...Object(this.options), ...Object(options) },
      epochMs: 0,
    }, { rows: false });
    return { ...await this.#play(session, []), reward: 0 };
  }

  #step(typed: unknown): Promise<Observation> {
    if (!this.#session) throw new InputError('no episode is running; send {"op": "reset"}');
    if (typeof typed !== "string" && typeof typed !== "number") {
      throw new InputError(`"input" must be a string or a number, not ${quote(typed)}`);
    }
    return this.#play(this.#session, [{ typed: String(typed) }]).catch((error) => {
      if (error instanceof GameError || error instanceof WorkLimitError) this.#session = undefined;
      throw error;
    });
  }

  /** Plays `replies`, and on until the trainer is needed again. */
  async #play(session: Session, replies: Reply[]): Promise<Observation> {
    const trainer: Driver = {
      reactionMs: this.reactionMs,
      reply: () => replies.shift(),
      refused({ refused }): never {
        throw new InputError(refused);
      },
    };
    const before = session.score;
    const stop = await playOn(session, trainer, { maxSteps: this.maxSteps });
    this.#session = stop === "left" ? session : undefined;
    const { score, steps, outcome } = session;
    return {
      view: session.view(),
      ask: outcome ? null : plainAsk(session.ask),
      reward: score - before,
      terminated: stop === "ended",
      truncated: stop === STEP_CAP,
      steps,
      score,
      ending: outcome?.ending ?? null,
    };
  }
}
