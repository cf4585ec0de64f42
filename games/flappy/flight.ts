import type { Ask } from "../ask.ts";
import type { Outcome, Run, World } from "../game.ts";
import type { Rng } from "../rng.ts";
import type { Values } from "./expression.ts";
import { type FlappyOptions, setting } from "./options.ts";
import type { FlappyView } from "./view.ts";

type Setting = (values: Values) => number;
type Tick = Ask & { kind: "tick" };

interface Roll {
  /** The tick at which it reaches the bird. */
  readonly arrival: number;
  readonly gap: number;
  next: Roll | undefined;
}

const KEYS = Object.freeze({ enter: "flap", space: "flap", up: "flap" });

function us(rate: number): number {
  return Math.round(1e6 / rate);
}

function tick(micros: number): Tick {
  const prompt = "Enter, Space or Up: flap";
  return { id: "tick", prompt, kind: "tick", micros, keys: KEYS, idle: "wait" };
}

/**
 * One game of flappy, by "One tick" in docs/flappy.md. `step` is the hot loop, and is a fifth
 * faster when V8 inlines it into its caller. That takes a small `step`, hence `#pace` as a table,
 * and a `#scroll` that is too large to be inlined into it. `=== true` and `=== false` spare
 * tests for other falsy values. Run the benchmark after an edit.
 */
export class Flight implements Run<FlappyView>, Values {
  ask: Tick;
  outcome: Outcome | undefined = undefined;
  score = 0;
  high = 0;
  gapSum = 0;
  clock = 0;
  readonly epochMs: number;

  readonly #options: FlappyOptions;
  readonly #rng: Rng;
  readonly #speedV: Setting;
  readonly #speedH: Setting;
  readonly #rollRange: Setting;
  readonly #cooldownTile: Setting;
  /** A tick's length, and then `us(pull × speed_h)` for the pulls 1 to 4, as they are now. */
  readonly #pace: Readonly<Record<number, number>>;
  /**
   * Whether the order of a tick's moves cannot matter: the speeds are fixed and give it at most one
   * lift and one fall, and no flap has been held.
   */
  #gentle: boolean;

  // Nothing counts down. Each thing has the time or the tick that it is due at, so that most ticks
  // only compare.
  #ticks = 0;
  #pull = 1;
  #lifts = 0;
  #held = false;
  #fallAt = 0;
  #liftAt = 0;
  /** The first tick past the cooldown. */
  #drawAt = 1;
  /** The ends of a list of the rolls in the field. */
  #nearest: Roll | undefined = undefined;
  #newest: Roll | undefined = undefined;
  /** The next tick at which a column is drawn, or a roll reaches the bird or leaves. */
  #fieldAt = 1;

  constructor(options: FlappyOptions, { rng, epochMs }: World) {
    const { speed_v, speed_h } = options;
    this.#options = options;
    this.#rng = rng;
    this.epochMs = epochMs;
    this.high = options.high;
    this.#speedV = setting("speed_v", speed_v);
    this.#speedH = setting("speed_h", speed_h);
    this.#rollRange = setting("roll_range", options.roll_range);
    this.#cooldownTile = setting("cooldown_tile", options.cooldown_tile);
    if (typeof speed_v === "number" && typeof speed_h === "number") {
      this.#pace = [us(speed_v), us(speed_h), us(2 * speed_h), us(3 * speed_h), us(4 * speed_h)];
      this.#gentle = this.#pace[4] > this.#pace[0];
    } else {
      this.#pace = new Proxy({}, {
        get: (_, pull) => us(pull === "0" ? this.#speedV(this) : Number(pull) * this.#speedH(this)),
      });
      this.#gentle = false;
    }
    this.ask = tick(this.#pace[0]);
    this.#fallAt = this.#pace[1];
  }

  step(input: string): void {
    const end = this.clock + this.#pace[0];
    if (input === "flap") {
      if (this.#lifts === 0) this.#flap(this.clock);
      else {
        this.#held = true;
        this.#gentle = false;
      }
    }
    if (this.#gentle === false) this.#moveInOrder(end);
    if (this.#lifts !== 0 && this.#liftAt <= end) this.#lift();
    if (this.#fallAt <= end) this.#fall();
    this.clock = end;
    if (++this.#ticks >= this.#fieldAt || this.high <= 0) this.#scroll();
  }

  /** Every lift and fall that is due by `end`, the earliest first. */
  #moveInOrder(end: number): void {
    while (this.#lifts !== 0 && this.#liftAt <= end) {
      if (this.#fallAt < this.#liftAt) this.#fall();
      else this.#lift();
    }
    while (this.#fallAt <= end) this.#fall();
  }

  #flap(when: number): void {
    this.#pull = 0;
    this.high++;
    this.#lifts = 2;
    this.#liftAt = when + this.#pace[4];
  }

  #lift(): void {
    this.high++;
    if (--this.#lifts > 0) this.#liftAt += this.#pace[4];
    else if (this.#held === true) {
      this.#held = false;
      this.#flap(this.#liftAt);
    }
  }

  #fall(): void {
    this.high--;
    this.#pull = Math.min(this.#pull + 1, 4);
    this.#fallAt += this.#pace[this.#pull];
  }

  /** Appends a column, drops one, judges the bird, and sets the next ask. */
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
      roll = this.#nearest = roll.next;
    }
    this.#fieldAt = roll === undefined ? this.#drawAt : Math.min(this.#drawAt, roll.arrival);

    const gap = roll !== undefined && roll.arrival === now ? roll.gap : 0;
    if (this.high <= 0 || (gap !== 0 && Math.abs(this.high - gap) >= this.#rollRange(this))) {
      this.outcome = { ending: "crashed", score: this.score };
    } else if (gap !== 0) this.score++;

    if (typeof speed_v === "number") return;
    // Any tick may change the next one's length, so each comes through here.
    this.#fieldAt = 0;
    const speed = this.#shown(this.#speedV);
    if (speed !== null && us(speed) !== this.ask.micros) this.ask = tick(us(speed));
  }

  /** A setting's value for display. Only `step` may stop the game over an invalid one. */
  #shown(value: Setting): number | null {
    try {
      return value(this);
    } catch {
      return null;
    }
  }

  view(): FlappyView {
    const { width, height, roll_skin, p_skin, blank_skin, v_border, h_border } = this.#options;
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
      rollRange: this.#shown(this.#rollRange),
      speedV: this.#shown(this.#speedV),
      speedH: this.#shown(this.#speedH),
      pull: this.#pull,
      fallIn: this.#fallAt - this.clock,
      lifts: this.#lifts,
      liftIn: this.#lifts > 0 ? this.#liftAt - this.clock : 0,
      held: this.#held,
      clock: this.clock,
      epochMs: this.epochMs,
      over: this.outcome !== undefined,
      skins: { roll_skin, p_skin, blank_skin, v_border, h_border },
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
