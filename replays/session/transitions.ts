import { type Ask, copyAsk } from "../../games/core/ask.ts";
import type { Game } from "../../games/core/game.ts";
import { Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import { type Log, rowsOf, type SessionError, type StepNotes } from "./log.ts";
import type { Reseed } from "./reseed.ts";

/** One step of a session: what the player knew, what they answered, and the result. */
export interface Transition<View = unknown> extends Readonly<Omit<StepNotes, "seat">> {
  /** The seed that this step's draws come from. */
  readonly seed: number;
  /** The step's number, from 1. */
  readonly step: number;
  /** The view before the answer. In a game with seats, it is the view of `ask.seat`. */
  readonly view: View;
  /** What was asked. */
  readonly ask: Ask;
  /** The answer, in its canonical form. */
  readonly input: string;
  /** The change in the score. In a game with seats, it is `rewards[ask.seat]`. */
  readonly reward: number;
  /**
   * Each seat's score at the last step of a decided game, and zeros at every other step. Present
   * only in a game with seats.
   */
  readonly rewards?: readonly number[];
  /** The random draws that the game made in this step. */
  readonly draws: readonly { label: string; min: number; max: number; value: number }[];
  /** The game's ending if this step ended it, and otherwise null. */
  readonly ending: string | null;
  /**
   * The crash or the bot's failure that stopped the session. Present only at its last step. A step
   * that failed has no transition, so its notes are here too.
   */
  readonly error?: SessionError & Omit<StepNotes, "seat">;
}

/**
 * Yields a transition for each step of `log`, which must verify. Views and asks are not stored, so
 * the game is run again.
 */
export function* transitionsOf<View>(
  game: Game<unknown, View>,
  log: Log,
  reseeds?: readonly Reseed[],
): Generator<Transition<View>> {
  // A game whose set-up crashed cannot be started.
  if (log.steps === 0) return;
  const session = new SessionEngine(game, log, { rows: false, reseeds });
  for (const cursor = new Cursor(game, log, session); !cursor.atEnd;) {
    const ask = copyAsk(session.ask);
    const view = session.view(log.seats && ask.seat);
    const { input } = cursor;
    const scoreBefore = session.score;
    cursor.forward();
    const { step, atEnd } = cursor;
    const rewards = log.seats?.map((_, seat) => atEnd ? log.scores?.[seat] ?? 0 : 0);
    yield {
      seed: reseeds?.findLast((reseed) => reseed.step < step)?.seed ?? log.seed,
      step,
      view,
      ask,
      input,
      reward: rewards ? rewards[ask.seat!] : session.score - scoreBefore,
      ...rewards && { rewards },
      draws: rowsOf(log.draws, step).map(([, , label, min, max, value]) => (
        { label, min, max, value }
      )),
      ending: session.log.ending,
      ...notesAt(log, step),
      ...atEnd && log.error ? { error: { ...log.error, ...notesAt(log, step + 1) } } : {},
    };
  }
}

/** Returns a copy of a step's notes, without their seat. */
function notesAt({ notes }: Log, step: number): Omit<StepNotes, "seat"> | undefined {
  const row = notes && rowsOf(notes, step)[0];
  if (!row) return;
  const { seat: _, ...rest } = structuredClone(row[1]);
  return rest;
}
