// Fetches the frames that the server has left out of a long replay's page.

import {
  addFrames,
  type ShownStep,
  STEPS_PER_FETCH,
} from "../../../replays/screen/rendered-frames.ts";
import type { PageDisplay } from "./display.tsx";

const RETRY_MS = 2000;

/**
 * Returns a function to call with each step that is shown. It fetches any frames that are missing
 * there or a little further on, one request at a time, and then redraws.
 */
export function frameLoader(display: PageDisplay, steps: ShownStep[]): (step: number) => void {
  let isFetching = false, hasFailed = false;
  return async (step) => {
    const missing = [step, step + STEPS_PER_FETCH].find((at) => steps[at] && !steps[at].frame);
    if (missing === undefined || isFetching) return;
    isFetching = true;
    try {
      const response = await fetch(`?frames=${missing - missing % STEPS_PER_FETCH}`);
      const frames = await response.json();
      // A live game may have gone on, but its new steps come only through the socket.
      frames.steps.splice(steps.length - frames.first);
      addFrames(steps, frames);
      if (!steps[missing].frame) throw new RangeError("the server no longer has that step");
      if (hasFailed) display.notify();
      hasFailed = false;
    } catch {
      hasFailed = true;
      display.notify("This step's picture cannot be loaded. Trying again…");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    isFetching = false;
    display.wake();
  };
}
