import { plainAsk } from "../../games/ask.ts";
import { at, didYouMean, InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { readSeed } from "../../games/rng.ts";
import { WorkLimitError } from "../../games/work-limit.ts";
import { GameError } from "../../replays/errors.ts";
import type { Driver, Reply } from "../../replays/play/driver.ts";
import { playOn, STEP_CAP } from "../../replays/play/loop.ts";
import { Session } from "../../replays/session.ts";

type Observation = Record<string, unknown>;

const FIELDS = { reset: ["op", "seed", "options"], step: ["op", "input"] };
/** A trainer may never read its warnings, so they must not be enough to fill a pipe. */
const MAX_WARNINGS = 20;

/** Episodes of a game for a trainer, a request and a reply at a time. See docs/bots.md. */
export class Environment {
  #session: Session | undefined;
  readonly #warnings = new Set<string>();

  constructor(
    readonly game: Game,
    readonly options: unknown,
    readonly maxSteps: number,
    readonly reactionMs: number,
    readonly warn: (text: string) => void,
  ) {}

  /** A bad request is answered with its reason, and changes nothing. */
  async answer(line: string): Promise<Observation> {
    try {
      const request = Object(at("the request", () => JSON.parse(line)));
      const { op, seed, options, input } = request;
      if (op !== "reset" && op !== "step") {
        throw new InputError(`"op" is "reset" or "step", not ${quote(op)}`);
      }
      this.#warnOfStrangers(op, request);
      return await (op === "reset" ? this.#reset(seed, options) : this.#step(input));
    } catch (error) {
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  }

  /** Names each field that the request has no use for, once. */
  #warnOfStrangers(op: keyof typeof FIELDS, request: object): void {
    const known = FIELDS[op];
    for (const field in request) {
      if (known.includes(field) || this.#warnings.size === MAX_WARNINGS) continue;
      const warning = `The field ${quote(field)} is ignored: a ${op} has ${known.join(", ")}.`;
      if (!this.#warnings.has(warning)) this.warn(warning + didYouMean(field, known));
      this.#warnings.add(warning);
    }
  }

  async #reset(seed: unknown, options: unknown): Promise<Observation> {
    if (typeof (options ?? {}) !== "object" || Array.isArray(options)) {
      throw new InputError('"options" must be an object');
    }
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
