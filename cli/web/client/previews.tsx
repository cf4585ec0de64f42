// The moving pictures on the home page's cards.

import { render } from "preact";
import type { Preview } from "../protocol.ts";
import { Screen } from "./screen.tsx";

/** Plays each preview once, and again whenever its card is pointed at or gets the focus. */
export function showPreviews(previews: Preview[]): void {
  document.querySelectorAll(".preview").forEach((place, i) => {
    const { frames, ms } = previews[i];
    const show = (index: number): void => render(<Screen frame={frames[index] ?? []} />, place);
    // A screen keeps the size of its largest frame, so this stops it from shrinking as it plays.
    show(frames.length - 1);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    let isPlaying = false;
    async function play(): Promise<void> {
      if (isPlaying) return;
      isPlaying = true;
      for (const index of frames.keys()) {
        show(index);
        await new Promise((resolve) => setTimeout(resolve, ms));
      }
      isPlaying = false;
    }
    for (const type of ["mouseenter", "focusin"]) place.parentElement!.addEventListener(type, play);
    play();
  });
}
