// The controls under the frame for scenes other than a replay: real-time play, pauses and waits.

import type { ComponentChildren, JSX } from "preact";
import { tickInputs } from "../../../games/core/ask.ts";
import { FEW_KEYS, keysFor } from "../../../replays/play/bindings.ts";
import type { Scene, Tick } from "../../../replays/play/display.ts";
import { Arrow, KeyButtons } from "./direction-pad.tsx";
import { type Direction, directionKeys } from "./directions.ts";
import { KeyHint, TabHint } from "./key-hints.tsx";
import { Line } from "./screen.tsx";
import { Sending } from "./sending.tsx";

interface Props {
  scene: Exclude<Scene, { kind: "replay" }>;
  /** Simulates a press of the named key. */
  press(key: string): void;
  /** A paused game cannot be continued while this is false. */
  isOnline: boolean;
  /** Whether the signal of a timed shot has been answered. */
  hasShot: boolean;
}

/** Returns each of a tick's inputs, except the idle input, with a key that gives it. */
export function keysOf(ask: Tick): { input: string; key: string }[] {
  return tickInputs(ask).slice(1)
    .map((input) => ({
      input,
      key: keysFor(ask.keys, input)[0],
    }));
}

/**
 * A touch button that fires on pointer down, because a click would come too late. Keyboard players
 * use the game's own keys instead. A "listed" one does wait for the click, since the finger may be
 * there to scroll the list.
 */
function PadButton(
  { label, press, variant = "", disabled }: {
    label: ComponentChildren;
    press(): void;
    variant?: string;
    disabled?: boolean;
  },
): JSX.Element {
  const isListed = variant.includes("listed");
  return (
    <button
      type="button"
      class={`button pad ${variant}`}
      disabled={disabled}
      onPointerDown={(event) => {
        event.preventDefault();
        if (!disabled && !isListed) press();
      }}
      // A screen reader sends a click with no pointer event, and its `detail` is 0.
      onClick={({ detail }) => (detail === 0 || isListed) && press()}
    >
      {label}
    </button>
  );
}

export function SceneControls({ scene, press, isOnline, hasShot }: Props): JSX.Element | null {
  switch (scene.kind) {
    case "ready":
    case "countdown":
    case "tick": {
      const { keys } = scene.ask;
      const inputs = tickInputs(scene.ask).slice(1);
      const isMany = inputs.length > FEW_KEYS;
      const button = (input: string, direction?: Direction): JSX.Element => {
        const [key = "enter"] = keysFor(keys, input);
        const hint = (isMany || input.length === 1) && <KeyHint name={key} label={input} />;
        const label = direction
          ? <Arrow direction={direction} label={input} />
          : <>{hint}{input}</>;
        const variant = isMany && !direction ? "primary listed" : "primary";
        return <PadButton key={key} label={label} variant={variant} press={() => press(key)} />;
      };
      return (
        <>
          <div class={isMany ? "pads many" : "pads"}>
            {inputs.length === 0 && scene.kind === "ready"
              ? button("start")
              : <KeyButtons keys={keys} inputs={inputs} button={button} />}
          </div>
          <p class="hint">
            {scene.kind === "ready" && <strong>Ready when you are.</strong>}{" "}
            {directionKeys(keys) && <span class="touch">Swipe, or use the pad.</span>}
            <span class="keys">{scene.ask.prompt}</span>
            {scene.kind === "tick" && (
              <button
                type="button"
                class="link"
                onClick={() => press("away")}
              >
                Pause<span class="keys">({"escape" in scene.ask.keys ? "Ctrl-C" : "Esc"})</span>
              </button>
            )} <TabHint keys={scene.ask.keys} />
          </p>
        </>
      );
    }
    case "paused":
      return (
        <>
          <div class="pads">
            <PadButton
              label={isOnline ? "Continue" : "Waiting…"}
              disabled={!isOnline}
              press={() => press("enter")}
            />
          </div>
          <p class="hint" role="status">
            {isOnline
              ? (
                <>
                  <strong>Paused.</strong> <span class="keys">Enter or Space: continue</span>
                </>
              )
              : <strong>Paused: waiting for the server.</strong>}
          </p>
        </>
      );
    case "steady":
    case "signal": {
      const now = scene.kind === "signal";
      const label = hasShot ? "Done" : now ? "NOW!" : scene.ask.prompt;
      return (
        <>
          <div class="pads shot" aria-live="assertive">
            <PadButton
              label={label}
              disabled={hasShot}
              variant={now && !hasShot ? "signal" : ""}
              press={() => press("space")}
            />
          </div>
          <p class="hint">
            {hasShot ? <Sending /> : (
              <>
                Wait for the signal, then tap<span class="keys">, or press Space or Enter</span>.
              </>
            )}
          </p>
        </>
      );
    }
    case "thinking":
    case "typing":
      // There is no skip button: the wait ends by itself, so a late tap could hit a button of the
      // next question.
      return scene.skippable
        ? <p class="hint" role="status">{scene.line}</p>
        : <Line text={scene.line} />;
    case "over":
      return null;
  }
}
