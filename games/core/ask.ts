import { didYouMean, quote } from "./errors.ts";

/** What a game waits for, what is legal, and how it is paced. */
export type Ask =
  & {
    /** Names the question for bots, such as `shot`. */
    readonly id: string;
    /** One line for the player. For a tick, the key hints. */
    readonly prompt: string;
    /** In a game with seats, the one that is to answer, counted from 0. */
    readonly seat?: number;
  }
  & (
    | {
      /** One of a few words. Any letter case and any unambiguous beginning will do. */
      readonly kind: "choice";
      /** The legal inputs. */
      readonly choices: readonly string[];
      /** What to write on an answer's button, if not the answer itself: `{ "2": "Hunt" }`. */
      readonly labels?: Readonly<Record<string, string>>;
      /** Other lower-case words for an answer, such as `{ hunt: "2" }`. */
      readonly aliases?: Readonly<Record<string, string>>;
      /** Keys that answer at once, named as a tick's are, such as `{ up: "north" }`. */
      readonly keys?: Readonly<Record<string, string>>;
      /** Why an answer that the menu shows cannot be given now. */
      readonly barred?: Readonly<Record<string, string>>;
    }
    | {
      /** A whole number. */
      readonly kind: "number";
      /** The least legal answer. */
      readonly min: number;
      /** The greatest legal answer. */
      readonly max: number;
    }
    | {
      /** A line of text. */
      readonly kind: "text";
      /** Some legal inputs, at least one, for bots and `check` to pick from. */
      readonly candidates: readonly string[];
      /** Turns trimmed text into an input that parses to itself. Without it, any line is legal. */
      parse?(typed: string): string | Refusal;
    }
    | {
      /** One tick of a real-time game. */
      readonly kind: "tick";
      /** The tick's length in microseconds. */
      readonly micros: number;
      /** The input for each key: `enter`, `space`, `up`, `down`, `left`, `right` or a letter. */
      readonly keys: Readonly<Record<string, string>>;
      /** The input when no key is pressed. */
      readonly idle: string;
    }
    | {
      /** A timed key press. The input is the milliseconds from the signal to the key. */
      readonly kind: "reaction";
      /** How long to wait. A player who presses nothing answers `limitMs + 1`. */
      readonly limitMs: number;
    }
  );

/** An answer that was not accepted. It is not a step and changes nothing. */
export interface Refusal {
  /** The reason, as a sentence for the player. */
  readonly refused: string;
}

export const MAX_ANSWER_LENGTH = 1000;

/** Turns typed text into a canonical input or a refusal, for keyboard, script and bot alike. */
export function readAnswer(ask: Ask, typed: string): string | Refusal {
  if (typed.length > MAX_ANSWER_LENGTH) {
    return { refused: `An answer has at most ${MAX_ANSWER_LENGTH} characters.` };
  }
  const text = typed.trim();
  switch (ask.kind) {
    case "tick":
      return readWord(text, tickInputs(ask));
    case "choice":
      return readWord(text, ask.choices, ask.aliases, ask.barred);
    case "number":
      return readNumber(text.replace(/^\$\s*/, ""), ask.min, ask.max) ??
        { refused: `Answer with a whole number from ${ask.min} to ${ask.max}.` };
    case "reaction":
      return readNumber(text.replace(/\s*ms$/i, ""), 0, Number.MAX_SAFE_INTEGER) ??
        { refused: "Answer with a reaction time in whole milliseconds, such as 400." };
    case "text": {
      const isPlain = /^[ -~]*$/.test(text);
      const line = isPlain ? text : text.replaceAll("\t", " ").toWellFormed().normalize();
      if (!isPlain && /\p{Cc}/u.test(line)) {
        return { refused: "An answer cannot hold control characters." };
      }
      return ask.parse ? ask.parse(line) : line;
    }
  }
}

/** The legal inputs of a tick, the idle one first. */
export function tickInputs(ask: Ask & { kind: "tick" }): string[] {
  const inputs = [ask.idle];
  for (const key in ask.keys) if (!inputs.includes(ask.keys[key])) inputs.push(ask.keys[key]);
  return inputs;
}

function readNumber(text: string, min: number, max: number): string | undefined {
  const digits = text.normalize("NFKC");
  const value = Number(digits);
  return /^[+-]?\d+$/.test(digits) && value >= min && value <= max ? String(value) : undefined;
}

function readWord(
  text: string,
  choices: readonly string[],
  aliases: Readonly<Record<string, string>> = {},
  barred: Readonly<Record<string, string>> = {},
): string | Refusal {
  if (choices.includes(text)) return text;
  const word = text.normalize("NFKC").toLowerCase();
  const meanings = new Map(Object.entries(aliases));
  for (const choice of [...Object.keys(barred), ...choices]) {
    meanings.set(choice.normalize("NFKC").toLowerCase(), choice);
  }
  // "1" is not short for "10": only words may be abbreviated.
  const begun = /^\p{L}/u.test(word) ? [...meanings].filter(([w]) => w.startsWith(word)) : [];
  const meant = meanings.get(word) ??
    (begun.every(([, meaning]) => meaning === begun[0][1]) ? begun[0]?.[1] : undefined);
  if (meant !== undefined && choices.includes(meant)) return meant;
  if (meant !== undefined && Object.hasOwn(barred, meant)) return { refused: barred[meant] };
  const list = choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ` : "";
  return {
    refused: `Answer ${list}${choices.at(-1)}${text && `, not ${quote(text)}`}.` +
      didYouMean(word, choices),
  };
}

/** An ask as data, without the game's parser, which could be probed for secrets. */
export function plainAsk(ask: Ask): Ask {
  if (ask.kind !== "text") return ask;
  const { id, prompt, seat, kind, candidates } = ask;
  return { id, prompt, ...seat !== undefined && { seat }, kind, candidates };
}

/** The lists and tables of an ask, which hold only text. */
const FLAT = new Set(["choices", "candidates", "keys", "labels", "aliases", "barred"]);

/** As {@link plainAsk}, and sharing no object with the game. */
export function copyAsk(ask: Ask): Ask {
  if (ask.kind === "tick") return { ...ask, keys: { ...ask.keys } };
  const copy: Record<string, unknown> = { ...plainAsk(ask) };
  for (const field in copy) {
    const value = copy[field];
    if (typeof value !== "object" || value === null) continue;
    if (!FLAT.has(field)) copy[field] = structuredClone(value);
    else copy[field] = Array.isArray(value) ? value.slice() : { ...value };
  }
  return copy as Ask;
}
