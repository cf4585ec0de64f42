// The browser's replay viewer, which the server's pages, static sites and exported files all use.

import type { ComponentChildren, JSX } from "preact";
import type { Game } from "../../../games/core/game.ts";
import type { Scene, ShownStop } from "../../../replays/play/display.ts";
import { Playback } from "../../../replays/play/playback.ts";
import { frameOf } from "../../../replays/screen/picture.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import type { Log } from "../../../replays/session/log.ts";
import type { PageDisplay } from "./display.tsx";
import { Download } from "./end.tsx";
import { Notes } from "./notes.tsx";
import { Line } from "./screen.tsx";

export interface ViewerFeatures {
  /** False if the session is sealed, or if this page cannot run the game and has no server. */
  canTakeOver: boolean;
  canDownload: boolean;
  sealed: boolean;
  /** Whether the page's URL leads back to this session, so that a step can be linked to. */
  canLink: boolean;
  /** Present if the session does not verify after the steps that the page has. */
  mismatch?: ShownStop;
}

/** The icons are SVG paths, because phones show the equivalent characters as coloured emoji. */
const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 3 6 8l5 5-1.5 1.5L3 8l6.5-6.5z",
  play: "M4 2v12l10-6z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "m5 3 5 5-5 5 1.5 1.5L13 8 6.5 1.5z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
  slower: "M3 7h10v2H3z",
  faster: "M3 7h4V3h2v4h4v2H9v4H7V9H3z",
};

/**
 * Sets up the viewer for `log`. The result's `run` plays it, and returns when the user takes over.
 */
export function openViewer(
  display: PageDisplay,
  game: Game,
  log: Log,
  features: ViewerFeatures,
  { step, playing }: { step: number; playing: boolean },
): Playback {
  display.replayControls = (scene) => (
    <Controls scene={scene} display={display} log={log} features={features} />
  );
  return new Playback(display, new Cursor(game, log).seek(step), {
    playing,
    staysOpen: true,
    sealed: features.sealed,
    stop: features.mismatch,
    scrollsNotes: true,
    frame: (session, seat) => frameOf(session, display.narrow, seat),
  });
}

interface Props {
  scene: Scene & { kind: "replay" };
  display: PageDisplay;
  log: Log;
  features: ViewerFeatures;
}

function Controls({ scene: { line, position }, display, log, features }: Props): JSX.Element {
  const { state, step, steps, speed, details, notice, turn, side, stop, notes } = position;
  const control = (
    name: string,
    icon: keyof typeof ICONS,
    key: string,
    variant = "",
  ): ComponentChildren => (
    <button
      type="button"
      class={`button icon ${variant}`}
      aria-label={name}
      title={name}
      onClick={() => display.press(key)}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
  function linkToStep(): void {
    if (state === "playing") display.press("space");
    history.replaceState(null, "", `#step=${step}`);
    // The clipboard API exists only over HTTPS and on localhost.
    const copied = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
    copied.then(() => "was copied", () => "is in the address bar").then((where) => {
      display.notify(`The link to step ${step} ${where}.`);
      setTimeout(() => display.notify(), 4000);
    });
  }
  return (
    <div class="viewer">
      {(line || turn) && <Line text={line || turn!} />}
      {notes && <Notes notes={notes} step={step} press={display.press} />}
      <div class="timeline">
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={`step ${step} of ${steps}`}
          min={0}
          max={steps}
          value={step}
          onInput={(event) =>
            display.emit({ name: "seek", step: event.currentTarget.valueAsNumber })}
        />
        <span class="place">step {step}/{steps}</span>
        {stop && <span class="mark">{stop.mark} after {steps}</span>}
      </div>
      <div class="actions">
        <div class="cluster">
          {control("To the start", "start", "home")}
          {control("Step back", "back", "left")}
          {state === "playing"
            ? control("Pause", "pause", "space", "primary")
            : control("Play", "play", "space", "primary")}
          {control("Step forward", "forward", "right")}
          {control("To the end", "end", "end")}
        </div>
        <div class="cluster">
          {control("Slower", "slower", "-")}
          <span class="speed">{Number(speed.toPrecision(3))}×</span>
          {control("Faster", "faster", "+")}
        </div>
        <div class="cluster">
          <button
            type="button"
            class="button"
            aria-pressed={details !== undefined}
            onClick={() => display.press("i")}
          >
            {display.narrow ? "Draws" : "Inputs and draws"}
          </button>
          {side !== undefined && (
            <button
              type="button"
              class="button"
              onClick={() => display.press("s")}
            >
              Side: <bdi>{side}</bdi>
            </button>
          )}
          {features.canLink && (
            <button type="button" class="button" onClick={linkToStep}>Link here</button>
          )}
          {features.canTakeOver && (
            <button
              type="button"
              class="button"
              onClick={() => display.press("t")}
            >
              Take over
            </button>
          )}
          {features.canDownload && <Download log={log} />}
        </div>
      </div>
      {notice && (features.canTakeOver || notes) && <p class="refusal" role="alert">{notice}</p>}
      {details !== undefined && <p class="details">{details}</p>}
      <p class="hint keys">
        Space: pause · ← →: step · [ ]: jump · − +: speed · i: inputs and
        draws{features.canTakeOver &&
          " · t: take over"}
        {notes && " · n p: note · e: slip"}
      </p>
    </div>
  );
}
