// A session as pictures, for a viewer who cannot run its game or must not know its seed.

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

/** What can be seen after one step. There is no ask once the game is over. */
export interface RenderedStep extends Picture {
  ask: Ask | null;
  /** The picture from each seat's side, if those were filmed. The shot's own is a spectator's. */
  sides?: Picture[];
}

/** Shots as data. Most lines and asks come again and again, so each is a place in `texts`. */
export interface RenderedFrames {
  texts: string[];
  steps: (Picture<number[]> & { ask: number; sides?: Picture<number[]>[] })[];
}

/**
 * Films the steps from `first` to the log's end, where it leaves the cursor. The seats' sides are
 * filmed only once the session is decided, since until then they hold secrets.
 */
export function renderFrames(cursor: Cursor, first: number): RenderedFrames {
  const places = new Map<string, number>();
  const place = (text: string): number => {
    if (!places.has(text)) places.set(text, places.size);
    return places.get(text)!;
  };
  const shots: RenderedFrames["steps"] = [];
  for (let step = first; step <= cursor.log.steps; step++) {
    const { session, log } = cursor.seek(step);
    const picture = (seat?: number): Picture<number[]> => ({
      frame: session.frame(seat).map(place),
      narrow: cursor.game.renderNarrow && frameOf(session, true, seat).map(place),
    });
    shots.push({
      ask: place(JSON.stringify(session.outcome ? null : shownAsk(session.ask))),
      ...picture(),
      sides: log.scores?.map((_, seat) => picture(seat)),
    });
  }
  return { texts: [...places.keys()], steps: shots };
}

export function unpackFrames({ texts, steps: shots }: RenderedFrames): RenderedStep[] {
  const lines = (places: number[]): Frame => places.map((place) => texts[place]);
  const picture = ({ frame, narrow }: Picture<number[]>): Picture => (
    { frame: lines(frame), narrow: narrow && lines(narrow) }
  );
  return shots.map((shot) => (
    { ask: JSON.parse(texts[shot.ask]), ...picture(shot), sides: shot.sides?.map(picture) }
  ));
}

/**
 * A stand-in for a session's game, which shows the next shot whatever the input. So whatever plays
 * a session back can play a film. `shots` and `session` may grow while it is in use.
 */
export function gameFromFrames(
  session: Summary,
  shots: readonly RenderedStep[],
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
          return shots[step].ask!;
        },
        get outcome(): Outcome | undefined {
          const { ending, score, scores } = session;
          return shots[step].ask ? undefined : { ending: ending!, score: score!, scores };
        },
        step: () => void step++,
        view: (seat = -1) => shots[step].sides?.[seat] ?? shots[step],
        checkpoint: () => ({}),
      };
    },
    render: ({ frame }) => frame,
    renderNarrow: ({ frame, narrow }) => narrow ?? frame,
  };
}
