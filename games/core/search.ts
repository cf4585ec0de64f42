// The bot `search`, which knows nothing of any game. It tries each input in many imagined games,
// plays each on at random, and drops the worse half of the inputs until one is left.

import { type Ask, readAnswer, tickInputs } from "./ask.ts";
import type { Bot } from "./bot.ts";
import { InputError } from "./errors.ts";
import type { Game, Run } from "./game.ts";
import { legalInputs, randomInput } from "./legal.ts";
import { type Rng, SeededRng } from "./rng.ts";

/** The steps to imagine for one answer. A tick gets fewer, as it must be answered in real time. */
const BUDGET = 10_000, TICK_BUDGET = 4000;
/** The most steps of one imagined game. */
const DEPTH = 200;
/** What is left of a point's worth for each step that it lies ahead. */
const DISCOUNT = 0.98;
/** The worth of lasting one more tick, which decides while no point is in reach. */
const SURVIVAL = 0.001;
/** The most inputs to try from a list, and from a range of numbers. */
const MAX_LISTED = 200, MAX_NUMBERS = 9;
/** The answer to an imagined reaction ask, in milliseconds. */
const REACTION = "500";
const WORD = 4294967296;

/** The search bot for a game that has `imagine`. */
export function search(game: Game): Bot {
  return (rng) => (view, ask) => {
    let trials = inputsToTry(ask, rng).map((input) => ({ input, worth: 0 }));
    const rounds = 32 - Math.clz32(trials.length - 1);
    const budget = (ask.kind === "tick" ? TICK_BUDGET : BUDGET) / rounds;
    while (trials.length > 1) {
      for (let spent = 0; spent < budget;) {
        // Every input meets the same luck, so that the differences between them are their own.
        const seed = rng.int("world", 0, WORD - 1);
        for (const trial of trials) {
          const run = game.imagine!(view, { rng: new SeededRng(seed), epochMs: 0 });
          const { worth, steps } = playOut(run, trial.input, ask.seat, new SeededRng(seed + WORD));
          trial.worth += worth;
          spent += steps;
        }
      }
      trials = trials.sort((a, b) => b.worth - a.worth).slice(0, Math.ceil(trials.length / 2));
    }
    return trials[0].input;
  };
}

/** All the legal inputs, or else a fair sample of them. */
function inputsToTry(ask: Ask, rng: Rng): string[] {
  const legal = legalInputs(ask);
  if ("min" in legal) {
    const count = Math.min(MAX_NUMBERS, legal.max - legal.min + 1);
    const apart = (legal.max - legal.min) / Math.max(count - 1, 1);
    return Array.from({ length: count }, (_, i) => String(legal.min + Math.round(i * apart)));
  }
  if (legal.length <= MAX_LISTED) return [...legal];
  return [...new Set(Array.from({ length: MAX_LISTED }, () => randomInput(ask, rng)))];
}

/** Plays `first` and then at random, and adds up what `seat` gains on the way. */
function playOut(
  run: Run,
  first: string,
  seat: number | undefined,
  dice: Rng,
): { worth: number; steps: number } {
  // A key in every other tick is seldom sensible, so each game has a rate of its own.
  const keyPercent = dice.int("input", 0, 40);
  let score = scoreOf(run, seat), worth = 0, weight = 1, steps = 0;
  while (!run.outcome && steps < DEPTH) {
    const { ask } = run;
    const typed = steps++ === 0 ? first : anyInput(ask, keyPercent, dice);
    const input = ask.kind === "text" ? readAnswer(ask, typed) : typed;
    if (typeof input !== "string") continue;
    try {
      run.step(input);
    } catch (error) {
      // Settings that turn invalid stop a real game too.
      if (error instanceof InputError) break;
      throw error;
    }
    const before = score;
    score = scoreOf(run, seat);
    worth += weight * (score - before + (ask.kind === "tick" && !run.outcome ? SURVIVAL : 0));
    weight *= DISCOUNT;
  }
  return { worth, steps: Math.max(steps, 1) };
}

function anyInput(ask: Ask, keyPercent: number, dice: Rng): string {
  if (ask.kind === "reaction") return REACTION;
  if (ask.kind !== "tick") return randomInput(ask, dice);
  if (dice.int("input", 0, 99) >= keyPercent) return ask.idle;
  const [, ...pressed] = tickInputs(ask);
  return pressed.length > 0 ? pressed[dice.int("input", 0, pressed.length - 1)] : ask.idle;
}

/**
 * The score so far. A checkpoint does not say whose its score is, so a seat has none until the end.
 */
function scoreOf(run: Run, seat: number | undefined): number {
  const { outcome } = run;
  if (outcome) return outcome.scores?.[seat ?? 0] ?? outcome.score;
  return seat === undefined ? run.checkpoint().score ?? 0 : 0;
}
