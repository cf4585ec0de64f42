import type { Ask } from "../ask.ts";
import type { Outcome, Run, World } from "../game.ts";
import type { Rng } from "../rng.ts";
import type { Values } from "./expression.ts";
import { type FlappyOptions, setting } from "./options.ts";
import type { FlappyView } from "./view.ts";

type Setting = (values: Values) => number;
type Tick = Ask & { kind: "tick" };

const KEYS = Object.freeze({ enter: "flap", space: "flap", up: "flap" });

function us(rate: number): number {
  return Math.round(1e6 / rate);
}

function tick(micros: number): Tick {
  const prompt = "Enter, Space or Up: flap";
  return { id: "tick", prompt, kind: "tick", micros, keys: KEYS, idle: "wait" };
}

/** One game of flappy, by "One tick" in docs/flappy.md. `step` is the hot loop. */
export class Flight implements Run<FlappyView>, Values {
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
  /** The length of every tick, or 0 if an expression decides it. */
  readonly #fixedTick: number;
  /** `us(pull × speed_h)` for each pull, or nothing if an expression decides it. */
  readonly #fixedPace: number[] | undefined;
  #ask: Tick;

  /** A ring of gap heights, whose leftmost column is at `#left`. */
  readonly #columns: number[];
  #left = 0;
  #cooldown = 0;
  #pull = 1;
  #lifts = 0;
  #held = false;
  // Both count microseconds from the clock, which keeps them small integers.
  #fallIn = 0;
  #liftIn = 0;

  constructor(options: FlappyOptions, { rng, epochMs }: World) {
    const { speed_v, speed_h } = options;
    this.#options = options;
    this.#rng = rng;
    this.epochMs = epochMs;
    this.high = options.high;
    this.#columns = new Array<number>(options.width).fill(0);
    this.#speedV = setting("speed_v", speed_v);
    this.#speedH = setting("speed_h", speed_h);
    this.#rollRange = setting("roll_range", options.roll_range);
    this.#cooldownTile = setting("cooldown_tile", options.cooldown_tile);
    this.#fixedTick = typeof speed_v === "number" ? us(speed_v) : 0;
    this.#fixedPace = typeof speed_h === "number"
      ? [0, us(speed_h), us(2 * speed_h), us(3 * speed_h), us(4 * speed_h)]
      : undefined;
    this.#ask = tick(us(this.#speedV(this)));
    this.#fallIn = this.#pace(1);
  }

  get ask(): Ask {
    if (this.#fixedTick === 0) {
      const speed = this.#shown(this.#speedV);
      if (speed !== null && us(speed) !== this.#ask.micros) this.#ask = tick(us(speed));
    }
    return this.#ask;
  }

  step(input: string): void {
    const length = this.#fixedTick || us(this.#speedV(this));
    if (input === "flap") {
      if (this.#lifts === 0) this.#flap(0);
      else this.#held = true;
    }
    while (true) {
      if (this.#lifts > 0 && this.#liftIn <= length && this.#liftIn <= this.#fallIn) this.#lift();
      else if (this.#fallIn <= length) this.#fall();
      else break;
    }
    this.clock += length;
    this.#fallIn -= length;
    if (this.#lifts > 0) this.#liftIn -= length;

    let column = 0;
    if (this.#cooldown > 0) this.#cooldown--;
    else column = this.#drawColumn();
    const columns = this.#columns;
    this.gapSum -= columns[this.#left];
    columns[this.#left] = column;
    if (++this.#left === columns.length) this.#left = 0;

    const gap = columns[this.#left];
    if (this.high <= 0 || (gap !== 0 && Math.abs(this.high - gap) >= this.#rollRange(this))) {
      this.outcome = { ending: "crashed", score: this.score };
    } else if (gap !== 0) this.score++;
  }

  #pace(pull: number): number {
    return this.#fixedPace ? this.#fixedPace[pull] : us(pull * this.#speedH(this));
  }

  #flap(when: number): void {
    this.#pull = 0;
    this.high++;
    this.#lifts = 2;
    this.#liftIn = when + this.#pace(4);
  }

  #lift(): void {
    this.high++;
    if (--this.#lifts > 0) this.#liftIn += this.#pace(4);
    else if (this.#held) {
      this.#held = false;
      this.#flap(this.#liftIn);
    }
  }

  #fall(): void {
    this.high--;
    if (this.#pull < 4) this.#pull++;
    this.#fallIn += this.#pace(this.#pull);
  }

  #drawColumn(): number {
    const { height } = this.#options;
    const column = this.#rng.int("roll", 0, 3 * height - 1) - 2 * height + 1;
    if (column <= 0) return 0;
    this.gapSum += column;
    this.#cooldown = this.#cooldownTile(this);
    return column;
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
    for (let column = 0, i = this.#left; column < width; column++) {
      if (this.#columns[i] !== 0) rolls.push({ column, gap: this.#columns[i] });
      if (++i === width) i = 0;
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
      fallIn: this.#fallIn,
      lifts: this.#lifts,
      liftIn: this.#lifts > 0 ? this.#liftIn : 0,
      held: this.#held,
      clock: this.clock,
      epochMs: this.epochMs,
      over: this.outcome !== undefined,
      skins: { roll_skin, p_skin, blank_skin, v_border, h_border },
    };
  }

  checkpoint(): Record<string, number> {
    return { high: this.high, score: this.score, pull: this.#pull, fallIn: this.#fallIn };
  }
}
