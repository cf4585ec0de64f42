// The viewer's panel for a step's notes, and for the failure or crash that ends a session.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ShownNotes } from "../../../replays/play/display.ts";

interface Props {
  notes: ShownNotes;
  step: number;
  press(key: string): void;
}

/**
 * The panel keeps its height from step to step, and scrolls, so that the controls stay in place.
 */
export function Notes({ notes: { heading, parts }, step, press }: Props): JSX.Element {
  const [isTall, setTall] = useState(false);
  const button = (label: string, onClick: () => void, pressed?: boolean): JSX.Element => (
    <button type="button" class="button" aria-pressed={pressed} onClick={onClick}>{label}</button>
  );
  return (
    <div class={isTall ? "notes tall" : "notes"}>
      <section
        // A new step gets a new element, which starts at the top.
        key={step}
        tabIndex={0}
        aria-label="Notes"
      >
        <p class="heading">{heading}</p>
        {parts.map(({ kind, lines }, i) => <p key={i} data-kind={kind}>{lines.join("\n")}</p>)}
      </section>
      <div class="note-buttons">
        {button("Next note", () => press("n"))}
        {button("Next slip", () => press("e"))}
        {button("Enlarge", () => setTall(!isTall), isTall)}
      </div>
    </div>
  );
}
