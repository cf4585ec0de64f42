// Chooses between the two frames that the server sends to a phone.

import type { Frame } from "../../../games/core/frame.ts";
import type { PageDisplay } from "./display.tsx";

/**
 * Makes `display` show a picture's wide frame in place of its narrow one whenever there is room.
 * Returns the function to call with each picture, before it is shown.
 */
export function keepWideFrames(
  display: PageDisplay,
): (picture: { frame: Frame; wide?: Frame }) => void {
  const wideFrames = new WeakMap<Frame, Frame | undefined>();
  display.refit = (frame) => (!display.narrow && wideFrames.get(frame)) || frame;
  return ({ frame, wide }) => wideFrames.set(frame, wide);
}
