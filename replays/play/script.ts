import type { Ask, Refusal } from "../../games/core/ask.ts";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { type Answer, type AskName, type Script, writeAskName } from "../formats/script.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { Driver, Pending, Reply } from "./driver.ts";

/** Refused answers in a row, after which a script is taken for some other file, or for `yes`. */
const MAX_REFUSALS = 1000;

/** A script cannot be played. */
export class ScriptError extends InputError {}

/** Gives a script's answers, and then lets a real-time game idle unless the script says `@stop`. */
export class ScriptDriver implements Driver {
  #latest: Answer | undefined;
  #over = false;
  #refusals = { step: -1, count: 0 };

  constructor(
    readonly session: SessionEngine,
    readonly script: Script,
    readonly warn: (text: string) => void,
  ) {}

  reply(ask: Ask): Pending {
    if (!this.#over) return this.#read(ask);
    return ask.kind === "tick" && !this.script.stops ? { typed: ask.idle } : undefined;
  }

  /**
   * A prompt asks again, as it would a player. A tick cannot, so there a bad line is an error. So is
   * one that names its ask, since the next line is meant for the next ask.
   */
  refused({ refused }: Refusal): void {
    const { script, session: { ask, steps } } = this;
    const { line, times, ask: named } = this.#latest!;
    if (named) this.#stop(refused);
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
    this.#latest = await this.script.peek().catch((error) => {
      throw new ScriptError(messageOf(error));
    });
    if (!this.#latest) {
      this.#over = true;
      return this.reply(ask);
    }
    const { ask: named, text } = this.#latest;
    if (named && !isNamed(ask, named)) {
      this.#stop(
        `the answer is for ${writeAskName(named)}, ` +
          `but the game asks ${writeAskName(ask)}: ${ask.prompt}`,
      );
    }
    this.script.take();
    return { typed: text };
  }

  #stop(reason: string): never {
    const step = this.session.steps + 1;
    throw new ScriptError(`${this.script.name}:${this.#latest!.line}: step ${step}: ${reason}`);
  }
}

/** A name without a seat suits every seat. */
function isNamed(ask: Ask, { id, seat = ask.seat }: AskName): boolean {
  return id.toLowerCase() === ask.id.toLowerCase() && seat === ask.seat;
}
