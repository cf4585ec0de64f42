// Pre-rendered frames of a session, for replaying it in a browser that cannot run the game or must
// not be given the seed.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game, Outcome } from "../../games/core/game.ts";
import type { Cursor } from "../session/cursor.ts";
import type { Summary } from "../session/log.ts";
import { frameOf, shownAsk } from "./picture.ts";

interface Picture<Lines = Frame> {
  frame: Lines;
  narrow?: Lines;
}

/** The frames and the ask after one step. `ask` is null once the game is over. */
export interface RenderedStep extends Picture {
  ask: Ask | null;
  /** Each seat's frames, present only in a decided match. The step's own are a spectator's. */
  sides?: Picture[];
}

/**
 * Rendered steps in a compact form. Most lines and asks repeat, so each is stored once in `texts`
 * and referred to by its index.
 */
export interface RenderedFrames {
  texts: string[];
  steps: (Picture<number[]> & { ask: number; sides?: Picture<number[]>[] })[];
}

/**
 * Renders the steps from `first` to the end of the log, and leaves the cursor at the end. The
 * seats' own views are rendered only once the match is decided, because until then they contain
 * secrets.
 */
export function renderFrames(cursor: Cursor, first: number): RenderedFrames {
  const indexes = new Map<string, number>();
  const intern = (text: string): number => {
    if (!indexes.has(text)) indexes.set(text, indexes.size);
    return indexes.get(text)!;
  };
  const steps: RenderedFrames["steps"] = [];
  for (let step = first; step <= cursor.log.steps; step++) {
    const { session, log } = cursor.seek(step);
    const picture = (seat?: number): Picture<number[]> => ({
      frame: frameOf(session, false, seat).map(intern),
      narrow: cursor.game.renderNarrow && frameOf(session, true, seat).map(intern),
    });
    steps.push({
      ask: intern(JSON.stringify(session.outcome ? null : shownAsk(session.ask))),
      ...picture(),
      sides: log.scores?.map((_, seat) => picture(seat)),
    });
  }
  return { texts: [...indexes.keys()], steps };
}

export function unpackFrames({ texts, steps }: RenderedFrames): RenderedStep[] {
  const lines = (indexes: number[]): Frame => indexes.map((index) => texts[index]);
  const picture = ({ frame, narrow }: Picture<number[]>): Picture => (
    { frame: lines(frame), narrow: narrow && lines(narrow) }
  );
  return steps.map((step) => (
    { ask: JSON.parse(texts[step.ask]), ...picture(step), sides: step.sides?.map(picture) }
  ));
}

/**
 * Returns a stub `Game` that moves to the next rendered step whatever the input, so that the usual
 * playback code can play pre-rendered frames. `steps` may grow, and `session` may be updated, while
 * the game is in use.
 */
export function gameFromFrames(
  session: Summary,
  steps: readonly RenderedStep[],
): Game<unknown, Picture> {
  return {
    id: session.game,
    rules: session.rules,
    seats: session.seats?.length,
    options: (given) => given,
    start() {
      let step = 0;
      return {
        get ask(): Ask {
          return steps[step].ask!;
        },
        get outcome(): Outcome | undefined {
          const { ending, score, scores } = session;
          return steps[step].ask ? undefined : { ending: ending!, score: score!, scores };
        },
        step: () => void step++,
        view: (seat = -1) => steps[step].sides?.[seat] ?? steps[step],
        checkpoint: () => ({}),
      };
    },
    render: ({ frame }) => frame,
    renderNarrow: ({ frame, narrow }) => narrow ?? frame,
  };
}
