import type { Ask } from "../core/ask.ts";
import type { Outcome, Run, World } from "../core/game.ts";
import type { Rng } from "../core/rng.ts";
import { Meter, WorkLimitError } from "../core/work-limit.ts";
import type { Values } from "./expression.ts";
import type { ObservedState } from "./observation.ts";
import { compileSetting, type FlappyOptions } from "./options.ts";
import { ChangingPace, FixedPace, type Pace, us } from "./pace.ts";
import type { FlappyView } from "./view.ts";

type Setting = (values: Values) => number;
type Tick = Ask & { kind: "tick" };

/** The state that determines how the bird moves. */
export type Bird = Pick<FlappyView, "high" | "pull" | "fallIn" | "lifts" | "liftIn" | "held">;

/** A vertical obstacle with a gap in it, as a node of a linked list. */
interface Roll {
  /** The tick at which the roll reaches the bird. */
  readonly arrival: number;
  /** The height of the middle of the gap. */
  readonly gap: number;
  next: Roll | undefined;
}

/** The cost of a caught error for the work limit, in operations. */
const ERROR_COST = 2000;
const KEYS = Object.freeze({ enter: "flap", space: "flap", up: "flap" });

function tickAsk(micros: number): Tick {
  const prompt = "Enter, Space or Up: flap";
  return { id: "tick", prompt, kind: "tick", micros, keys: KEYS, idle: "wait" };
}

/**
 * One run of flappy. Implements "One tick" in docs/bots/rules/flappy.md. Each event stores the time
 * or tick at which it is due, rather than a countdown, so most ticks only compare numbers.
 *
 * The loop is faster when V8 inlines `step`, `#flap`, `#lift` and `#fall` into their caller. V8
 * does that only while those methods are short and `#scroll` is too long to be inlined into them.
 * Run the benchmark after an edit.
 */
export class Flight implements Run<FlappyView>, Values {
  ask: Tick;
  outcome: Outcome | undefined = undefined;
  score = 0;
  high = 0;
  gapSum = 0;
  clock = 0;
  readonly epochMs: number;
  readonly meter = new Meter();

  readonly #options: FlappyOptions;
  readonly #rng: Rng;
  readonly #speedV: Setting;
  readonly #speedH: Setting;
  readonly #rollRange: Setting;
  readonly #cooldownTile: Setting;
  readonly #pace: Pace;

  #ticks = 0;
  #pull = 1;
  #lifts = 0;
  #held = false;
  #fallAt = 0;
  #liftAt = 0;
  /** The first tick after the cooldown, when random draws for new rolls resume. */
  #drawAt = 1;
  /** The head and tail of the linked list of the rolls in the field. */
  #nearest: Roll | undefined = undefined;
  #newest: Roll | undefined = undefined;
  #passed: Roll | undefined = undefined;
  /** The next tick that needs `#scroll`: a draw is due, or a roll reaches the bird or leaves. */
  #scrollAt = 1;

  /** Starts a new run or, if `from` is given, continues from that view. */
  constructor(options: FlappyOptions, { rng, epochMs }: World, from?: FlappyView) {
    const { speed_v, speed_h } = options;
    this.#options = options;
    this.#rng = rng;
    this.epochMs = epochMs;
    this.high = options.high;
    this.#speedV = compileSetting("speed_v", speed_v);
    this.#speedH = compileSetting("speed_h", speed_h);
    this.#rollRange = compileSetting("roll_range", options.roll_range);
    this.#cooldownTile = compileSetting("cooldown_tile", options.cooldown_tile);
    this.#pace = typeof speed_v === "number" && typeof speed_h === "number"
      ? new FixedPace(speed_v, speed_h)
      : new ChangingPace(() => this.#speedV(this), () => this.#speedH(this));
    // While `speed_v` is invalid the next step throws, so any length will do for that tick.
    this.ask = tickAsk(from ? us(from.speedV ?? 1) : this.#pace.tick);
    if (from) this.#restore(from);
    else this.#fallAt = this.#pace.fall(1);
  }

  #restore(view: FlappyView): void {
    this.score = view.score;
    this.clock = view.clock;
    this.bird = view;
    this.#drawAt = view.cooldown + 1;
    for (const { column, gap } of view.rolls.toReversed()) {
      this.#nearest = { arrival: column, gap, next: this.#nearest };
      this.#newest ??= this.#nearest;
      this.gapSum += gap;
    }
    if (view.over) this.outcome = { ending: "crashed", score: view.score };
  }

  get bird(): Bird {
    return {
      high: this.high,
      pull: this.#pull,
      fallIn: this.#fallAt - this.clock,
      lifts: this.#lifts,
      liftIn: this.#lifts > 0 ? this.#liftAt - this.clock : 0,
      held: this.#held,
    };
  }

  set bird(bird: Bird) {
    this.high = bird.high;
    this.#pull = bird.pull;
    this.#fallAt = this.clock + bird.fallIn;
    this.#lifts = bird.lifts;
    this.#liftAt = this.clock + bird.liftIn;
    this.#held = bird.held;
  }

  get ticks(): number {
    return this.#ticks;
  }

  /** The last roll to leave the field, which the coloured frame shows behind the bird. */
  get passedRoll(): FlappyView["rolls"][0] | undefined {
    return this.#passed && { column: this.#passed.arrival - this.#ticks, gap: this.#passed.gap };
  }

  step(input: string): void {
    const end = this.clock + this.#pace.tick;
    if (input === "flap") {
      if (this.#lifts === 0) this.#flap(this.clock);
      else this.#held = true;
    }
    while (true) {
      if (this.#lifts > 0 && this.#liftAt <= end && this.#liftAt <= this.#fallAt) this.#lift();
      else if (this.#fallAt <= end) this.#fall();
      else break;
    }
    this.clock = end;
    if (++this.#ticks >= this.#scrollAt || this.high <= 0) this.#scroll();
  }

  #flap(when: number): void {
    this.#pull = 0;
    this.high++;
    this.#lifts = 2;
    this.#liftAt = when + this.#pace.lift;
  }

  #lift(): void {
    this.high++;
    if (--this.#lifts > 0) this.#liftAt += this.#pace.lift;
    else if (this.#held) {
      this.#held = false;
      this.#flap(this.#liftAt);
    }
  }

  #fall(): void {
    this.high--;
    this.#pull = Math.min(this.#pull + 1, 4);
    this.#fallAt += this.#pace.fall(this.#pull);
  }

  /** Scrolls the field by one column, checks for a crash or a point, and updates the ask. */
  #scroll(): void {
    const { width, height, speed_v } = this.#options;
    const now = this.#ticks;
    if (now >= this.#drawAt) {
      const gap = this.#rng.int("roll", 0, 3 * height - 1) - 2 * height + 1;
      if (gap > 0) {
        const roll = { arrival: now + width - 1, gap, next: undefined };
        if (this.#nearest === undefined) this.#nearest = roll;
        else this.#newest!.next = roll;
        this.#newest = roll;
        this.gapSum += gap;
        this.#drawAt = now + 1 + this.#cooldownTile(this);
      }
    }
    let roll = this.#nearest;
    if (roll !== undefined && roll.arrival < now) {
      this.gapSum -= roll.gap;
      this.#passed = roll;
      roll = this.#nearest = roll.next;
    }
    this.#scrollAt = roll === undefined ? this.#drawAt : Math.min(this.#drawAt, roll.arrival);

    const gap = roll !== undefined && roll.arrival === now ? roll.gap : 0;
    if (this.high <= 0 || (gap !== 0 && Math.abs(this.high - gap) >= this.#rollRange(this))) {
      this.outcome = { ending: "crashed", score: this.score };
    } else if (gap !== 0) this.score++;

    if (typeof speed_v === "number") return;
    // With an expression for `speed_v`, any tick may change the next tick's length, so this method
    // must run on every tick.
    this.#scrollAt = 0;
    const speed = this.#valueOrNull(this.#speedV);
    if (speed !== null && us(speed) !== this.ask.micros) this.ask = tickAsk(us(speed));
  }

  /**
   * Returns a setting's value for display, or null if it is invalid. An invalid setting may stop
   * the game only when the rules use it in `step`.
   */
  #valueOrNull(value: Setting): number | null {
    try {
      return value(this);
    } catch (error) {
      if (error instanceof WorkLimitError) throw error;
      this.meter.spend(ERROR_COST);
      return null;
    }
  }

  view(): FlappyView {
    const { width, height, roll_skin, p_skin, blank_skin, v_border, h_border } = this.#options;
    const { speed_v, speed_h, roll_range, cooldown_tile } = this.#options;
    const { pull, fallIn, lifts, liftIn, held } = this.bird;
    const rolls: FlappyView["rolls"] = [];
    for (let roll = this.#nearest; roll; roll = roll.next) {
      rolls.push({ column: roll.arrival - this.#ticks, gap: roll.gap });
    }
    return {
      high: this.high,
      score: this.score,
      rolls,
      width,
      height,
      rollRange: this.#valueOrNull(this.#rollRange),
      speedV: this.#valueOrNull(this.#speedV),
      speedH: this.#valueOrNull(this.#speedH),
      pull,
      fallIn,
      lifts,
      liftIn,
      held,
      clock: this.clock,
      epochMs: this.epochMs,
      over: this.outcome !== undefined,
      skins: { roll_skin, p_skin, blank_skin, v_border, h_border },
      cooldown: Math.max(0, this.#drawAt - this.#ticks - 1),
      settings: { speed_v, speed_h, roll_range, cooldown_tile },
    };
  }

  /** Returns the part of the view that the observation encodes, far more cheaply than `view`. */
  observedState(): ObservedState {
    const now = this.#ticks;
    const roll = this.#nearest?.arrival === now ? this.#nearest.next : this.#nearest;
    const next = roll?.next;
    const { high, pull, fallIn, lifts, liftIn, held } = this.bird;
    return {
      high,
      pull,
      fallIn,
      lifts,
      liftIn,
      held,
      width: this.#options.width,
      height: this.#options.height,
      column: roll ? roll.arrival - now : 0,
      gap: roll ? roll.gap : 0,
      nextColumn: next ? next.arrival - now : 0,
      nextGap: next ? next.gap : 0,
    };
  }

  checkpoint(): Record<string, number> {
    return {
      high: this.high,
      score: this.score,
      pull: this.#pull,
      fallIn: this.#fallAt - this.clock,
    };
  }
}

/** Continues from `view`. Only future rolls are hidden, and they are drawn from `rng` as usual. */
export function imagine(view: FlappyView, { rng }: Pick<World, "rng">): Flight {
  const { skins, settings, width, height, high, epochMs } = view;
  return new Flight({ ...skins, width, height, high, ...settings }, { rng, epochMs }, view);
}
