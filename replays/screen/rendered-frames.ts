// Pre-rendered frames of a session, for replaying it in a browser that cannot run the game or must
// not be given the seed.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game, Outcome } from "../../games/core/game.ts";
import { BadInput, type Cursor } from "../session/cursor.ts";
import { GameError } from "../session/errors.ts";
import type { Summary } from "../session/log.ts";
import type { Work } from "../session/work.ts";
import { frameOf, shownAsk } from "./picture.ts";

/** A server sends the frames of this many steps at a time. */
export const STEPS_PER_FETCH = 50;
/** The number of steps that are played between pauses, if they are not rendered. */
const BATCH_STEPS = 100;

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
  /** The number of the first step. */
  first: number;
  texts: string[];
  steps: (Picture<number[]> & { ask: number; sides?: Picture<number[]>[] })[];
}

/** The asks of consecutive steps. Each is given as JSON, with the number of steps that it lasts. */
export type AskRuns = [count: number, ask: string][];

/** A step in a page, which has its ask but may not have fetched its frames yet. */
export type ShownStep = Partial<RenderedStep> & Pick<RenderedStep, "ask">;

function askAt({ session }: Cursor): Ask | null {
  return session.outcome ? null : shownAsk(session.ask);
}

/**
 * Renders the steps from `first` to `last`. The seats' own views are rendered only once the match
 * is decided, because until then they contain secrets.
 */
export function* renderSteps(cursor: Cursor, first: number, last: number): Generator<RenderedStep> {
  for (let step = first; step <= last; step++) {
    const { session, log } = cursor.seek(step);
    const picture = (seat?: number): Picture => {
      try {
        // The results are copied, as a game may reuse its arrays and asks at the next step.
        return {
          frame: [...frameOf(session, false, seat)],
          narrow: cursor.game.renderNarrow && [...frameOf(session, true, seat)],
        };
      } catch (error) {
        // The session may have been stopped by a crash in drawing its last picture.
        if (error instanceof GameError && cursor.atEnd && log.error) return { frame: [] };
        throw error;
      }
    };
    yield {
      ask: JSON.parse(JSON.stringify(askAt(cursor))),
      ...picture(),
      sides: log.scores?.map((_, seat) => picture(seat)),
    };
  }
}

/**
 * Like {@link renderSteps}, but can be paused, on the way to step `first` too. It ends early at a
 * step after `first` that the game no longer plays.
 */
export function* renderRange(cursor: Cursor, first: number, last: number): Work<RenderedStep[]> {
  if (cursor.step > first) cursor.seek(0);
  while (cursor.step < first && !cursor.atEnd) {
    cursor.seek(Math.min(first, cursor.step + BATCH_STEPS));
    yield;
  }
  const steps: RenderedStep[] = [];
  try {
    for (const step of renderSteps(cursor, first, last)) {
      steps.push(step);
      yield;
    }
  } catch (error) {
    const isUnplayable = error instanceof BadInput ||
      (error instanceof GameError && error.step > cursor.step);
    if (!isUnplayable || steps.length === 0) throw error;
  }
  return steps;
}

/** Extends `asks`, which has the JSON of each step's ask from step 0, as far as step `last`. */
export function* listAsks(cursor: Cursor, asks: string[], last: number): Work {
  for (let step = asks.length; step <= last; step++) {
    const ask = JSON.stringify(askAt(cursor.seek(step)));
    // Equal asks share one string.
    asks.push(ask === asks[step - 1] ? asks[step - 1] : ask);
    if (step % BATCH_STEPS === 0) yield;
  }
}

export function packAsks(asks: string[]): AskRuns {
  const runs: AskRuns = [];
  for (const ask of asks) {
    if (runs.at(-1)?.[1] === ask) runs.at(-1)![0]++;
    else runs.push([1, ask]);
  }
  return runs;
}

export function packFrames(first: number, rendered: Iterable<RenderedStep>): RenderedFrames {
  const indexes = new Map<string, number>();
  const intern = (text: string): number => {
    if (!indexes.has(text)) indexes.set(text, indexes.size);
    return indexes.get(text)!;
  };
  const picture = ({ frame, narrow }: Picture): Picture<number[]> => (
    { frame: frame.map(intern), narrow: narrow?.map(intern) }
  );
  const steps = Array.from(rendered, (step) => (
    { ask: intern(JSON.stringify(step.ask)), ...picture(step), sides: step.sides?.map(picture) }
  ));
  return { first, texts: [...indexes.keys()], steps };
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

/** Appends a step with no frames for each of `asks`. */
export function addAsks(steps: ShownStep[], asks: AskRuns): void {
  for (const [count, ask] of asks) {
    const step = { ask: JSON.parse(ask) };
    for (let i = 0; i < count; i++) steps.push(step);
  }
}

export function addFrames(steps: ShownStep[], rendered: RenderedFrames): void {
  unpackFrames(rendered).forEach((step, i) => steps[rendered.first + i] = step);
}

/**
 * Returns a stub `Game` that moves to the next rendered step whatever the input, so that the usual
 * playback code can play pre-rendered frames. `steps` may grow, and `session` may be updated, while
 * the game is in use. `onView` is told of each step that is viewed. While a step has no frames, the
 * last ones stay in view.
 */
export function gameFromFrames(
  session: Summary,
  steps: readonly ShownStep[],
  onView: (step: number) => void,
): Game<unknown, Picture> {
  let shown: Omit<RenderedStep, "ask"> = { frame: ["Loading…"] };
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
        view(seat = -1): Picture {
          onView(step);
          if (steps[step].frame) shown = steps[step] as RenderedStep;
          return shown.sides?.[seat] ?? shown;
        },
        checkpoint: () => ({}),
      };
    },
    render: ({ frame }) => frame,
    renderNarrow: ({ frame, narrow }) => narrow ?? frame,
  };
}
