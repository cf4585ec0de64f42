// A session as pictures, for a viewer who cannot run its game or must not know its seed.

import type { Ask } from "../games/ask.ts";
import type { Frame } from "../games/frame.ts";
import type { Game, Outcome } from "../games/game.ts";
import type { Cursor } from "./cursor.ts";
import type { Summary } from "./log.ts";
import { frameOf, shownAsk } from "./picture.ts";

/** What can be seen after one step. There is no ask once the game is over. */
export interface Shot {
  ask: Ask | null;
  frame: Frame;
  narrow: Frame | null;
}

/** Shots as data. Most lines and asks come again and again, so each is a place in `texts`. */
export interface Film {
  texts: string[];
  shots: { ask: number; frame: number[]; narrow?: number[] }[];
}

/** Films the steps from `first` to the log's end, where it leaves the cursor. */
export function shoot(cursor: Cursor, first: number): Film {
  const places = new Map<string, number>();
  const place = (text: string): number => {
    if (!places.has(text)) places.set(text, places.size);
    return places.get(text)!;
  };
  const shots: Film["shots"] = [];
  for (let step = first; step <= cursor.log.steps; step++) {
    const { session } = cursor.seek(step);
    shots.push({
      ask: place(JSON.stringify(session.outcome ? null : shownAsk(session.ask))),
      frame: session.frame().map(place),
      narrow: cursor.game.renderNarrow && frameOf(session, true).map(place),
    });
  }
  return { texts: [...places.keys()], shots };
}

export function develop({ texts, shots }: Film): Shot[] {
  const lines = (places: number[]): Frame => places.map((place) => texts[place]);
  return shots.map(({ ask, frame, narrow }) => (
    { ask: JSON.parse(texts[ask]), frame: lines(frame), narrow: narrow ? lines(narrow) : null }
  ));
}

/**
 * A stand-in for a session's game, which shows the next shot whatever the input. So whatever plays
 * a session back can play a film. `shots` and `session` may grow while it is in use.
 */
export function filmedGame(session: Summary, shots: readonly Shot[]): Game<unknown, Shot> {
  return {
    id: session.game,
    rules: session.rules,
    options: (given) => given,
    start() {
      let step = 0;
      return {
        get ask(): Ask {
          return shots[step].ask!;
        },
        get outcome(): Outcome | undefined {
          return shots[step].ask ? undefined : { ending: session.ending!, score: session.score! };
        },
        step: () => void step++,
        view: () => shots[step],
        checkpoint: () => ({}),
      };
    },
    render: ({ frame }) => frame,
    renderNarrow: ({ frame, narrow }) => narrow ?? frame,
  };
}
