import type { Ask } from "../../games/core/ask.ts";

/** The most consecutive automatic answers, so that a game cannot play itself to the end. */
const MAX_IN_A_ROW = 8;

/** Detects questions with only one legal answer, so that they can be answered for the person. */
export class ForcedAnswers {
  /** An `ID CHOICE` entry for each choice that has been offered in a menu of two or more. */
  readonly #offered = new Set<string>();
  /** Starts at the limit, so that the first question is never answered automatically. */
  #inARow = MAX_IN_A_ROW;

  /**
   * Returns the answer to give automatically, or undefined if the person must be asked. Call it
   * once for each question, in order.
   */
  answerFor(ask: Ask): string | undefined {
    const only = this.#onlyAnswer(ask);
    if (only !== undefined && this.#inARow++ < MAX_IN_A_ROW) return only;
    this.#inARow = 0;
  }

  /**
   * Returns the ask's only legal answer, if it should be given automatically. A single choice
   * qualifies only if it is the last one left of a larger menu. Any other single choice is a
   * "Continue", which should wait for the reader. An ask with `keys` never qualifies, because the
   * person's next key press, meant for this ask, would answer the following one.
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
