// Finding the first step at which two sessions differ.

import { withErrorPlace } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { BadInput, Cursor } from "./cursor.ts";
import { GameError } from "./errors.ts";
import { type DrawRow, type Log, rowsOf, type SessionError, type StepNotes } from "./log.ts";
import { verify } from "./verify.ts";

/** One session's data at the step where two sessions first differ. */
export interface DiffSide {
  /** Null at step 0, and after the session's last step. */
  input: string | null;
  draws: DrawRow[];
  checkpoint: Record<string, number>;
  ending: string | null;
  score: number | null;
  scores?: number[];
  /** The error that stopped the session at this step. */
  error?: SessionError;
  /** The step's notes. They are shown, but not compared. */
  notes?: StepNotes;
  /** In a game with seats, this is the frame of the seat that gave the input. */
  frame: Frame;
}

/**
 * Returns the first step at which two sessions' inputs, draws, checkpoint fields, outcomes or
 * errors differ, or undefined if there is none. Values in a log take priority over those that
 * running the game gives, so an edited log is reported at the step that was edited.
 */
export function diff(
  sessions: { name: string; game: Game; log: Log }[],
): { step: number; sides: DiffSide[] } | undefined {
  // A session whose set-up crashed has nothing to play.
  const cursors = sessions.map(({ name, game, log }) =>
    log.error?.source === "start" ? undefined : withErrorPlace(name, () => new Cursor(game, log))
  );
  const lastErrorStep = Math.max(...sessions.map(({ log }) => log.error?.step ?? 0));
  const isPlaying = (cursor?: Cursor): cursor is Cursor => cursor !== undefined && !cursor.atEnd;
  for (let step = 0; step <= lastErrorStep || cursors.some(isPlaying); step++) {
    const seats = cursors.map((cursor) =>
      isPlaying(cursor) && cursor.log.seats && step > 0 ? cursor.session.ask.seat : undefined
    );
    const sides = sessions.map(({ name, log }, i) =>
      withErrorPlace(name, () => advance(log, cursors[i], step))
    );
    if (!same(sides[0], sides[1])) {
      return {
        step,
        sides: sides.map((side, i) => ({ ...side, frame: frameOf(cursors[i], seats[i]) })),
      };
    }
    // Both logs have the same illegal input, so neither cursor moved. Play it again to throw the
    // error.
    const [first] = cursors;
    if (isPlaying(first) && first.step < step) {
      withErrorPlace(sessions[0].name, () => first.forward());
    }
  }
}

/** Returns no lines if there is no picture, because the set-up or the drawing crashed. */
function frameOf(cursor: Cursor | undefined, seat: number | undefined): Frame {
  try {
    return cursor?.session.frame(seat) ?? [];
  } catch (error) {
    if (error instanceof GameError && cursor!.log.error?.source === "render") return [];
    throw error;
  }
}

/**
 * Whether either session verifies with its own start time (`epochMs`) but not with the other's. Any
 * two live sessions start at different times and few games read the time, so the difference is
 * usually not worth reporting.
 */
export function startTimeMatters(sessions: { game: Game; log: Log }[]): boolean {
  return sessions.some(({ game, log }, i) => {
    const { epochMs } = sessions[1 - i].log;
    return epochMs !== log.epochMs && verify(game, { ...log, epochMs }) && !verify(game, log);
  });
}

/** Plays `step`, if the log has a legal input for it, and returns the data to compare. */
function advance(log: Log, cursor: Cursor | undefined, step: number): Omit<DiffSide, "frame"> {
  const input = step > 0 && cursor && !cursor.atEnd ? cursor.input : null;
  try {
    if (input !== null) cursor!.forward();
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
  }
  const { ending, score, scores } = step >= log.steps || !cursor ? log : cursor.session.log;
  const error = log.error?.step === step ? log.error : undefined;
  const notes = log.notes && rowsOf(log.notes, step)[0]?.[1];
  return {
    input: input ?? error?.input ?? null,
    draws: rowsOf(log.draws, step),
    checkpoint: { ...cursor?.session.checkpoint(), ...rowsOf(log.checkpoints, step)[0]?.[1] },
    ending,
    score,
    ...scores && { scores },
    ...error && { error },
    ...notes && { notes },
  };
}

function same(a: Omit<DiffSide, "frame">, b: Omit<DiffSide, "frame">): boolean {
  return a.input === b.input && a.ending === b.ending && a.score === b.score &&
    a.error?.source === b.error?.source && a.error?.message === b.error?.message &&
    a.scores?.join() === b.scores?.join() &&
    JSON.stringify(a.draws) === JSON.stringify(b.draws) &&
    Object.keys({ ...a.checkpoint, ...b.checkpoint })
      .every((name) => a.checkpoint[name] === b.checkpoint[name]);
}
