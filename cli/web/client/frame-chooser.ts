// Chooses between a game's narrow and wide frames for the replay viewer.

import type { Frame } from "../../../games/core/frame.ts";
import { widthOf } from "../../../replays/screen/cells.ts";
import { frameOf } from "../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import type { PageDisplay } from "./display.tsx";

/** Roughly the room that a phone's heading and controls take from the picture, in pixels. */
const MARGINS = { width: 24, height: 300 };
const MIN_FONT_PX = 9;

/** Returns the size of text, in pixels, at which `frame` would fit. */
function fontSizeFor(frame: Frame): number {
  return Math.min(
    (innerWidth - MARGINS.width) / Math.max(...frame.map(widthOf)) / 0.6,
    (innerHeight - MARGINS.height) / frame.length / 1.15,
  );
}

/**
 * Returns a function that renders a session. A short phone gets the wide frames if they can be
 * larger, as when the narrow ones stack two boards. The choice is kept until the phone is turned.
 */
export function frameChooser(
  display: PageDisplay,
): (session: SessionEngine, seat?: number) => Frame {
  let isNarrowBetter: boolean | undefined;
  return (session, seat) => {
    if (!display.narrow || !session.game.renderNarrow) isNarrowBetter = undefined;
    else if (isNarrowBetter === undefined) {
      const [narrow, wide] = [true, false].map((is) => fontSizeFor(frameOf(session, is, seat)));
      // The two are alike while the frames are still loading.
      if (narrow !== wide) isNarrowBetter = wide < Math.max(narrow, MIN_FONT_PX);
    }
    return frameOf(session, isNarrowBetter ?? display.narrow, seat);
  };
}
