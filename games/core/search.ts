// The bot `search`, which plays any game that has `imagine`. It tries each input in many imagined
// runs, continues each run with random inputs (a rollout), and repeatedly drops the worse half of
// the inputs until one is left.

import { type Ask, readAnswer, tickInputs } from "./ask.ts";
import type { Bot } from "./bot.ts";
import { InputError } from "./errors.ts";
import type { Game, Run } from "./game.ts";
import { legalInputs, randomInput } from "./legal.ts";
import { type Rng, SeededRng } from "./rng.ts";

/** The number of steps to simulate for one answer. */
const BUDGET = 10_000;
/** The budget for a tick, which is smaller because a tick must be answered in real time. */
const TICK_BUDGET = 4000;
/** The maximum number of steps in one rollout. */
const MAX_DEPTH = 200;
/** A point's value is multiplied by this for each step that it lies in the future. */
const DISCOUNT = 0.98;
/** The reward for surviving a tick. It breaks ties when no rollout scores a point. */
const SURVIVAL_REWARD = 0.001;
/** The maximum number of inputs to try from a list. */
const MAX_LISTED = 200;
/** The maximum number of inputs to try from a range of numbers. */
const MAX_NUMBERS = 9;
/** The answer to a reaction ask in a rollout. */
const REACTION_MS = "500";
const TWO_TO_32 = 4294967296;

/** Returns the search bot for `game`, which must have `imagine`. */
export function search(game: Game): Bot {
  return (rng) => (view, ask) => {
    let trials = inputsToTry(ask, rng).map((input) => ({ input, value: 0 }));
    const rounds = 32 - Math.clz32(trials.length - 1);
    const budget = (ask.kind === "tick" ? TICK_BUDGET : BUDGET) / rounds;
    while (trials.length > 1) {
      for (let spent = 0; spent < budget;) {
        // Every input is tried with the same seed, so that luck does not favour any of them.
        const seed = rng.int("world", 0, TWO_TO_32 - 1);
        for (const trial of trials) {
          const run = game.imagine!(view, { rng: new SeededRng(seed), epochMs: 0 });
          const { value, steps } = rollOut(
            run,
            trial.input,
            ask.seat,
            new SeededRng(seed + TWO_TO_32),
          );
          trial.value += value;
          spent += steps;
        }
      }
      trials = trials.sort((a, b) => b.value - a.value).slice(0, Math.ceil(trials.length / 2));
    }
    return trials[0].input;
  };
}

/**
 * Returns all the legal inputs or, if there are too many, a sample: evenly spaced numbers from a
 * range, or random entries from a list.
 */
function inputsToTry(ask: Ask, rng: Rng): string[] {
  const legal = legalInputs(ask);
  if ("min" in legal) {
    const count = Math.min(MAX_NUMBERS, legal.max - legal.min + 1);
    const spacing = (legal.max - legal.min) / Math.max(count - 1, 1);
    return Array.from({ length: count }, (_, i) => String(legal.min + Math.round(i * spacing)));
  }
  if (legal.length <= MAX_LISTED) return [...legal];
  return [...new Set(Array.from({ length: MAX_LISTED }, () => randomInput(ask, rng)))];
}

/**
 * Plays `first` and then random inputs. Returns the discounted points that `seat` gained, and the
 * number of steps to charge to the budget.
 */
function rollOut(
  run: Run,
  first: string,
  seat: number | undefined,
  rng: Rng,
): { value: number; steps: number } {
  // Pressing a key on half of all ticks is seldom sensible, so each rollout draws its own rate.
  const keyPercent = rng.int("input", 0, 40);
  let score = scoreOf(run, seat);
  let value = 0;
  let weight = 1;
  let steps = 0;
  while (!run.outcome && steps < MAX_DEPTH) {
    const { ask } = run;
    const typed = steps++ === 0 ? first : rolloutInput(ask, keyPercent, rng);
    const input = ask.kind === "text" ? readAnswer(ask, typed) : typed;
    if (typeof input !== "string") continue;
    try {
      run.step(input);
    } catch (error) {
      // An option that becomes invalid during play (a flappy expression) stops a real run too.
      if (error instanceof InputError) break;
      throw error;
    }
    const before = score;
    score = scoreOf(run, seat);
    value += weight *
      (score - before + (ask.kind === "tick" && !run.outcome ? SURVIVAL_REWARD : 0));
    weight *= DISCOUNT;
  }
  return { value, steps: Math.max(steps, 1) };
}

/** Returns a random input. On a tick, a key is pressed with a probability of `keyPercent`%. */
function rolloutInput(ask: Ask, keyPercent: number, rng: Rng): string {
  if (ask.kind === "reaction") return REACTION_MS;
  if (ask.kind !== "tick") return randomInput(ask, rng);
  if (rng.int("input", 0, 99) >= keyPercent) return ask.idle;
  const [, ...pressed] = tickInputs(ask);
  return pressed.length > 0 ? pressed[rng.int("input", 0, pressed.length - 1)] : ask.idle;
}

/**
 * Returns the score so far. In a game with seats it is 0 until the end, because a checkpoint does
 * not say which seat its score belongs to.
 */
function scoreOf(run: Run, seat: number | undefined): number {
  const { outcome } = run;
  if (outcome) return outcome.scores?.[seat ?? 0] ?? outcome.score;
  return seat === undefined ? run.checkpoint().score ?? 0 : 0;
}
