import type { Bot } from "../core/bot.ts";
import { type Bird, type Flight, imagine } from "./flight.ts";
import { us } from "./pace.ts";
import type { FlappyView } from "./view.ts";

/** Rolls further away than this many ticks are ignored, which bounds a plan in a wide field. */
const HORIZON = 120;
/** Ticks planned beyond the last roll, so that a plan does not end in a dive to the floor. */
const TAIL = 8;
/** Moves tried in one tick. A search that needs more goes on in the next. */
const BUDGET = 4000;
/** The least draw is always an empty column. */
const NO_ROLLS = { rng: { int: () => 0 } };

/** A tick's input, and the bird after it. */
interface Move {
  flap: boolean;
  bird: Bird;
}

function wantsFlap({ high, lifts }: Bird, aim: number): boolean {
  return lifts === 0 && (high <= 2 || high < aim);
}

function byThreshold(view: FlappyView): string {
  const next = view.rolls.find((roll) => roll.column > 0);
  return wantsFlap(view, next?.gap ?? Math.floor(view.height / 2)) ? "flap" : "wait";
}

/** Flaps whenever the bird is below the next gap. */
export const simple: Bot<FlappyView> = () => byThreshold;

/** A depth-first search for a way through the visible rolls, for as long as the settings hold. */
class Pilot {
  readonly #tick: number;
  /** The time between lifts, which is also the shortest between falls. */
  readonly #beat: number;
  /**
   * A game with no rolls and fixed speeds, in which each move is tried. Its crashes mean nothing.
   */
  readonly #sky: Flight;
  /** The moves to come. */
  #plan: Move[] = [];
  /** The bird that the plan starts from. */
  #expected: Bird | undefined;
  /** For each tick ahead, the birds with no way through. A new roll cannot revive one. */
  #doomed: Set<number>[] = [];

  constructor(
    view: FlappyView,
    readonly speedV: number,
    readonly speedH: number,
    readonly range: number,
  ) {
    this.#tick = us(speedV);
    this.#beat = us(4 * speedH);
    const settings = { speed_v: speedV, speed_h: speedH, roll_range: range, cooldown_tile: 0 };
    this.#sky = imagine({ ...view, rolls: [], settings }, NO_ROLLS);
  }

  /** The input for this tick, or nothing if every move crashes. */
  steer(view: FlappyView): string | undefined {
    const bird = this.#expected;
    if (bird?.high !== view.high || bird.fallIn !== view.fallIn || bird.pull !== view.pull) {
      this.#plan = [];
      this.#doomed = [];
    }
    const goal = (view.rolls.findLast((roll) => roll.column <= HORIZON)?.column ?? 0) + TAIL;
    if (this.#plan.length < goal) this.#search(view, goal);
    this.#doomed.shift();
    const move = this.#plan.shift();
    this.#expected = move?.bird;
    return move && (move.flap ? "flap" : "wait");
  }

  /** Replaces the plan with the longest that it finds, of at most `goal` moves. */
  #search(view: FlappyView, goal: number): void {
    const old = this.#plan, path: Move[] = [];
    const ahead = view.rolls.filter((roll) => roll.column <= HORIZON);
    const fallsPerTick = this.#tick / this.#beat;
    let budget = BUDGET / Math.ceil(fallsPerTick);

    // True ends the search, at the goal or with the budget spent; false means a dead end.
    const extend = (bird: Bird, next: number, onOld: boolean): boolean => {
      const depth = path.length;
      if (depth === goal || budget <= 0) return true;
      if (ahead[next]?.column === depth) next++;
      const roll = ahead.at(next);
      const doomed = this.#doomed[depth] ??= new Set();
      const key = this.#key(bird);
      if (doomed.has(key)) return false;
      // The old plan goes first: a new roll seldom changes more than its end.
      onOld &&= depth < old.length;
      const aim = view.rolls.at(next)?.gap ?? view.height / 2;
      const first = onOld ? old[depth].flap : wantsFlap(bird, aim);
      for (const flap of [first, !first]) {
        // To hold a flap sooner than the tick of the last lift changes nothing.
        if (flap && bird.liftIn + (bird.lifts - 1) * this.#beat > this.#tick) continue;
        budget--;
        this.#sky.bird = bird;
        this.#sky.step(flap ? "flap" : "wait");
        const after = this.#sky.bird;
        if (after.high <= 0 || (roll && !this.#mayPass(after, roll.gap, roll.column - depth - 1))) {
          continue;
        }
        path.push({ flap, bird: after });
        if (extend(after, next, onOld && flap === first)) return true;
        if (path.length > this.#plan.length) this.#plan = [...path];
        path.pop();
      }
      doomed.add(key);
      return false;
    };
    extend(view, 0, true);
    if (path.length > this.#plan.length) this.#plan = path;
  }

  /** Whether a gap `ticks` away is within reach: exact at 0, and hopeful before. */
  #mayPass({ high }: Bird, gap: number, ticks: number): boolean {
    const beats = Math.ceil(ticks * this.#tick / this.#beat);
    // At best the bird falls one cell a beat, or climbs three cells in two beats.
    const climb = ticks === 0 ? 0 : 1.5 * beats + 2;
    return high - beats < gap + this.range && high + climb > gap - this.range;
  }

  /** Equal for birds whose timers differ so little that they nearly always share a fate. */
  #key({ high, pull, fallIn, lifts, liftIn }: Bird): number {
    const fall = Math.floor(63 * fallIn / (4 * this.#beat));
    const lift = Math.floor(15 * liftIn / this.#beat);
    return (((high * 5 + pull) * 3 + lifts) * 64 + fall) * 16 + lift;
  }
}

/** Plans a way through every visible roll, and mends the plan as new ones appear. */
export const best: Bot<FlappyView> = () => {
  let pilot: Pilot | undefined;
  return (view) => {
    const { speedV, speedH, rollRange } = view;
    if (speedV === null || speedH === null || rollRange === null) return byThreshold(view);
    if (pilot?.speedV !== speedV || pilot.speedH !== speedH || pilot.range !== rollRange) {
      pilot = new Pilot(view, speedV, speedH, rollRange);
    }
    return pilot.steer(view) ?? byThreshold(view);
  };
};
