import type { Frame } from "../games/frame.ts";
import type { Game } from "../games/game.ts";
import { Cursor } from "./cursor.ts";
import { describeDraw, type Log, rowsOf } from "./log.ts";

/** One session at the step where two part. Its input is null at step 0 and past its end. */
export interface Side {
  input: string | null;
  draws: string[];
  checkpoint: Record<string, number>;
  ending: string | null;
  frame: Frame;
}

/** The first step at which inputs, draws, checkpoint fields or endings differ, if there is one. */
export function diff(
  sessions: { game: Game; log: Log }[],
): { step: number; sides: Side[] } | undefined {
  const cursors = sessions.map(({ game, log }) => new Cursor(game, log));
  for (let step = 0; step === 0 || !cursors.every((cursor) => cursor.atEnd); step++) {
    const sides = cursors.map((cursor) => {
      const { session, log } = cursor;
      let input = null;
      if (step > 0 && !cursor.atEnd) {
        input = cursor.input;
        cursor.forward();
      }
      const draws = rowsOf(log.draws, step).map(describeDraw);
      return { input, draws, checkpoint: session.checkpoint(), ending: session.log.ending };
    });
    if (JSON.stringify(sides[0]) !== JSON.stringify(sides[1])) {
      return {
        step,
        sides: sides.map((side, i) => ({ ...side, frame: cursors[i].session.frame() })),
      };
    }
  }
}
