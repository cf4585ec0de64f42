import type { Frame } from "../../games/core/frame.ts";
import { turnLine } from "../screen/picture.ts";
import type { Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import { GameError } from "../session/errors.ts";
import { describeDraw, rowsOf } from "../session/log.ts";
import { seatNames } from "../session/seats.ts";
import { type Display, FRAME_MS, isLeaveEvent, type Scene, type ShownStop } from "./display.ts";
import { isAskHidden, promptLine } from "./keyframes.ts";
import { NoteReader } from "./note-reader.ts";
import { PlaybackClock } from "./playback-clock.ts";
import { PlaybackNotes } from "./playback-notes.ts";

/** If no key has been pressed, a replay closes this long after reaching its end. */
const AUTO_CLOSE_MS = 2000;
/** The range of the speed keys. `--speed` may be outside it. */
const MIN_SPEED = 1 / 64, MAX_SPEED = 4096;

export interface PlaybackOptions {
  speed?: number;
  playing?: boolean;
  /** Whether someone is playing the session now. `Playback.update` reports what happens next. */
  live?: boolean;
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
  readonly clock: PlaybackClock;
  #notes: PlaybackNotes;
  #showsDetails = false;
  #staysOpen: boolean;
  #notice = "";
  /** Present while the notes are shown in place of the picture. */
  #reader: NoteReader | undefined;

  constructor(readonly display: Display, cursor: Cursor, public options: PlaybackOptions = {}) {
    this.clock = new PlaybackClock(cursor, options);
    this.#notes = new PlaybackNotes(cursor, options);
    this.#staysOpen = options.staysOpen ?? false;
    this.showSide(options.seat);
  }

  get cursor(): Cursor {
    return this.clock.cursor;
  }

  /** The seat whose view is shown, or undefined for a spectator's view. */
  get seat(): number | undefined {
    return this.clock.seat;
  }

  /**
   * Runs until the replay closes. Returns true if the user takes over at the cursor's step. The
   * replay is then paused there, and can be run again.
   */
  async run(): Promise<boolean> {
    const { clock, display } = this;
    const mayClose = (): boolean => clock.state === "end" && !this.#staysOpen;
    clock.restartStep();
    while (true) {
      clock.catchUp();
      display.show(this.#scene());
      const now = performance.now();
      const event = await display.next(
        mayClose() ? now + AUTO_CLOSE_MS : Math.max(clock.due, now + FRAME_MS),
      );
      if (!event) {
        if (mayClose()) return false;
      } else if (isLeaveEvent(event)) return false;
      else if (this.#reader && event.key) this.#handleReaderKey(this.#reader, event.name);
      else if (event.name === "q" || event.name === "escape") return false;
      else if (event.name === "t" && !this.#whyNoTakeOver()) break;
      else if (event.name === "away") clock.pause();
      else if (event.name === "hold") clock.hold();
      else if (event.name === "release") clock.release();
      else if (event.name === "seek") clock.seek(event.step!);
      else if (event.key) this.#handleKey(event.key.text === "G" ? "end" : event.name);
    }
    clock.pause();
    return true;
  }

  /** Call this after adding steps to the log, or when its player has come, gone or finished. */
  update(isLive: boolean): void {
    this.clock.update(isLive);
    this.display.wake();
  }

  /** Goes on from the same step in another copy of the session, such as an unsealed one. */
  replace(cursor: Cursor, options: Pick<PlaybackOptions, "sealed" | "stop">): void {
    this.options = { ...this.options, ...options };
    this.clock.cursor = cursor.seek(this.cursor.step);
    this.#notes = new PlaybackNotes(cursor, options);
    this.#notice = "";
    this.clock.restartStep();
    this.display.wake();
  }

  /** Shows a seat's view. Without a seat whose view may be shown, shows a spectator's. */
  showSide(seat: number | undefined): void {
    this.clock.seat = seat !== undefined && seat < this.#sides.length ? seat : undefined;
    this.clock.restartStep();
  }

  #whyNoTakeOver(): string | undefined {
    if (this.options.sealed) return "This game can be taken over once it has ended.";
    if (this.cursor.session.outcome) return "The game is over here. Step back to take over.";
  }

  #handleKey(key: string): void {
    const { clock, clock: { speed }, cursor: { step, log } } = this;
    const tenth = Math.max(1, Math.round(log.steps / 10));
    this.#staysOpen = true;
    this.#notice = key === "t"
      ? this.#whyNoTakeOver()!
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
    };
    if (key in steps) {
      clock.pause();
      clock.seek(step + steps[key]);
    } else if (key in jumps) clock.seek(jumps[key]);
    else if (key === "end") clock.seekEnd();
    else if (/^\d$/.test(key)) clock.seek(Math.round(log.steps * Number(key) / 10));
    else if (key === "n" || key === "p" || key === "e") this.#jumpToNotes(key);
    else if (key === "r") this.#openReader();
    else if (key === "s") this.showSide((this.seat ?? -1) + 1);
    else if (key === "i") this.#showsDetails = !this.#showsDetails;
    else if (key === "space" || key === "enter") clock.toggle();
    else if (["+", "=", "up"].includes(key) && speed < MAX_SPEED) {
      clock.setSpeed(Math.max(speed * 2, MIN_SPEED));
    } else if (["-", "down"].includes(key) && speed > MIN_SPEED) {
      clock.setSpeed(Math.min(speed / 2, MAX_SPEED));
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
    if (this.options.scrollsNotes || !this.#notes.hasAny) return;
    this.clock.pause();
    this.#reader = new NoteReader();
  }

  #jumpToNotes(key: "n" | "p" | "e"): void {
    const found = this.#notes.find(key, this.seat);
    if (found === undefined) {
      const what = key === "e" ? "a refused answer or a failure" : "a note";
      this.#notice = `No ${key === "p" ? "earlier" : "later"} step has ${what}.`;
      return;
    }
    this.clock.pause();
    this.clock.seek(found);
    // A spectator who asks for a note is taken to the side that may read it.
    this.showSide(this.seat ?? this.#notes.sideToRead());
  }

  /** The names of the seats whose views may be shown. */
  get #sides(): string[] {
    return this.options.sealed ? [] : seatNames(this.cursor.log.seats ?? []);
  }

  #scene(): Scene {
    const { clock, seat, cursor: { session, atEnd, log } } = this;
    const { stop, hasAny, hasBotNotes } = this.#notes;
    const sides = this.#sides;
    const frame = this.#frame();
    const over = session.outcome || (atEnd && log.scores);
    const hasNoPicture = atEnd && !!stop && frame.length === 0;
    const asking = !over && !hasNoPicture && session.ask.kind !== "tick";
    const prompt = asking && !isAskHidden(session, seat) ? promptLine(session.ask.prompt) : "";
    return {
      kind: "replay",
      frame,
      line: asking ? clock.line ?? prompt : undefined,
      position: {
        ...clock.position,
        details: this.#showsDetails ? this.#details() : undefined,
        notice: this.#notice,
        turn: log.seats && turnLine(log, over ? undefined : session.ask.seat),
        side: sides.length ? sides[seat ?? -1] ?? "spectator" : undefined,
        stop,
        notes: hasAny ? this.#notes.shownTo(seat) : undefined,
        hasBotNotes,
        reader: this.#reader,
      },
    };
  }

  #frame(): Frame {
    const { cursor: { session, atEnd }, options, seat } = this;
    try {
      return options.frame?.(session, seat) ?? session.frame(seat);
    } catch (error) {
      // The crash that the replay stops at may be in drawing its last frame.
      if (error instanceof GameError && atEnd && this.#notes.stop) return [];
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
