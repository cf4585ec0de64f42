import type { Frame } from "../../games/core/frame.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { Cursor } from "../session/cursor.ts";
import { describeDraw, rowsOf } from "../session/log.ts";
import { turnLine } from "../screen/picture.ts";
import { seatNames } from "../session/seats.ts";
import { isAside, type Keyframe, nextKeyframes, promptLine } from "./keyframes.ts";
import { type Display, FRAME_MS, leaves, type Scene } from "./display.ts";

/** A replay that nobody has touched closes this long after its end. */
const CLOSING_MS = 2000;
/** Playback that has fallen this far behind goes on from where it is. */
const BEHIND_MS = 250;
/** The limits of the speed keys. `--speed` may go beyond them. */
const SLOWEST = 1 / 64, FASTEST = 4096;

export interface PlaybackOptions {
  speed?: number;
  playing?: boolean;
  /** Whether it stays open at the end. Otherwise it does so only once a key has been pressed. */
  stays?: boolean;
  /** Whether the log's draws have been left out, since the game is still being played. */
  sealed?: boolean;
  /** Draws the game, if not in its usual frame. */
  frame?: (session: SessionEngine, seat?: number) => Frame;
  /** The seat whose side is shown first. A sealed game has only a spectator's. */
  seat?: number;
}

/** Plays a session back, with keys to scrub through it. */
export class Playback {
  speed: number;
  /** The seat whose side is shown, unless it is a spectator's. */
  seat: number | undefined;
  #playing: boolean;
  #panel = false;
  #stays: boolean;
  #notice = "";
  /** What is left to show of the coming step, and when the first of it ends. */
  #keyframes: Keyframe[] = [];
  #due = 0;

  constructor(
    readonly display: Display,
    readonly cursor: Cursor,
    readonly options: PlaybackOptions = {},
  ) {
    const { speed = 1, playing = true, stays = false } = options;
    this.speed = speed;
    this.seat = options.sealed ? undefined : options.seat;
    this.#playing = playing;
    this.#stays = stays;
  }

  /** Returns whether the viewer takes over at the cursor's step. */
  async run(): Promise<boolean> {
    const { cursor, display } = this;
    this.#cue(performance.now());
    while (true) {
      this.#catchUp();
      display.show(this.#scene());
      const now = performance.now();
      const closing = cursor.atEnd && !this.#stays ? now + CLOSING_MS : Infinity;
      const event = await display.next(
        this.#playing ? Math.max(this.#due, now + FRAME_MS) : closing,
      );
      if (!event) {
        if (cursor.atEnd && !this.#stays) return false;
      } else if (leaves(event) || event.name === "q" || event.name === "escape") return false;
      else if (event.name === "t" && !cursor.session.outcome) return true;
      else if (event.name === "away") this.#playing = false;
      else if (event.name === "seek") this.#seek(event.step!);
      else if (event.key) this.#press(event.key.text === "G" ? "end" : event.name);
    }
  }

  /** Goes on with steps that have been added to the log, if it had reached the `oldEnd`. */
  follow(oldEnd: number): void {
    if (this.cursor.step === oldEnd && !this.#playing) {
      this.#playing = true;
      this.#cue(performance.now());
    }
    this.display.wake();
  }

  #press(key: string): void {
    const { step, atEnd, log } = this.cursor;
    const tenth = Math.max(1, Math.round(log.steps / 10));
    this.#stays = true;
    this.#notice = key === "t"
      ? "The game is over here. Step back to take over."
      : /^(?!\p{sc=Latin})\p{L}$/u.test(key)
      ? `"${key}" is not a Latin letter. Switch the keyboard layout.`
      : "";
    const steps: Record<string, number> = { left: -1, ",": -1, right: 1, ".": 1 };
    const jumps: Record<string, number> = {
      "[": step - tenth,
      pageup: step - tenth,
      "]": step + tenth,
      pagedown: step + tenth,
      home: 0,
      g: 0,
      end: log.steps,
    };
    if (key in steps) {
      this.#playing = false;
      this.#seek(step + steps[key]);
    } else if (key in jumps) this.#seek(jumps[key]);
    else if (/^\d$/.test(key)) this.#seek(Math.round(log.steps * Number(key) / 10));
    else if (key === "s") this.#switchSides();
    else if (key === "i") this.#panel = !this.#panel;
    else if (key === "space" || key === "enter") {
      this.#playing = atEnd || !this.#playing;
      this.#seek(atEnd ? 0 : step);
    } else if (["+", "=", "up"].includes(key) && this.speed < FASTEST) {
      this.#pace(Math.max(this.speed * 2, SLOWEST));
    } else if (["-", "down"].includes(key) && this.speed > SLOWEST) {
      this.#pace(Math.min(this.speed / 2, FASTEST));
    }
  }

  /** The seats whose sides may be shown. */
  get #sides(): string[] {
    return this.options.sealed ? [] : seatNames(this.cursor.log.seats ?? []);
  }

  /** From a spectator's side to each seat's in turn, and back. */
  #switchSides(): void {
    if (this.#sides.length === 0) return;
    const next = (this.seat ?? -1) + 1;
    this.seat = next < this.#sides.length ? next : undefined;
    this.#cue(performance.now());
  }

  #pace(speed: number): void {
    this.speed = speed;
    this.#cue(performance.now());
  }

  #seek(step: number): void {
    this.cursor.seek(Math.max(0, step));
    this.#cue(performance.now());
  }

  /** Starts showing the coming step at the time `from`. */
  #cue(from: number): void {
    if (this.cursor.atEnd) this.#playing = false;
    this.#keyframes = this.cursor.atEnd ? [] : nextKeyframes(this.cursor, this.seat);
    this.#due = from + (this.#keyframes[0]?.ms ?? 0) / this.speed;
  }

  #catchUp(): void {
    const now = performance.now();
    if (now - this.#due > BEHIND_MS) this.#due = now;
    // A timer may fire up to a millisecond early.
    while (this.#playing && this.#due < now + 1) {
      this.#keyframes.shift();
      if (this.#keyframes.length) this.#due += this.#keyframes[0].ms / this.speed;
      else {
        this.cursor.forward();
        this.#cue(this.#due);
      }
    }
  }

  #scene(): Scene {
    const { session, step, atEnd, log } = this.cursor;
    const { seat } = this, sides = this.#sides;
    const over = session.outcome || (atEnd && log.scores);
    const asking = !over && session.ask.kind !== "tick";
    const prompt = asking && !isAside(session, seat) ? promptLine(session.ask.prompt) : "";
    return {
      kind: "replay",
      frame: this.options.frame?.(session, seat) ?? session.frame(seat),
      line: asking ? this.#keyframes[0]?.line ?? prompt : undefined,
      position: {
        state: atEnd ? "end" : this.#playing ? "playing" : "paused",
        step,
        steps: log.steps,
        speed: this.speed,
        details: this.#panel ? this.#details() : undefined,
        notice: this.#notice,
        turn: log.seats && turnLine(log, over ? undefined : session.ask.seat),
        side: sides.length ? sides[seat ?? -1] ?? "spectator" : undefined,
      },
    };
  }

  /** The input and the draws of the step that led to this frame. */
  #details(): string {
    const { step, log } = this.cursor;
    const [row] = rowsOf(log.inputs, step);
    const input = step === 0 ? "(set-up)" : row ? JSON.stringify(row[1]) : "(idle)";
    const time = row?.[2] ? ` after ${row[2]} ms` : "";
    // No-break spaces keep each draw on one line with its range.
    const draws = rowsOf(log.draws, step).map((draw) => describeDraw(draw).replaceAll(" ", "\xa0"));
    const drawn = this.options.sealed ? "hidden until the game ends" : draws.join(", ") || "none";
    return `Step ${step}  input: ${input}${time}  draws: ${drawn}`;
  }
}
