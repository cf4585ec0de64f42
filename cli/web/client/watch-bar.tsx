// The controls above a game under `serve --watch`, and the panel for an error.

import type { JSX } from "preact";
import type { WatchState } from "../watch-protocol.ts";

const LEAP = 20;

/** Returns the steps that a key moves by: -1 for the usual key to undo, 1 to redo, or else 0. */
export function stepsForKey({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): number {
  if (!(ctrlKey || metaKey) || altKey) return 0;
  if (/^z$/i.test(key)) return shiftKey ? 1 : -1;
  return ctrlKey && key === "y" ? 1 : 0;
}

export function WatchBar(
  { state: { step, steps, news }, move }: { state: WatchState; move(count: number): void },
): JSX.Element {
  const button = (count: number, text: string, label: string, title = label): JSX.Element => (
    <button
      type="button"
      class="button"
      aria-label={label}
      title={title}
      disabled={count < 0 ? step === 0 : step === steps}
      // A click leaves the focus where it is, so that Space and Enter still reach the game.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => move(count)}
    >
      {text}
    </button>
  );
  return (
    <>
      <div class="steps" role="group" aria-label="Steps">
        {button(-LEAP, "«", `Back ${LEAP} steps`)}
        {button(-1, "Back", "Back", "Back one step (Ctrl-Z)")}
        <span>Step {step}{steps > step && ` of ${steps}`}</span>
        {button(1, "Forward", "Forward", "Forward one step (Ctrl-Y)")}
        {button(LEAP, "»", `Forward ${LEAP} steps`)}
      </div>
      <p class="changes" role="status">{news}</p>
    </>
  );
}

export function ProblemPanel({ message, place }: NonNullable<WatchState["problem"]>): JSX.Element {
  return (
    <div class="problem" role="alert">
      <p class="refusal">{message}</p>
      {place.length > 0 && <pre>{place.join("\n")}</pre>}
      <p class="hint">Waiting for a save. Your answers are kept.</p>
    </div>
  );
}
