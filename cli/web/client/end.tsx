import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { writeRecording } from "../../../replays/formats/recording.ts";
import type { End } from "../../../replays/screen/picture.ts";
import { type Log, shortId } from "../../../replays/session/log.ts";
import { NEW_BEST } from "../protocol.ts";
import { NewBest } from "./new-best.tsx";

/** Shows a game's result above the buttons for what to do next, and focuses the first button. */
export function EndPanel(
  { end, note, children }: { end: End; note?: ComponentChildren; children: ComponentChildren },
): JSX.Element {
  const actions = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => actions.current!.querySelector<HTMLElement>(".button")?.focus(), []);
  return (
    <div class="end" role="group" aria-labelledby="result">
      <h2 id="result">
        <span>{end.words}.</span>
        {end.score !== undefined && (
          <>
            {" "}Score: <strong>{end.score}</strong>
          </>
        )}
      </h2>
      <p class="standing" role="status">{note}</p>
      <div class="actions" ref={actions}>{children}</div>
    </div>
  );
}

/**
 * Shows the rank that a session has earned. Ranking is slow, so it is fetched from the page worker.
 */
export function RankNote({ id }: { id: string }): JSX.Element {
  const [words, setWords] = useState("");
  useEffect(() => {
    fetch(`?standing=${id}`).then((reply) => reply.ok ? reply.text() : "").then(setWords, () => {});
  }, [id]);
  if (!words.startsWith(NEW_BEST)) return <>{words}</>;
  return (
    <>
      <NewBest />
      {words.slice(NEW_BEST.length)}
    </>
  );
}

export function Download(
  { log, children = "Download" }: { log: Log; children?: ComponentChildren },
): JSX.Element {
  function save({ currentTarget, detail }: MouseEvent): void {
    // After a click, Space and Enter must still reach a game that is in play.
    if (detail > 0) (currentTarget as HTMLElement).blur();
    const link = document.createElement("a");
    link.href = URL.createObjectURL(
      new Blob([...writeRecording(log)], { type: "application/jsonl" }),
    );
    link.download = `reprise-${log.game}-${shortId(log.id)}.jsonl`;
    link.click();
  }
  return <button type="button" class="button" onClick={save}>{children}</button>;
}
