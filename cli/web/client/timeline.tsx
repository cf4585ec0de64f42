// The replay viewer's slider, with the way back to the present of a live session.

import type { JSX } from "preact";
import type { ReplayPosition } from "../../../replays/play/display.ts";
import type { PageDisplay } from "./display.tsx";

/** On the slider, these keys pause and step, as they do anywhere else in the page. */
const STEP_KEYS = new Map([["ArrowLeft", "left"], ["ArrowRight", "right"], ["End", "end"]]);

export function Timeline(
  { position, display }: { position: ReplayPosition; display: PageDisplay },
): JSX.Element {
  const { state, step, steps, isLive, stop } = position;
  function hold({ button }: PointerEvent): void {
    if (button !== 0) return;
    display.emit({ name: "hold" });
    const holding = new AbortController();
    // The pointer may be let go anywhere, even outside the window.
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(type, () => {
        holding.abort();
        display.emit({ name: "release" });
      }, holding);
    }
  }
  function stepByKey(event: KeyboardEvent): void {
    const key = STEP_KEYS.get(event.key);
    if (!key || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    display.press(key);
  }
  return (
    <div class="timeline">
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={`step ${step} of ${steps}`}
        min={0}
        max={steps}
        value={step}
        onPointerDown={hold}
        onKeyDown={stepByKey}
        onInput={(event) => display.emit({ name: "seek", step: event.currentTarget.valueAsNumber })}
      />
      {/* The label has room for the last step, so that the slider keeps its length. */}
      <span class="place" style={{ minWidth: `${`step ${steps}/${steps}`.length}ch` }}>
        step {step}/{steps}
      </span>
      {stop && <span class="mark">{stop.mark} after {steps}</span>}
      {isLive && (
        <button
          type="button"
          class={state === "live" ? "button go-live live" : "button go-live"}
          onClick={() => display.press("end")}
        >
          {state === "live" ? "Live" : "Go live"}
        </button>
      )}
    </div>
  );
}
