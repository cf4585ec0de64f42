// A game under `--watch`. It keeps the author's answers, and plays them again under each new
// version of the code. The terminal and the server only show it, and add answers to its session.

import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { plainFrameOf, turnLine } from "../../replays/screen/picture.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { HeaderInit } from "../../replays/session/header.ts";
import { hasCrashed, isDecided, type Log, rowsOf } from "../../replays/session/log.ts";
import { misfitText, type Rerun, rerunInBatches, rerunText } from "../../replays/session/rerun.ts";
import type { Work } from "../../replays/session/work.ts";
import { answerCount, firstAnswers, startsWith } from "./answers.ts";
import { describeProblem, type Problem } from "./problem.ts";
import type { WatchRecorder } from "./recorder.ts";
import { runWithTimeLimit } from "./time-limit.ts";

/**
 * One version of the code, with the players and options for it. These are worked out afresh for
 * each version, so that an edit to a default takes effect.
 */
export interface Version {
  game: Game;
  header: Pick<HeaderInit, "origin" | "player" | "city" | "seats" | "options">;
}

export interface WatchStatus {
  /** The step that is shown. An answer that crashed the game counts as one. */
  step: number;
  /** How many answers are kept. It is more than `step` after a step back or a misfit. */
  steps: number;
  /** What the last save changed, or "" once play has gone on. */
  news: string;
}

export class WatchedGame {
  /** The session that takes answers. Absent until a version has started. */
  session: SessionEngine | undefined;
  /** While there is a problem, the session must be given no answers. */
  problem: Problem | undefined;
  /** Whether a bot or a timed shot must wait until the author says to go on. */
  isPaused = false;
  /** Absent while the latest save cannot be loaded. */
  #version: Version | undefined;
  /** Every answer that is kept, including those after the step that is shown. */
  #all!: Log;
  /** The answers that a reload plays, with the values that they gave when they last all fitted. */
  #wanted!: Log;
  /** How many answers the session had when they were last copied to the two fields above. */
  #known = 0;
  #news = "";
  /** After a crash, a sound copy of the session from just before it. */
  #beforeCrash: SessionEngine | undefined;

  constructor(readonly recorder?: WatchRecorder) {}

  get status(): WatchStatus {
    if (!this.session) return { step: 0, steps: 0, news: "" };
    this.#keepNewAnswers();
    return { step: this.#known, steps: answerCount(this.#all), news: this.#news };
  }

  /** The seat whose view is shown: the person who is asked, or else the first person. */
  get side(): number | undefined {
    const { ask, log } = this.#beforeCrash ?? this.session!;
    if (!log.seats) return undefined;
    const people = [...log.seats.keys()].filter((seat) => this.isPerson(seat));
    return people.find((seat) => !isDecided(log) && seat === ask?.seat) ?? people[0];
  }

  isPerson(seat = 0): boolean {
    const { log } = this.session!;
    return (log.seats?.[seat] ?? log).origin === "live";
  }

  /** Draws the step that is shown. If the game throws, pass the error to {@link crashed}. */
  frame(narrow = false): Frame {
    const session = this.#beforeCrash ?? this.session;
    if (!session) return [];
    try {
      const frame = plainFrameOf(session, narrow, this.side);
      const { log, ask } = session;
      const turn = log.seats && !isDecided(log) ? ask.seat : undefined;
      return turn === undefined ? frame : [...frame, turnLine(log, turn)];
    } catch (error) {
      if (this.problem) return [];
      throw error;
    }
  }

  /** Starts a game from the seed and any answers of `log`. */
  start(version: Version, log: Log): void {
    this.#version = version;
    this.#all = this.#wanted = log;
    this.session = this.#beforeCrash = undefined;
    this.#news = misfitNews(this.#play(log));
  }

  /** Plays the answers so far under a new version. The game must have been started. */
  reload(version: Version): void {
    this.#keepNewAnswers();
    this.#version = version;
    const rerun = this.#play(this.#wanted);
    const time = new Date().toTimeString().slice(0, 8);
    const isSilent = !rerun || (rerun.crash && !rerun.difference);
    this.#news = isSilent ? "" : escapeControls(`Reloaded at ${time}. ${rerunText(rerun)}`);
  }

  /** Shows that a save cannot be loaded or set up. Nothing moves until the next version. */
  failed(error: unknown): void {
    this.#version = undefined;
    this.#news = "";
    this.problem = describeProblem(error);
  }

  /** Shows an error that was thrown while the session was played or drawn. */
  crashed(error: unknown): void {
    const { game, log } = this.session!;
    this.problem = describeProblem(error);
    try {
      this.#beforeCrash = new Cursor(game, log).seek(log.steps).session;
    } catch (again) {
      // After a crash in the set-up there is nothing to draw.
      if (!(again instanceof InputError)) throw again;
    }
  }

  /**
   * Steps forward through the kept answers, or back if `count` is negative. Against bots it counts
   * only people's turns.
   */
  move(count: number): void {
    const { step, steps } = this.status;
    if (!this.#version || !this.session) return;
    const isAtLast = step === steps || step < answerCount(this.#wanted) ||
      hasCrashed(this.session.log);
    if (count > 0 ? isAtLast : step === 0) return;
    try {
      this.#wanted = firstAnswers(this.#all, this.#stepAfter(step, count));
    } catch (error) {
      return this.failed(error);
    }
    this.#news = misfitNews(this.#play(this.#wanted));
  }

  /** Once the author has played on, the kept answers that led elsewhere are dropped. */
  #keepNewAnswers(): void {
    const log = this.session?.log;
    if (!log || answerCount(log) === this.#known) return;
    this.#known = answerCount(log);
    this.#wanted = log;
    if (!startsWith(this.#all, log)) this.#all = log;
    this.#news = "";
  }

  /** Plays `answers` in a new session. Returns undefined if the version cannot play at all. */
  #play(answers: Log): Rerun | undefined {
    const { game, header } = this.#version!;
    // Every release leaves a session unranked if its seed is not fresh, even after an import.
    const unranked = { freshSeed: false, parent: null, parentStep: null };
    const fresh = { id: crypto.randomUUID(), startedMs: Date.now() };
    const old = { ...firstAnswers(answers), ...header, ...unranked, ...fresh };
    let rerun: Rerun;
    try {
      rerun = runWithTimeLimit(rerunInBatches(game, old));
      if (!rerun.session) throw new InputError(misfitText(rerun.misfit!));
    } catch (error) {
      return void this.failed(error);
    }
    const { session, crash, misfit, unplayed } = rerun;
    const { log } = this.session = session!;
    if (old.notes) log.notes = rowsOf(old.notes, 0, log.steps);
    this.#known = answerCount(log);
    this.problem = this.#beforeCrash = undefined;
    if (crash) this.crashed(crash);
    else this.recorder?.follow(this.session);
    if (!crash && !misfit && unplayed === 0) this.#wanted = log;
    this.isPaused = !crash && !isDecided(log) && this.#mustPause();
    return rerun;
  }

  /** Whether going on at once would drop kept answers, or leave no time to see the picture. */
  #mustPause(): boolean {
    const { ask, steps, log } = this.session!;
    if (this.isPerson(ask.seat)) return ask.kind === "reaction";
    const hasPeople = log.seats?.some(({ origin }) => origin === "live");
    return steps < answerCount(this.#all) || (!hasPeople && steps > 0);
  }

  #stepAfter(step: number, count: number): number {
    const people = this.session!.log.seats?.map((_, seat) => this.isPerson(seat));
    if (new Set(people).size < 2) return Math.max(0, step + count);
    const { game, header } = this.#version!;
    const turns = runWithTimeLimit(turnsOf(game, { ...this.#all, ...header }, people!));
    return count < 0
      ? turns.filter((turn) => turn < step).at(count) ?? turns.find((turn) => turn < step) ?? 0
      : turns.filter((turn) => turn > step)[count - 1] ?? Infinity;
  }
}

function misfitNews(rerun: Rerun | undefined): string {
  if (!rerun?.misfit && !rerun?.unplayed) return "";
  return escapeControls(rerunText({ ...rerun, difference: undefined }));
}

/** Returns the steps at which one of `people` is asked, for as long as the answers fit. */
function* turnsOf(game: Game, log: Log, people: boolean[]): Work<number[]> {
  const turns: number[] = [];
  try {
    for (const cursor = new Cursor(game, log); !cursor.session.outcome; cursor.forward()) {
      if (people[cursor.session.ask.seat!]) turns.push(cursor.step);
      if (cursor.atEnd) break;
      if (cursor.step % 1000 === 0) yield;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return turns;
}
