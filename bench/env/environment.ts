import { withoutParser } from "../../games/core/ask.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { readSeed } from "../../games/core/rng.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import type { Driver, Reply } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import { STEP_CAP } from "../../replays/session/log.ts";
import { type EnvConfig, EPISODE_HEADER, resetOptions } from "./setup.ts";

type EnvReply = Record<string, unknown>;

const FIELDS = { reset: ["op", "seed", "options"], step: ["op", "input"] };
/** A trainer may never read standard error, so the warnings must be too few to fill the pipe. */
const MAX_WARNINGS = 20;

/** Serves episodes of a game to a trainer, with one reply to each request. See docs/training.md. */
export class Environment {
  #session: SessionEngine | undefined;
  readonly #warnings = new Set<string>();

  constructor(readonly setup: EnvConfig, readonly warn: (text: string) => void) {}

  /** Returns the reply to one request. An invalid request gets an error, and changes nothing. */
  async answer(line: string): Promise<EnvReply> {
    try {
      const request = Object(withErrorPlace("the request", () => JSON.parse(line)));
      const { op, seed, options, input } = request;
      if (op !== "reset" && op !== "step") {
        throw new InputError(`"op" is "reset" or "step", not ${quote(op)}`);
      }
      this.#warnOfUnknownFields(op, request);
      return await (op === "reset" ? this.#reset(seed, options) : this.#step(input));
    } catch (error) {
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  }

  /** Abandons the running episode. With `--record`, stores it as it is, if it has steps or a crash. */
  close(): void {
    const session = this.#session;
    this.#session = undefined;
    if (session?.steps || session?.log.error) this.setup.store?.([session.log]);
  }

  /** Warns once about each unknown field of a request. */
  #warnOfUnknownFields(op: keyof typeof FIELDS, request: object): void {
    const known = FIELDS[op];
    for (const field in request) {
      if (known.includes(field) || this.#warnings.size === MAX_WARNINGS) continue;
      const warning = `The field ${quote(field)} is ignored: a ${op} has ${known.join(", ")}.`;
      if (!this.#warnings.has(warning)) this.warn(warning + didYouMean(field, known));
      this.#warnings.add(warning);
    }
  }

  async #reset(seed: unknown, options: unknown): Promise<EnvReply> {
    const session = new SessionEngine(this.setup.game, {
      ...EPISODE_HEADER,
      options: resetOptions(this.setup, options),
      seed: seed === undefined || seed === null ? undefined : readSeed(seed),
    }, { rows: this.setup.store !== undefined });
    this.close();
    return { ...await this.#play(session, []), reward: 0 };
  }

  #step(typed: unknown): Promise<EnvReply> {
    if (!this.#session) throw new InputError('no episode is running; send {"op": "reset"}');
    if (typeof typed !== "string" && typeof typed !== "number") {
      throw new InputError(`"input" must be a string or a number, not ${quote(typed)}`);
    }
    return this.#play(this.#session, [{ typed: String(typed) }]).catch((error) => {
      if (error instanceof GameError || error instanceof WorkLimitError) this.close();
      throw error;
    });
  }

  /** Plays `replies`, then continues until the trainer must answer or the episode ends. */
  async #play(session: SessionEngine, replies: Reply[]): Promise<EnvReply> {
    const { reactionMs, maxSteps, store } = this.setup;
    const trainer: Driver = {
      reactionMs,
      reply: () => replies.shift(),
      refused({ refused }): never {
        throw new InputError(refused);
      },
    };
    const before = session.score;
    const stop = await playOn(session, trainer, { maxSteps });
    this.#session = stop === "left" ? session : undefined;
    if (stop !== "left") store?.([session.log]);
    const { score, steps, outcome, seed } = session;
    return {
      view: session.view(),
      ask: outcome ? null : withoutParser(session.ask),
      reward: score - before,
      terminated: stop === "ended",
      truncated: stop === STEP_CAP,
      steps,
      score,
      ending: outcome?.ending ?? null,
      seed,
      ...store && stop !== "left" && { session: session.id },
    };
  }
}
