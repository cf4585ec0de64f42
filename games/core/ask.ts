// Asks (the questions that a game poses), and the parsing of typed answers into inputs.

import { didYouMean, quote } from "./errors.ts";

/**
 * The question that a game is waiting to have answered. Its `kind` determines which answers are
 * legal and how they are timed.
 */
export type Ask =
  & {
    /** Identifies the question to bots, such as `shot`. */
    readonly id: string;
    /** One line of text to show the player. For a tick, it lists the keys to press. */
    readonly prompt: string;
    /** The seat that must answer, counted from 0. Absent in a game without seats. */
    readonly seat?: number;
  }
  & (
    | {
      /**
       * A choice among a few words. An answer may be in any letter case, and a word may be
       * shortened to any unambiguous prefix.
       */
      readonly kind: "choice";
      /** The legal inputs. */
      readonly choices: readonly string[];
      /**
       * The text on each choice's button, such as `{ "2": "Hunt" }`. Defaults to the choice. A
       * whole label is accepted as an answer too.
       */
      readonly labels?: Readonly<Record<string, string>>;
      /** Maps other accepted words, in lower case, to choices, such as `{ hunt: "2" }`. */
      readonly aliases?: Readonly<Record<string, string>>;
      /**
       * Maps keys to the choices that they give without Enter, such as `{ up: "north" }`. Keys have
       * the same names as in a tick.
       */
      readonly keys?: Readonly<Record<string, string>>;
      /**
       * Maps each menu item that cannot be chosen at present to the reason, which becomes the
       * refusal. These items must be left out of `choices`.
       */
      readonly barred?: Readonly<Record<string, string>>;
    }
    | {
      /** A whole number. */
      readonly kind: "number";
      /** The smallest legal answer. */
      readonly min: number;
      /** The largest legal answer. */
      readonly max: number;
    }
    | {
      /** A line of text. */
      readonly kind: "text";
      /** One or more legal inputs, for bots and `reprise check` to pick from. */
      readonly candidates: readonly string[];
      /**
       * Converts a trimmed answer to its canonical input, or refuses it. Parsing an input again
       * must return the same input. If this method is absent, any line is legal.
       */
      parse?(typed: string): string | Refusal;
    }
    | {
      /** One tick of a real-time game. */
      readonly kind: "tick";
      /** The tick's length in microseconds. */
      readonly micros: number;
      /**
       * Maps keys to inputs. A key is a printable character, such as `q`, `Q` or `>`, or one of
       * `enter`, `space`, `up`, `down`, `left`, `right`, `escape`, `tab`, `backspace`, `home`,
       * `end`, `pageup`, `pagedown`, `insert` and `delete`. A capital that is not bound acts as its
       * small letter.
       */
      readonly keys: Readonly<Record<string, string>>;
      /** The input when no key is pressed. */
      readonly idle: string;
    }
    | {
      /** A timed key press. The input is the milliseconds from the signal to the key. */
      readonly kind: "reaction";
      /** The time limit in milliseconds. If no key is pressed, the input is `limitMs + 1`. */
      readonly limitMs: number;
    }
  );

/**
 * The result of an answer that was not accepted. Such an answer is not a step and changes nothing.
 */
export interface Refusal {
  /** The reason, as a sentence for the player. */
  readonly refused: string;
}

export const MAX_ANSWER_LENGTH = 1000;

/**
 * Converts an answer to its canonical input, or refuses it. The same rules apply to answers from
 * the keyboard, a script and a bot.
 */
export function readAnswer(ask: Ask, typed: string): string | Refusal {
  if (typed.length > MAX_ANSWER_LENGTH) {
    return { refused: `An answer has at most ${MAX_ANSWER_LENGTH} characters.` };
  }
  const text = typed.trim();
  switch (ask.kind) {
    case "tick":
      return readWord(text, tickInputs(ask));
    case "choice":
      return readWord(text, ask.choices, ask.aliases, ask.barred, ask.labels);
    case "number":
      return readNumber(text.replace(/^\$\s*/, ""), ask.min, ask.max) ??
        { refused: `Answer with a whole number from ${ask.min} to ${ask.max}.` };
    case "reaction":
      return readNumber(text.replace(/\s*ms$/i, ""), 0, Number.MAX_SAFE_INTEGER) ??
        { refused: "Answer with a reaction time in whole milliseconds, such as 400." };
    case "text": {
      const isPrintableAscii = /^[ -~]*$/.test(text);
      const line = isPrintableAscii ? text : text.replaceAll("\t", " ").toWellFormed().normalize();
      if (!isPrintableAscii && /\p{Cc}/u.test(line)) {
        return { refused: "An answer cannot hold control characters." };
      }
      return ask.parse ? ask.parse(line) : line;
    }
  }
}

/** Returns the legal inputs of a tick, with the idle input first. */
export function tickInputs(ask: Ask & { kind: "tick" }): string[] {
  const inputs = [ask.idle];
  for (const key in ask.keys) if (!inputs.includes(ask.keys[key])) inputs.push(ask.keys[key]);
  return inputs;
}

/** Returns the number in canonical form, or undefined unless it is whole and within the range. */
function readNumber(text: string, min: number, max: number): string | undefined {
  const digits = text.normalize("NFKC");
  const value = Number(digits);
  return /^[+-]?\d+$/.test(digits) && value >= min && value <= max ? String(value) : undefined;
}

/** Returns the choice that `text` names in full, or by an alias, prefix or label; or a refusal. */
function readWord(
  text: string,
  choices: readonly string[],
  aliases: Readonly<Record<string, string>> = {},
  barred: Readonly<Record<string, string>> = {},
  labels: Readonly<Record<string, string>> = {},
): string | Refusal {
  if (choices.includes(text)) return text;
  const word = text.normalize("NFKC").toLowerCase();
  const meanings = new Map(Object.entries(aliases));
  for (const choice of [...Object.keys(barred), ...choices]) {
    meanings.set(choice.normalize("NFKC").toLowerCase(), choice);
  }
  // "1" is not short for "10": only words may be abbreviated.
  const prefixMatches = /^\p{L}/u.test(word)
    ? [...meanings].filter(([w]) => w.startsWith(word))
    : [];
  const meant = meanings.get(word) ??
    (prefixMatches.every(([, meaning]) => meaning === prefixMatches[0][1])
      ? prefixMatches[0]?.[1]
      : undefined) ??
    choiceLabelled(word, labels);
  if (meant !== undefined && choices.includes(meant)) return meant;
  if (meant !== undefined && Object.hasOwn(barred, meant)) return { refused: barred[meant] };
  const list = choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ` : "";
  return {
    refused: `Answer ${list}${choices.at(-1)}${text && `, not ${quote(text)}`}.` +
      didYouMean(word, choices),
  };
}

/** Returns the one choice whose label is `word`, which is in lower case. */
function choiceLabelled(
  word: string,
  labels: Readonly<Record<string, string>>,
): string | undefined {
  const matches = Object.keys(labels)
    .filter((choice) => word && String(labels[choice]).normalize("NFKC").toLowerCase() === word);
  return matches.length === 1 ? matches[0] : undefined;
}

/** Returns the ask without its `parse` method, which could be probed for the game's secrets. */
export function withoutParser(ask: Ask): Ask {
  if (ask.kind !== "text") return ask;
  const { id, prompt, seat, kind, candidates } = ask;
  return { id, prompt, ...seat !== undefined && { seat }, kind, candidates };
}

/**
 * The fields of an ask whose arrays or objects contain only strings, so a shallow copy is enough.
 */
const SHALLOW_FIELDS = new Set(["choices", "candidates", "keys", "labels", "aliases", "barred"]);

/** Like {@link withoutParser}, but the result shares no object with the game. */
export function copyAsk(ask: Ask): Ask {
  if (ask.kind === "tick") return { ...ask, keys: { ...ask.keys } };
  const copy: Record<string, unknown> = { ...withoutParser(ask) };
  for (const field in copy) {
    const value = copy[field];
    if (typeof value !== "object" || value === null) continue;
    if (!SHALLOW_FIELDS.has(field)) copy[field] = structuredClone(value);
    else copy[field] = Array.isArray(value) ? value.slice() : { ...value };
  }
  return copy as Ask;
}
