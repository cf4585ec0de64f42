// What stands under the frame while a game runs against the clock.

import type { JSX } from "preact";
import { tickInputs } from "../../../games/core/ask.ts";
import type { Scene, Tick } from "../../../replays/play/display.ts";
import { Line } from "./screen.tsx";

interface Props {
  scene: Exclude<Scene, { kind: "replay" }>;
  /** Acts as the key of that name. */
  press(key: string): void;
}

/** A key for each input other than the idle one. */
export function keysOf(ask: Tick): { input: string; key: string }[] {
  return tickInputs(ask).slice(1)
    .map((input) => ({
      input,
      key: Object.keys(ask.keys).find((key) => ask.keys[key] === input)!,
    }));
}

/** It acts as the finger lands, as a click would come too late. The keyboard has its own keys. */
function Pad(
  { label, press, tone = "" }: { label: string; press(): void; tone?: string },
): JSX.Element {
  return (
    <button
      type="button"
      class={`button pad ${tone}`}
      onPointerDown={(event) => {
        event.preventDefault();
        press();
      }}
      // A screen reader's click comes with no pointer.
      onClick={({ detail }) => detail === 0 && press()}
    >
      {label}
    </button>
  );
}

export function SceneControls({ scene, press }: Props): JSX.Element | null {
  switch (scene.kind) {
    case "ready":
    case "countdown":
    case "tick": {
      const keys = keysOf(scene.ask);
      const pads = keys.length || scene.kind !== "ready"
        ? keys
        : [{ input: "start", key: "enter" }];
      return (
        <>
          <div class="pads">
            {pads.map(({ input, key }) => (
              <Pad
                key={key}
                label={input}
                tone="primary"
                press={() => press(key)}
              />
            ))}
          </div>
          <p class="hint">
            {scene.kind === "ready" && <strong>Ready when you are.</strong>}{" "}
            <span class="keys">{scene.ask.prompt}</span>
            {scene.kind === "tick" && (
              <button
                type="button"
                class="link"
                onClick={() => press("away")}
              >
                Pause<span class="keys">(Esc)</span>
              </button>
            )}
          </p>
        </>
      );
    }
    case "paused":
      return (
        <>
          <div class="pads">
            <Pad label="Continue" press={() => press("enter")} />
          </div>
          <p class="hint" role="status">
            <strong>Paused.</strong> <span class="keys">Enter or Space: continue</span>
          </p>
        </>
      );
    case "steady":
    case "signal": {
      const now = scene.kind === "signal";
      return (
        <>
          <div class="pads shot" aria-live="assertive">
            <Pad
              label={now ? "NOW!" : scene.ask.prompt}
              tone={now ? "signal" : ""}
              press={() => press("space")}
            />
          </div>
          <p class="hint">
            Wait for the signal, then tap<span class="keys">, or press Space or Enter</span>.
          </p>
        </>
      );
    }
    case "thinking":
    case "typing":
      // No button: as the wait ends by itself, a tap on one could land on the next question's.
      return scene.skips
        ? <p class="hint" role="status">{scene.line}</p>
        : <Line text={scene.line} />;
    case "over":
      return null;
  }
}
