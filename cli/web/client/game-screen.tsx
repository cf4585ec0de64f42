// The screen of a page's display: the frame, and what a tap or a swipe on it does.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Frame } from "../../../games/core/frame.ts";
import type { Target } from "../../../games/core/game.ts";
import type { Bindings } from "../../../replays/play/bindings.ts";
import type { Question, Scene } from "../../../replays/play/display.ts";
import { shortcutsOf } from "./answer-entry.ts";
import { keysOf } from "./controls.tsx";
import { directionKeys, SwipeReader } from "./directions.ts";

/** What a display shows: a scene from the core, a question, or a frame with other content below. */
export type DisplayContent =
  | Scene
  | { kind: "question"; frame: Frame; question: Question; targets: readonly Target[] }
  | { kind: "other"; frame: Frame; below: ComponentChildren; isEnd: boolean };

/** Returns the keys that the game has bound while `content` is shown. */
export function gameKeys(content: DisplayContent): Bindings {
  if (content.kind === "question") return shortcutsOf(content.question.ask) ?? {};
  return content.kind === "ready" || content.kind === "tick" ? content.ask.keys : {};
}

/** Returns the key that a tap on the screen stands for, or undefined if there is no obvious key. */
function tapKey(content: DisplayContent, isOnline: boolean): string | undefined {
  if (content.kind === "steady" || content.kind === "signal") return "space";
  if (content.kind === "paused" ? isOnline : content.kind === "typing" && content.skippable) {
    return "enter";
  }
  const keys = content.kind === "ready" || content.kind === "tick" ? keysOf(content.ask) : [];
  return keys.length === 1 ? keys[0].key : undefined;
}

interface Props {
  content: DisplayContent;
  isOnline: boolean;
  /** Called with the key that a tap or a swipe stands for. */
  press(key: string): void;
  children: ComponentChildren;
}

export function GameScreen({ content, isOnline, press, children }: Props): JSX.Element {
  const [swipes] = useState(() => new SwipeReader());
  const key = tapKey(content, isOnline);
  const directions = directionKeys(gameKeys(content));
  return (
    <section
      class={`screen ${key ? "tappable" : ""} ${directions ? "swipeable" : ""}`}
      aria-label="The game's screen"
      // A replay's frame may scroll, which a keyboard can do only if it can be focused.
      tabIndex={content.kind === "replay" ? 0 : undefined}
      onPointerDown={(event) => {
        swipes.start(event);
        if (key) press(key);
      }}
      onPointerMove={(event) => {
        const direction = swipes.move(event, content.kind === "tick");
        if (direction && directions) press(directions[direction]);
      }}
    >
      {children}
    </section>
  );
}
