// The button that resigns a match, and its confirmation.

import { type JSX, render } from "preact";
import { useRef, useState } from "preact/hooks";
import { ABORT_ACTION, RESIGN_ACTION } from "../match-protocol.ts";

/** `act` sends an action, and returns false if there is no connection to send it on. */
export function Resign(
  { canAbort, act }: { canAbort?: boolean; act(action: string): boolean },
): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [note, setNote] = useState("");
  function ask(): void {
    setNote("");
    dialog.current!.showModal();
  }
  function confirm(): void {
    const isSent = act(canAbort ? ABORT_ACTION : RESIGN_ACTION);
    setNote(isSent ? "Sending…" : "There is no connection. Try again in a moment.");
  }
  return (
    <>
      <button type="button" class="button" onClick={ask}>Resign</button>
      {/* A key that is pressed in the dialog must not reach the game. */}
      <dialog
        ref={dialog}
        class="resign"
        aria-labelledby="resign-question"
        onKeyDown={(event) => event.stopPropagation()}
      >
        <p id="resign-question" class="big">Resign this match?</p>
        <p>
          {canAbort
            ? "Not every player has moved yet, so it will be aborted. No one wins or loses."
            : "You will lose it."}
        </p>
        <div class="actions">
          <button type="button" class="button primary" onClick={() => dialog.current!.close()}>
            Play on
          </button>
          <button type="button" class="button" onClick={confirm}>
            {canAbort ? "Yes, abort" : "Yes, resign"}
          </button>
        </div>
        <p class="hint" role="status">{note}</p>
      </dialog>
    </>
  );
}

/** Puts the button in the heading of a page with no server. Returns a function that removes it. */
export function offerResignation(act: () => boolean): () => void {
  const place = Object.assign(document.createElement("div"), { className: "unfinished" });
  document.querySelector("main h1")!.after(place);
  render(<Resign act={act} />, place);
  return () => place.remove();
}
