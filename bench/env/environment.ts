import { at, InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { readSeed } from "../../games/rng.ts";
import { plainAsk } from "../../replays/play/bot.ts";
import { readTyped } from "../../replays/play/loop.ts";
import { type Session, startSession } from "../../replays/session.ts";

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
  answer(line: string): Record<string, unknown> {
    try {
      const { op, seed, options, input } = Object(at("the request", () => JSON.parse(line)));
      if (op === "reset") return this.#reset(seed, options);
      if (op === "step") return this.#step(input);
      throw new InputError(`"op" is "reset" or "step", not ${quote(op)}`);
    } catch (error) {
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  }

  #reset(seed: unknown, options: unknown): Record<string, unknown> {
    if (typeof (options ?? {}) !== "object") throw new InputError('"options" must be an object');
    this.#session = startSession(this.game, {
      origin: "bot",
      player: "env",
      seed: seed === undefined || seed === null ? undefined : readSeed(seed),
      options: { ...Object(this.options), ...Object(options) },
      epochMs: 0,
    });
    this.#session.logging = false;
    return this.#observe(this.#session, undefined);
  }

  #step(typed: unknown): Record<string, unknown> {
    const session = this.#session;
    if (!session) throw new InputError('no episode is running; send {"op": "reset"}');
    if (typeof typed !== "string" && typeof typed !== "number") {
      throw new InputError(`"input" must be a string or a number, not ${quote(typed)}`);
    }
    const input = readTyped(session, String(typed));
    if (typeof input !== "string") throw new InputError(input.refused);
    const before = session.score;
    // Should the game throw, the episode is over.
    this.#session = undefined;
    session.step(input);
    return this.#observe(session, before);
  }

  #observe(session: Session, scoreBefore: number | undefined): Record<string, unknown> {
    const running = (): boolean => !session.outcome && session.log.steps < this.maxSteps;
    while (running() && session.ask.kind === "reaction") session.step(String(this.reactionMs));
    this.#session = running() ? session : undefined;
    const { score, log: { steps, ending } } = session;
    return {
      view: session.view(),
      ask: session.outcome ? null : plainAsk(session.ask),
      reward: score - (scoreBefore ?? score),
      terminated: ending !== null,
      truncated: ending === null && !running(),
      steps,
      score,
      ending,
    };
  }
}
