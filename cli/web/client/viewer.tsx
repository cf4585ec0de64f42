// The browser's replay viewer, which the server's pages, static sites and exported files all use.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Game } from "../../../games/core/game.ts";
import type { Scene, ShownStop } from "../../../replays/play/display.ts";
import { Playback, type PlaybackOptions } from "../../../replays/play/playback.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import type { Log } from "../../../replays/session/log.ts";
import type { PageDisplay } from "./display.tsx";
import { Download } from "./end.tsx";
import { frameChooser } from "./frame-chooser.ts";
import { keyName } from "./keys.ts";
import { Notes } from "./notes.tsx";
import { placeHash } from "./replay-place.ts";
import { Line } from "./screen.tsx";
import { Timeline } from "./timeline.tsx";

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

/** A session in the viewer. Its fields may be replaced, together with `Playback.replace`. */
export interface Viewed {
  game: Game;
  log: Log;
  features: ViewerFeatures;
}

/** Sets up the viewer. The result's `run` plays it, and returns when the user takes over. */
export function openViewer(
  display: PageDisplay,
  viewed: Viewed,
  { step, ...options }: { step: number } & Pick<PlaybackOptions, "playing" | "live" | "seat">,
): Playback {
  const { game, log, features } = viewed;
  const playback = new Playback(display, new Cursor(game, log).seek(step), {
    ...options,
    staysOpen: true,
    sealed: features.sealed,
    stop: features.mismatch,
    scrollsNotes: true,
    frame: frameChooser(),
  });
  display.replayControls = (scene) => (
    <Controls {...viewed} scene={scene} display={display} seat={playback.seat} />
  );
  return playback;
}

/**
 * Gives Space to the viewer whatever has the focus, so only Enter presses a button. Leaves a
 * focused panel the keys that scroll it, if it has more than it shows.
 */
function interceptKey(event: KeyboardEvent, display: PageDisplay): void {
  const target = event.target as Element;
  if (keyName(event) === "space") {
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) display.press("space");
  } else if (/^(Arrow(Up|Down)|Page|Home|End)/.test(event.key) && target.matches("section")) {
    if (target.scrollHeight > target.clientHeight + 1) event.stopPropagation();
  }
}

interface Props extends Viewed {
  scene: Scene & { kind: "replay" };
  display: PageDisplay;
  seat: number | undefined;
}

/**
 * Each row has a fixed height, and what comes and goes is above the buttons, so they never move.
 */
function Controls(props: Props): JSX.Element {
  const { scene: { line, position }, display, features } = props;
  const { step, details, notice, turn, notes } = position;
  const hasLine = useRef(false);
  hasLine.current ||= (line ?? turn) !== undefined;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => interceptKey(event, display);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
  return (
    <div class="viewer">
      <p class="viewer-notice" role="alert">{notice}</p>
      {hasLine.current && <Line text={line || turn || ""} />}
      {notes && <Notes notes={notes} step={step} press={display.press} />}
      {details !== undefined && (
        <section class="details" tabIndex={0} aria-label="Input and draws">{details}</section>
      )}
      <Timeline position={position} display={display} />
      <div class="viewer-buttons">
        <Transport {...props} />
        <Tools {...props} />
      </div>
      <p class="hint keys">
        Space: pause · ← →: step · [ ]: jump · − +: speed · i: inputs and draws
        {position.isLive && " · End: live"}
        {features.canTakeOver && " · t: take over"}
        {notes && " · n p: note · e: slip"}
      </p>
    </div>
  );
}

function Transport({ scene: { position: { state, speed } }, display }: Props): JSX.Element {
  const control = (name: string, icon: keyof typeof ICONS, key: string): JSX.Element => (
    <button
      type="button"
      class={key === "space" ? "button icon primary" : "button icon"}
      aria-label={name}
      title={name}
      onClick={() => display.press(key)}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
  return (
    <div class="transport">
      {control("To the start", "start", "home")}
      {control("Step back", "back", "left")}
      {state === "playing" || state === "live"
        ? control("Pause", "pause", "space")
        : control("Play", "play", "space")}
      {control("Step forward", "forward", "right")}
      {control("To the end", "end", "end")}
      {control("Slower", "slower", "-")}
      <span class="speed">{speed < 1 ? `1/${1 / speed}` : speed}×</span>
      {control("Faster", "faster", "+")}
    </div>
  );
}

function Tools({ scene: { position }, display, log, features, seat }: Props): JSX.Element {
  const { step, details, side } = position;
  function linkToStep(): void {
    display.press("away");
    history.replaceState(history.state, "", placeHash(step, seat));
    // The clipboard API exists only over HTTPS and on localhost.
    const copied = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
    copied.then(() => "was copied", () => "is in the address bar").then((where) => {
      display.notify(`The link to step ${step} ${where}.`);
      setTimeout(() => display.notify(), 4000);
    });
  }
  return (
    <div class="tools">
      <button
        type="button"
        class="button"
        aria-pressed={details !== undefined}
        onClick={() => display.press("i")}
      >
        <span class="long">Inputs and draws</span>
        <span class="short">Draws</span>
      </button>
      {features.canLink && (
        <button type="button" class="button" onClick={linkToStep}>
          <span class="long">Link here</span>
          <span class="short">Link</span>
        </button>
      )}
      {side !== undefined && (
        <button
          type="button"
          class="button side"
          onClick={() => display.press("s")}
        >
          <span>Side:</span> <bdi>{side}</bdi>
        </button>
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
  );
}
