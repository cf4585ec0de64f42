import type { Frame } from "../../games/core/frame.ts";
import { turnLine } from "../screen/picture.ts";
import type { Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import { GameError } from "../session/errors.ts";
import { describeDraw, rowsOf } from "../session/log.ts";
import { seatNames } from "../session/seats.ts";
import { type Display, FRAME_MS, isLeaveEvent, type Scene, type ShownStop } from "./display.ts";
import { isAskHidden, type Keyframe, nextKeyframes, promptLine } from "./keyframes.ts";

/** If no key has been pressed, a replay closes this long after reaching its end. */
const AUTO_CLOSE_MS = 2000;
/** Playback that falls this far behind schedule continues from there instead of catching up. */
const MAX_LAG_MS = 250;
/** The range of the speed keys. `--speed` may be outside it. */
const MIN_SPEED = 1 / 64, MAX_SPEED = 4096;

export interface PlaybackOptions {
  speed?: number;
  playing?: boolean;
  /** Whether the replay stays open at its end. By default it does only if a key was pressed. */
  staysOpen?: boolean;
  /**
   * Whether the session is still being played, so that its draws have been left out of the log and
   * only a spectator's view may be shown.
   */
  sealed?: boolean;
  /** Renders the frame, in place of `session.frame`. */
  frame?: (session: SessionEngine, seat?: number) => Frame;
  /** The seat whose view is shown first. Ignored if `sealed` is set. */
  seat?: number;
  stop?: ShownStop;
}

/** Plays a session back on a display, with keys to pause, seek and change speed. */
export class Playback {
  speed: number;
  /** The seat whose view is shown, or undefined for a spectator's view. */
  seat: number | undefined;
  #playing: boolean;
  #showsDetails = false;
  #staysOpen: boolean;
  #notice = "";
  /** The keyframes of the next step that have not finished yet. */
  #keyframes: Keyframe[] = [];
  /** When the first of `#keyframes` ends, by `performance.now()`. */
  #due = 0;

  constructor(
    readonly display: Display,
    readonly cursor: Cursor,
    readonly options: PlaybackOptions = {},
  ) {
    const { speed = 1, playing = true, staysOpen = false } = options;
    this.speed = speed;
    this.seat = options.sealed ? undefined : options.seat;
    this.#playing = playing;
    this.#staysOpen = staysOpen;
  }

  /** Runs until the replay closes. Returns true if the user takes over at the cursor's step. */
  async run(): Promise<boolean> {
    const { cursor, display } = this;
    this.#schedule(performance.now());
    while (true) {
      this.#catchUp();
      display.show(this.#scene());
      const now = performance.now();
      const closesAt = cursor.atEnd && !this.#staysOpen ? now + AUTO_CLOSE_MS : Infinity;
      const event = await display.next(
        this.#playing ? Math.max(this.#due, now + FRAME_MS) : closesAt,
      );
      if (!event) {
        if (cursor.atEnd && !this.#staysOpen) return false;
      } else if (isLeaveEvent(event) || event.name === "q" || event.name === "escape") return false;
      else if (event.name === "t" && !cursor.session.outcome) return true;
      else if (event.name === "away") this.#playing = false;
      else if (event.name === "seek") this.#seek(event.step!);
      else if (event.key) this.#handleKey(event.key.text === "G" ? "end" : event.name);
    }
  }

  /** Call this after adding steps to the log. Resumes playback if it had stopped at `oldEnd`. */
  follow(oldEnd: number): void {
    if (this.cursor.step === oldEnd && !this.#playing) {
      this.#playing = true;
      this.#schedule(performance.now());
    }
    this.display.wake();
  }

  #handleKey(key: string): void {
    const { step, atEnd, log } = this.cursor;
    const tenth = Math.max(1, Math.round(log.steps / 10));
    this.#staysOpen = true;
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
    else if (key === "i") this.#showsDetails = !this.#showsDetails;
    else if (key === "space" || key === "enter") {
      this.#playing = atEnd || !this.#playing;
      this.#seek(atEnd ? 0 : step);
    } else if (["+", "=", "up"].includes(key) && this.speed < MAX_SPEED) {
      this.#setSpeed(Math.max(this.speed * 2, MIN_SPEED));
    } else if (["-", "down"].includes(key) && this.speed > MIN_SPEED) {
      this.#setSpeed(Math.min(this.speed / 2, MAX_SPEED));
    }
  }

  /** The names of the seats whose views may be shown. */
  get #sides(): string[] {
    return this.options.sealed ? [] : seatNames(this.cursor.log.seats ?? []);
  }

  /** Cycles from the spectator's view through each seat's view, and back. */
  #switchSides(): void {
    if (this.#sides.length === 0) return;
    const next = (this.seat ?? -1) + 1;
    this.seat = next < this.#sides.length ? next : undefined;
    this.#schedule(performance.now());
  }

  #setSpeed(speed: number): void {
    this.speed = speed;
    this.#schedule(performance.now());
  }

  #seek(step: number): void {
    this.cursor.seek(Math.max(0, step));
    this.#schedule(performance.now());
  }

  /** Schedules the next step's keyframes to start at the time `from`. */
  #schedule(from: number): void {
    if (this.cursor.atEnd) this.#playing = false;
    this.#keyframes = this.cursor.atEnd ? [] : nextKeyframes(this.cursor, this.seat);
    this.#due = from + (this.#keyframes[0]?.ms ?? 0) / this.speed;
  }

  #catchUp(): void {
    const now = performance.now();
    if (now - this.#due > MAX_LAG_MS) this.#due = now;
    // A timer may fire up to a millisecond early.
    while (this.#playing && this.#due < now + 1) {
      this.#keyframes.shift();
      if (this.#keyframes.length) this.#due += this.#keyframes[0].ms / this.speed;
      else {
        this.cursor.forward();
        this.#schedule(this.#due);
      }
    }
  }

  #scene(): Scene {
    const { session, step, atEnd, log } = this.cursor;
    const { seat } = this;
    const sides = this.#sides;
    const over = session.outcome || (atEnd && log.scores);
    const asking = !over && session.ask.kind !== "tick";
    const prompt = asking && !isAskHidden(session, seat) ? promptLine(session.ask.prompt) : "";
    return {
      kind: "replay",
      frame: this.#frame(),
      line: asking ? this.#keyframes[0]?.line ?? prompt : undefined,
      position: {
        state: atEnd ? "end" : this.#playing ? "playing" : "paused",
        step,
        steps: log.steps,
        speed: this.speed,
        details: this.#showsDetails ? this.#details() : undefined,
        notice: this.#notice,
        turn: log.seats && turnLine(log, over ? undefined : session.ask.seat),
        side: sides.length ? sides[seat ?? -1] ?? "spectator" : undefined,
        stop: this.options.stop,
      },
    };
  }

  #frame(): Frame {
    const { cursor: { session, atEnd }, options, seat } = this;
    try {
      return options.frame?.(session, seat) ?? session.frame(seat);
    } catch (error) {
      // The crash that the replay stops at may be in drawing its last frame.
      if (error instanceof GameError && atEnd && options.stop) return [];
      throw error;
    }
  }

  /** Describes the input and the draws of the step that led to the current frame. */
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
