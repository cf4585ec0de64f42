import type { Ask, Refusal } from "../../games/core/ask.ts";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { type Answer, type AskName, type Script, writeAskName } from "../formats/script.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { Misfit } from "../session/rerun.ts";
import type { Driver, PendingReply, Reply } from "./driver.ts";

/**
 * After this many refusals in a row, the input is assumed not to be a script for this game: it may
 * be the wrong file, or the output of `yes`.
 */
const MAX_REFUSALS = 1000;

/** Thrown when a script cannot be played. */
export class ScriptError extends InputError {}

/** Thrown when an answer is refused, or is meant for another ask. */
export class MisfitError extends ScriptError {
  constructor(script: Script, readonly line: number, readonly misfit: Misfit) {
    super(`${script.name}:${line}: step ${misfit.step}: ${misfit.reason}`);
  }
}

/**
 * Plays a script's answers. When they run out, a real-time game idles unless there is an `@stop`.
 */
export class ScriptDriver implements Driver {
  #lastAnswer: Answer | undefined;
  #exhausted = false;
  #refusals = { step: -1, count: 0 };

  /** Without `warn`, every refused answer is an error. */
  constructor(
    readonly session: SessionEngine,
    readonly script: Script,
    readonly warn?: (text: string) => void,
  ) {}

  reply(ask: Ask): PendingReply {
    if (!this.#exhausted) return this.#read(ask);
    return ask.kind === "tick" && !this.script.stops ? { typed: ask.idle } : undefined;
  }

  /**
   * At a prompt, warns and moves on to the next line, as if a player had mistyped. Throws at a
   * tick, which cannot be asked again. Also throws for an `@ask` line, because the line after it is
   * meant for the next ask.
   */
  refused({ refused }: Refusal): void {
    const { script, session: { ask, steps } } = this;
    const { line, times, ask: named } = this.#lastAnswer!;
    if (named || !this.warn) this.#fail(refused);
    const message = `${script.name}:${line}: ${refused}`;
    if (ask.kind === "tick") throw new ScriptError(message);
    if (this.#refusals.step !== steps) this.#refusals = { step: steps, count: 0 };
    if (++this.#refusals.count === MAX_REFUSALS) {
      throw new ScriptError(`${message} That is ${MAX_REFUSALS} refused answers in a row.`);
    }
    // The line's repeats would be refused too.
    if (times > 0) script.take(true);
    this.warn(message);
  }

  async #read(ask: Ask): Promise<Reply | undefined> {
    this.#lastAnswer = await this.script.peek().catch((error) => {
      throw new ScriptError(messageOf(error));
    });
    if (!this.#lastAnswer) {
      this.#exhausted = true;
      return this.reply(ask);
    }
    const { ask: named, text } = this.#lastAnswer;
    if (named && !matchesName(ask, named)) {
      this.#fail(
        `the answer is for ${writeAskName(named)}, ` +
          `but the game asks ${writeAskName(ask)}: ${ask.prompt}`,
      );
    }
    this.script.take();
    return { typed: text };
  }

  #fail(reason: string): never {
    const { line, text: answer } = this.#lastAnswer!;
    throw new MisfitError(this.script, line, { step: this.session.steps + 1, answer, reason });
  }
}

/** Whether `ask` is the one that an `@ask` line names. A name without a seat matches any seat. */
function matchesName(ask: Ask, { id, seat = ask.seat }: AskName): boolean {
  return id.toLowerCase() === ask.id.toLowerCase() && seat === ask.seat;
}
