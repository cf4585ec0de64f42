import type { Ask } from "../../games/core/ask.ts";

/** The most answers that are given for a person in a row, so that no game plays itself. */
const MAX_IN_A_ROW = 8;

/** Tells which of a person's questions leave them nothing to decide. */
export class ForcedAnswers {
  /** Each ask's id with each answer that it has offered among others. */
  readonly #offered = new Set<string>();
  /** The first question is always put. */
  #inARow = MAX_IN_A_ROW;

  /** The answer to give for the person. Call it once for each question, in order. */
  to(ask: Ask): string | undefined {
    const only = this.#onlyAnswer(ask);
    if (only !== undefined && this.#inARow++ < MAX_IN_A_ROW) return only;
    this.#inARow = 0;
  }

  /**
   * One choice counts if it is what is left of a menu. Otherwise it is a "Continue", which waits for
   * the reader. Where keys answer, the next is on its way, and was meant for this question.
   */
  #onlyAnswer(ask: Ask): string | undefined {
    if (ask.kind === "number" && ask.min === ask.max) return String(ask.min);
    if (ask.kind !== "choice" || ask.keys) return;
    const { id, choices, barred = {} } = ask;
    if (choices.length > 1) { for (const choice of choices) this.#offered.add(`${id} ${choice}`); }
    else if (Object.keys(barred).length || this.#offered.has(`${id} ${choices[0]}`)) {
      return choices[0];
    }
  }
}
