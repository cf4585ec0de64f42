// Chooses between a game's narrow and wide frames for the replay viewer.

import type { Frame } from "../../../games/core/frame.ts";
import { widthOf } from "../../../replays/screen/cells.ts";
import { frameOf } from "../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { type WindowShape, windowShape } from "./window-shape.ts";

/** Roughly the room that a phone's heading and controls take from the picture, in pixels. */
const MARGINS = { upright: { width: 24, height: 300 }, sideways: { width: 372, height: 80 } };
const MIN_FONT_PX = 9;
/** Sideways, a narrow frame may show less, so its text must be this many times larger. */
const MIN_GAIN = 1.25;

/** Returns the size of text, in pixels, at which `frame` would fit. */
function fontSizeFor(frame: Frame, shape: keyof typeof MARGINS): number {
  return Math.min(
    (innerWidth - MARGINS[shape].width) / Math.max(...frame.map(widthOf)) / 0.6,
    (innerHeight - MARGINS[shape].height) / frame.length / 1.15,
  );
}

/**
 * Returns a function that renders a session. A phone gets whichever frames can be larger: even
 * upright that may be the wide ones, as when the narrow ones stack two boards. The choice is kept
 * until the phone is turned.
 */
export function frameChooser(): (session: SessionEngine, seat?: number) => Frame {
  let choice: { shape: WindowShape; isNarrow: boolean } | undefined;
  return (session, seat) => {
    const shape = windowShape();
    if (choice?.shape !== shape) choice = undefined;
    if (!choice && shape !== "large" && session.game.renderNarrow) {
      const [narrow, wide] = [true, false]
        .map((isNarrow) => fontSizeFor(frameOf(session, isNarrow, seat), shape));
      const isNarrow = shape === "upright"
        ? wide < Math.max(narrow, MIN_FONT_PX)
        : narrow > MIN_GAIN * wide;
      // The two are alike while the frames are still loading.
      if (narrow !== wide) choice = { shape, isNarrow };
    }
    return frameOf(session, choice?.isNarrow ?? shape === "upright", seat);
  };
}
