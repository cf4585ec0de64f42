import type { ColourOptions } from "../../games/core/colour-render.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { hasColour, type Stream } from "../process/output.ts";
import { supportsUtf8 } from "./capabilities.ts";

export interface FrameSource {
  session: SessionEngine;
  /** Renders the frame, if there is more to show than the game's own frame, such as a ghost. */
  frame?: (colour?: ColourOptions) => Frame;
}

/**
 * Returns the frame to write to `stream`. That is the game's coloured frame, if it has one and the
 * stream can show colours and block characters.
 */
export function frameFor(
  stream: Stream,
  { session, frame }: FrameSource,
  seat?: number,
  options: ColourOptions = {},
): Frame {
  const colour = hasColour(stream) && supportsUtf8() ? options : undefined;
  return frame?.(colour) ?? session.frame(seat, undefined, false, colour);
}
