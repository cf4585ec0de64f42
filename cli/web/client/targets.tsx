// The clickable places in a frame, which answer the current question.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Target } from "../../../games/core/game.ts";
import { isArrow, nearest, type Place, placeKey, toward } from "../../../replays/play/aim.ts";
import { isActivationKey, keyName } from "./keys.ts";

/**
 * Where the player last aimed. The display keeps this, as the buttons are removed between turns.
 */
export interface AimState extends Place {
  /** Whether the player aims by keyboard. If so, focus stays on the targets when they change. */
  usesKeyboard: boolean;
}

interface Props {
  targets: readonly Target[];
  aim: AimState;
  pick(input: string): void;
}

/**
 * A button over each target in the frame. Tab focuses one, and the arrow keys move between them.
 */
export function Targets({ targets, aim, pick }: Props): JSX.Element {
  const places = Map.groupBy(targets, placeKey);
  /** The targets that share the clicked place, while a menu of them is open. */
  const [open, setOpen] = useState<readonly Target[]>([]);
  const aimed = nearest(targets, aim);
  const choices = open.filter((target) => targets.includes(target));
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => void (aim.usesKeyboard && button.current?.focus()), [aimed, open]);

  function aimAt({ row, column }: Target, offered: readonly Target[] = []): void {
    Object.assign(aim, { row, column });
    setOpen(offered);
  }

  function move(event: KeyboardEvent, from: Target): void {
    const key = keyName(event) ?? "";
    aim.usesKeyboard = isArrow(key) || isActivationKey(key);
    if (!isArrow(key)) return;
    event.preventDefault();
    aimAt(toward(targets, from, key) ?? from);
  }

  function choose(event: KeyboardEvent): void {
    const { nextElementSibling, previousElementSibling } = event.target as Element;
    if (event.key === "Escape") setOpen([]);
    if (!isArrow(keyName(event) ?? "")) return;
    event.preventDefault();
    ((nextElementSibling ?? previousElementSibling) as HTMLElement).focus();
  }

  return (
    <div
      class="targets"
      role="group"
      aria-label="Places to choose; the arrow keys move between them"
    >
      {[...places].map(([place, here]) => (
        <button
          key={place}
          ref={here[0] === aimed && !choices.length ? button : undefined}
          type="button"
          class={here[0] === choices[0] ? "chosen" : undefined}
          aria-label={here[0].label ?? here[0].input}
          tabIndex={here[0] === aimed ? 0 : -1}
          style={{ "--row": here[0].row, "--column": here[0].column, "--width": here[0].width }}
          onKeyDown={(event) => move(event, here[0])}
          onClick={(event) => {
            aim.usesKeyboard = event.detail === 0;
            aimAt(here[0], here.length > 1 && here[0] !== choices[0] ? here : []);
            if (here.length === 1) pick(here[0].input);
          }}
        />
      ))}
      {choices.length > 0 && (
        <div
          class="which"
          style={{ "--row": choices[0].row, "--column": choices[0].column }}
          onKeyDown={choose}
        >
          {choices.map(({ input }, i) => (
            <button
              key={input}
              ref={i === 0 ? button : undefined}
              type="button"
              class="button primary"
              onClick={() => pick(input)}
            >
              {input}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
