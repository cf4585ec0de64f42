// Finding the first step at which two sessions differ.

import { withErrorPlace } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { BadInput, Cursor } from "./cursor.ts";
import { type DrawRow, type Log, rowsOf } from "./log.ts";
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
  /** In a game with seats, this is the frame of the seat that gave the input. */
  frame: Frame;
}

/**
 * Returns the first step at which two sessions' inputs, draws, checkpoint fields or outcomes
 * differ, or undefined if there is none. Values in a log take priority over those that running the
 * game gives, so an edited log is reported at the step that was edited.
 */
export function diff(
  sessions: { name: string; game: Game; log: Log }[],
): { step: number; sides: DiffSide[] } | undefined {
  const cursors = sessions.map(({ name, game, log }) =>
    withErrorPlace(name, () => new Cursor(game, log))
  );
  for (let step = 0; step === 0 || !cursors.every((cursor) => cursor.atEnd); step++) {
    const seats = cursors.map(({ session, atEnd }) =>
      session.log.seats && step > 0 && !atEnd ? session.ask.seat : undefined
    );
    const sides = cursors.map((cursor, i) =>
      withErrorPlace(sessions[i].name, () => advance(cursor, step))
    );
    if (!same(sides[0], sides[1])) {
      return {
        step,
        sides: sides.map((side, i) => ({ ...side, frame: cursors[i].session.frame(seats[i]) })),
      };
    }
    // Both logs have the same illegal input, so neither cursor moved. Play it again to throw the
    // error.
    if (cursors[0].step < step) withErrorPlace(sessions[0].name, () => cursors[0].forward());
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
function advance(cursor: Cursor, step: number): Omit<DiffSide, "frame"> {
  const { session, log } = cursor;
  const input = step > 0 && !cursor.atEnd ? cursor.input : null;
  try {
    if (input !== null) cursor.forward();
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
  }
  const { ending, score, scores } = step >= log.steps ? log : session.log;
  return {
    input,
    draws: rowsOf(log.draws, step),
    checkpoint: { ...session.checkpoint(), ...rowsOf(log.checkpoints, step)[0]?.[1] },
    ending,
    score,
    ...scores && { scores },
  };
}

function same(a: Omit<DiffSide, "frame">, b: Omit<DiffSide, "frame">): boolean {
  return a.input === b.input && a.ending === b.ending && a.score === b.score &&
    a.scores?.join() === b.scores?.join() &&
    JSON.stringify(a.draws) === JSON.stringify(b.draws) &&
    Object.keys({ ...a.checkpoint, ...b.checkpoint })
      .every((name) => a.checkpoint[name] === b.checkpoint[name]);
}
