import type { Frame } from "../../games/core/frame.ts";
import { turnLine } from "../screen/picture.ts";
import type { Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import { GameError } from "../session/errors.ts";
import { describeDraw, rowsOf } from "../session/log.ts";
import { seatNames } from "../session/seats.ts";
import {
  type Display,
  FRAME_MS,
  isLeaveEvent,
  type Scene,
  type ShownNotes,
  type ShownStop,
} from "./display.ts";
import { isAskHidden, type Keyframe, nextKeyframes, promptLine } from "./keyframes.ts";
import { NoteReader } from "./note-reader.ts";
import { notesAfter, showNotes, stepsWithNotes, storedStop } from "./shown-notes.ts";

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
  /** What the replay runs into after its last step. By default, the error that the log holds. */
  stop?: ShownStop;
  /** Whether the display scrolls long notes by itself, so that the `r` key is not needed. */
  scrollsNotes?: boolean;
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
  readonly #stop: ShownStop | undefined;
  /** Present while the notes are shown in place of the picture. */
  #reader: NoteReader | undefined;
  /** The notes that were shown last. A display may keep its layout while it gets the same object. */
  #shownNotes: { key: string; notes: ShownNotes } | undefined;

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
    this.#stop = options.stop ?? (options.sealed ? undefined : storedStop(cursor.log));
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
      } else if (isLeaveEvent(event)) return false;
      else if (this.#reader && event.key) this.#handleReaderKey(this.#reader, event.name);
      else if (event.name === "q" || event.name === "escape") return false;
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
    else if (key === "n" || key === "p" || key === "e") this.#jumpToNotes(key);
    else if (key === "r") this.#openReader();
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

  #handleReaderKey(reader: NoteReader, key: string): void {
    if (["r", "q", "escape", "enter"].includes(key)) this.#reader = undefined;
    else if (["left", "right", ",", ".", "n", "p", "e", "s"].includes(key)) {
      this.#reader = new NoteReader();
      this.#handleKey(key);
    } else reader.scroll(key);
  }

  #openReader(): void {
    if (this.options.scrollsNotes || !this.#hasNotes) return;
    this.#playing = false;
    this.#reader = new NoteReader();
  }

  /** Whether any step has something to show beside it. */
  get #hasNotes(): boolean {
    return !!this.#stop || this.#hasBotNotes;
  }

  get #hasBotNotes(): boolean {
    return !this.options.sealed && !!this.cursor.log.notes?.length;
  }

  /** Goes to the next (`n`) or previous (`p`) step with a note or a slip, or the next slip (`e`). */
  #jumpToNotes(key: "n" | "p" | "e"): void {
    const { log, step } = this.cursor;
    const steps = this.options.sealed ? [] : stepsWithNotes(log, key !== "e", this.seat);
    const found = key === "p" ? steps.findLast((at) => at < step) : steps.find((at) => at > step);
    if (found === undefined) {
      const what = key === "e" ? "a refused answer or a failure" : "a note";
      this.#notice = `No ${key === "p" ? "earlier" : "later"} step has ${what}.`;
      return;
    }
    this.#playing = false;
    this.cursor.seek(found);
    // A spectator who asks for a note is taken to the side that may read it.
    if (this.seat === undefined && this.#areNotesHidden()) this.seat = notesAfter(log, found)?.seat;
    this.#schedule(performance.now());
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
    const frame = this.#frame();
    const over = session.outcome || (atEnd && log.scores);
    const hasNoPicture = atEnd && !!this.#stop && frame.length === 0;
    const asking = !over && !hasNoPicture && session.ask.kind !== "tick";
    const prompt = asking && !isAskHidden(session, seat) ? promptLine(session.ask.prompt) : "";
    return {
      kind: "replay",
      frame,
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
        stop: this.#stop,
        notes: this.#hasNotes ? this.#notes() : undefined,
        hasBotNotes: this.#hasBotNotes,
        reader: this.#reader,
      },
    };
  }

  /** Returns the notes of the answer to the picture on screen, which is the one that the bot saw. */
  #notes(): ShownNotes {
    const { log, step, atEnd, input } = this.cursor;
    const key = [step, this.seat, atEnd].join();
    if (this.#shownNotes?.key !== key) {
      const notes = showNotes(log, step, {
        input: atEnd ? undefined : input,
        isHidden: this.#areNotesHidden(),
        stop: atEnd ? this.#stop : undefined,
      });
      this.#shownNotes = { key, notes };
    }
    return this.#shownNotes.notes;
  }

  /**
   * A seat's notes are hidden wherever its answer is. Those of the answer that stopped a match are
   * hidden only from the other seats, so that a spectator is told why it stopped.
   */
  #areNotesHidden(): boolean {
    const { cursor: { session, log, step, atEnd }, seat } = this;
    if (this.options.sealed) return true;
    if (!log.seats) return false;
    if (atEnd) return seat !== undefined && seat !== (log.error?.seat ?? seat);
    return notesAfter(log, step) !== undefined && isAskHidden(session, seat);
  }

  #frame(): Frame {
    const { cursor: { session, atEnd }, options, seat } = this;
    try {
      return options.frame?.(session, seat) ?? session.frame(seat);
    } catch (error) {
      // The crash that the replay stops at may be in drawing its last frame.
      if (error instanceof GameError && atEnd && this.#stop) return [];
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
