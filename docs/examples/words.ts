import { type Ask, fromGenerator, type Game, type Outcome, type Refusal } from "reprise";

const WORDS = "bird boat cart fire flap fort gold hunt lake milk rain ship snow tank".split(" ");

interface Options {
  tries: number;
}

interface View {
  clues: { guess: string; marks: string }[];
  triesLeft: number;
  /** Null until the game is over. */
  secret: string | null;
}

function parse(typed: string): string | Refusal {
  return /^[a-z]{4}$/i.test(typed) ? typed.toLowerCase() : { refused: "Type four letters." };
}

function mark(guess: string, secret: string): string {
  return [...guess].map((c, i) => c === secret[i] ? "=" : secret.includes(c) ? "?" : ".").join("");
}

const ASK: Ask = { id: "guess", prompt: "Your guess?", kind: "text", candidates: WORDS, parse };

export const words: Game<Options, View> = {
  id: "words",
  rules: 1,

  options(given) {
    const { tries = 5, ...others } = Object(given);
    for (const key in others) throw new Error(`unknown option "${key}"`);
    if (!Number.isInteger(tries) || tries < 1) throw new Error("tries is a whole number from 1");
    return { tries };
  },

  start({ tries }, { rng }) {
    const secret = WORDS[rng.int("secret", 0, WORDS.length - 1)];
    const guesses: string[] = [];
    const left = (): number => tries - guesses.length;
    const over = (): boolean => left() === 0 || guesses.includes(secret);

    function* play(): Generator<Ask, Outcome, string> {
      while (!over()) guesses.push(yield ASK);
      if (guesses.includes(secret)) return { ending: "found", score: 10 * (left() + 1) };
      return { ending: "stumped", score: 0 };
    }

    return fromGenerator(play(), {
      view: () => ({
        clues: guesses.map((guess) => ({ guess, marks: mark(guess, secret) })),
        triesLeft: left(),
        secret: over() ? secret : null,
      }),
      checkpoint: () => ({ triesLeft: left() }),
    });
  },

  render: ({ clues, triesLeft, secret }) => [
    "Find the four-letter word.  = in place   ? elsewhere   . not in it",
    ...clues.map(({ guess, marks }) => `  ${guess}  ${marks}`),
    secret ? `The word was ${secret}.` : `Tries left: ${triesLeft}`,
  ],
};
