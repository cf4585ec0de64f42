import type { Bot } from "../core/bot.ts";
import { type Bird, type Flight, imagine } from "./flight.ts";
import { us } from "./pace.ts";
import type { FlappyView } from "./view.ts";

/**
 * Rolls more than this many ticks away are ignored, which limits a plan's length in a wide field.
 */
const HORIZON = 120;
/** Ticks planned beyond the last roll, so that a plan does not end in a dive to the floor. */
const TAIL = 8;
/** The number of moves to try in one tick. A search that needs more continues in the next tick. */
const BUDGET = 4000;
/** A world that generates no rolls, because a draw of 0 always gives an empty column. */
const NO_ROLLS = { rng: { int: () => 0 } };

/** A tick's input, and the bird after it. */
interface Move {
  flap: boolean;
  bird: Bird;
}

function wantsFlap({ high, lifts }: Bird, targetHeight: number): boolean {
  return lifts === 0 && (high <= 2 || high < targetHeight);
}

function byThreshold(view: FlappyView): string {
  const next = view.rolls.find((roll) => roll.column > 0);
  return wantsFlap(view, next?.gap ?? Math.floor(view.height / 2)) ? "flap" : "wait";
}

/** Flaps whenever the bird is below the next gap. */
export const simple: Bot<FlappyView> = () => byThreshold;

/**
 * Plans a path through the visible rolls by depth-first search. A planner is valid only while the
 * speeds and the roll range stay the same.
 */
class Planner {
  /** The length of a tick, in microseconds. */
  readonly #tick: number;
  /** The time between lifts, which is also the shortest time between falls. */
  readonly #liftInterval: number;
  /**
   * A run with no rolls and fixed speeds, used to compute the bird's state after each move. Its
   * outcome is ignored.
   */
  readonly #simulator: Flight;
  /** The planned moves, starting with the next. */
  #plan: Move[] = [];
  /** The bird's state that the plan starts from. The plan is dropped if the real bird differs. */
  #expected: Bird | undefined;
  /**
   * For each tick ahead, the keys of the bird states that always lead to a crash. A new roll only
   * adds an obstacle, so these stay valid.
   */
  #deadEnds: Set<number>[] = [];

  constructor(
    view: FlappyView,
    readonly speedV: number,
    readonly speedH: number,
    readonly range: number,
  ) {
    this.#tick = us(speedV);
    this.#liftInterval = us(4 * speedH);
    const settings = { speed_v: speedV, speed_h: speedH, roll_range: range, cooldown_tile: 0 };
    this.#simulator = imagine({ ...view, rolls: [], settings }, NO_ROLLS);
  }

  /** Returns the input for this tick, or undefined if every move crashes. */
  nextInput(view: FlappyView): string | undefined {
    const bird = this.#expected;
    if (bird?.high !== view.high || bird.fallIn !== view.fallIn || bird.pull !== view.pull) {
      this.#plan = [];
      this.#deadEnds = [];
    }
    const goal = (view.rolls.findLast((roll) => roll.column <= HORIZON)?.column ?? 0) + TAIL;
    if (this.#plan.length < goal) this.#search(view, goal);
    this.#deadEnds.shift();
    const move = this.#plan.shift();
    this.#expected = move?.bird;
    return move && (move.flap ? "flap" : "wait");
  }

  /** Searches for a plan of `goal` moves, and keeps the longest plan that it finds. */
  #search(view: FlappyView, goal: number): void {
    const oldPlan = this.#plan;
    const path: Move[] = [];
    const ahead = view.rolls.filter((roll) => roll.column <= HORIZON);
    const fallsPerTick = this.#tick / this.#liftInterval;
    let budget = BUDGET / Math.ceil(fallsPerTick);

    // Returns true to end the search (at the goal, or out of budget), and false at a dead end.
    const extend = (bird: Bird, next: number, followsOldPlan: boolean): boolean => {
      const depth = path.length;
      if (depth === goal || budget <= 0) return true;
      if (ahead[next]?.column === depth) next++;
      const roll = ahead.at(next);
      const deadEnds = this.#deadEnds[depth] ??= new Set();
      const key = this.#key(bird);
      if (deadEnds.has(key)) return false;
      // The old plan's move is tried first, because a new roll seldom changes more than its end.
      followsOldPlan &&= depth < oldPlan.length;
      const targetHeight = view.rolls.at(next)?.gap ?? view.height / 2;
      const first = followsOldPlan ? oldPlan[depth].flap : wantsFlap(bird, targetHeight);
      for (const flap of [first, !first]) {
        // A flap during the lifts is held until they end, so try it only in the last lift's tick.
        if (flap && bird.liftIn + (bird.lifts - 1) * this.#liftInterval > this.#tick) continue;
        budget--;
        this.#simulator.bird = bird;
        this.#simulator.step(flap ? "flap" : "wait");
        const after = this.#simulator.bird;
        if (after.high <= 0 || (roll && !this.#mayPass(after, roll.gap, roll.column - depth - 1))) {
          continue;
        }
        path.push({ flap, bird: after });
        if (extend(after, next, followsOldPlan && flap === first)) return true;
        if (path.length > this.#plan.length) this.#plan = [...path];
        path.pop();
      }
      deadEnds.add(key);
      return false;
    };
    extend(view, 0, true);
    if (path.length > this.#plan.length) this.#plan = path;
  }

  /**
   * Returns whether the bird might reach a gap that is `ticks` away. The result is exact when
   * `ticks` is 0, and optimistic otherwise.
   */
  #mayPass({ high }: Bird, gap: number, ticks: number): boolean {
    const intervals = Math.ceil(ticks * this.#tick / this.#liftInterval);
    // At most, the bird falls one cell in a lift interval, or climbs three cells in two.
    const climb = ticks === 0 ? 0 : 1.5 * intervals + 2;
    return high - intervals < gap + this.range && high + climb > gap - this.range;
  }

  /**
   * Returns a key for `#deadEnds`. The timers are rounded, so states that share a key are not
   * identical, but nearly always have the same result.
   */
  #key({ high, pull, fallIn, lifts, liftIn }: Bird): number {
    const fall = Math.floor(63 * fallIn / (4 * this.#liftInterval));
    const lift = Math.floor(15 * liftIn / this.#liftInterval);
    return (((high * 5 + pull) * 3 + lifts) * 64 + fall) * 16 + lift;
  }
}

/** Plans a path through every visible roll, and updates the plan as new rolls appear. */
export const best: Bot<FlappyView> = () => {
  let planner: Planner | undefined;
  return (view) => {
    const { speedV, speedH, rollRange } = view;
    if (speedV === null || speedH === null || rollRange === null) return byThreshold(view);
    if (planner?.speedV !== speedV || planner.speedH !== speedH || planner.range !== rollRange) {
      planner = new Planner(view, speedV, speedH, rollRange);
    }
    return planner.nextInput(view) ?? byThreshold(view);
  };
};
