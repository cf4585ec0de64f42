// The clickable places in a frame, which answer the current question.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Target } from "../../../games/core/game.ts";
import { isArrow, nearest, type Place, placeKey, toward } from "../../../replays/play/aim.ts";
import type { AnswerEntry } from "./answer-entry.ts";
import { isActivationKey, keyName } from "./keys.ts";

/** A finger often misses a target that is smaller than this, so its first tap only aims. */
const MIN_TAP_PX = 32;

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
  entry: AnswerEntry;
}

/**
 * Joins targets that lie directly below one another and give the same answer. Returns the top one
 * of each stack, with the stack's height in rows.
 */
function stacksOf(targets: readonly Target[]): Map<Target, number> {
  const keyOf = ({ input, row, column, width }: Target, down = 0): string =>
    `${row + down} ${column} ${width} ${input}`;
  const keys = new Set(targets.map((target) => keyOf(target)));
  return new Map(
    targets.filter((target) => !keys.has(keyOf(target, -1))).map((top) => {
      let height = 1;
      while (keys.has(keyOf(top, height))) height++;
      return [top, height];
    }),
  );
}

/**
 * A button over each target in the frame. Tab focuses one, and the arrow keys move between them.
 */
export function Targets({ targets: all, aim, entry }: Props): JSX.Element {
  const heights = useMemo(() => stacksOf(all), [all]);
  const targets = [...heights.keys()];
  const isInert = !entry.isOpen && !entry.keepsShortcuts;
  const places = Map.groupBy(targets, placeKey);
  /** The targets that share the clicked place, while a menu of them is open. */
  const [open, setOpen] = useState<readonly Target[]>([]);
  const aimed = nearest(targets, aim);
  const choices = open.filter((target) => targets.includes(target));
  const button = useRef<HTMLButtonElement>(null);
  const isByTouch = useRef(false);
  useLayoutEffect(() => void (aim.usesKeyboard && button.current?.focus()), [aimed, open]);

  function aimAt({ row, column }: Target, offered: readonly Target[] = []): void {
    Object.assign(aim, { row, column });
    setOpen(offered);
  }

  function onClick({ detail, currentTarget }: MouseEvent, here: readonly Target[]): void {
    if (isInert) return;
    const [target] = here;
    aim.usesKeyboard = detail === 0;
    const isTap = isByTouch.current && !aim.usesKeyboard;
    const { width, height } = (currentTarget as Element).getBoundingClientRect();
    const mayBeAMiss = isTap && Math.min(width, height) < MIN_TAP_PX && entry.aimed[0] !== target;
    // A menu at the place would lie under the finger, so the controls offer a tap's choices.
    aimAt(target, !isTap && here.length > 1 && target !== choices[0] ? here : []);
    if (here.length === 1 && !mayBeAMiss) entry.choose(target.input);
    else if (isTap) entry.aim(here);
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
      onPointerDown={({ pointerType }) => isByTouch.current = pointerType === "touch"}
    >
      {[...places].map(([place, here]) => (
        <button
          key={place}
          ref={here[0] === aimed && !choices.length ? button : undefined}
          type="button"
          class={here[0] === entry.aimed[0]
            ? "chosen aimed"
            : here[0] === choices[0] || here.some(({ input }) => input === entry.sent)
            ? "chosen"
            : undefined}
          aria-disabled={isInert}
          aria-label={here[0].label ?? here[0].input}
          tabIndex={here[0] === aimed ? 0 : -1}
          style={{
            "--row": here[0].row,
            "--column": here[0].column,
            "--width": here[0].width,
            "--height": heights.get(here[0]),
          }}
          onKeyDown={(event) => move(event, here[0])}
          onClick={(event) => onClick(event, here)}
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
              class={input === entry.sent ? "button primary chosen" : "button primary"}
              aria-disabled={isInert}
              onClick={() => entry.choose(input)}
            >
              {input}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

/**
 * The controls while a tap has aimed at a place: a button for each of its targets. They keep the
 * question's prompt, and so its height, or the board would move before the second tap.
 */
export function AimedControls(
  { entry, prompt }: { entry: AnswerEntry; prompt: string },
): JSX.Element {
  const [{ input, label = input }, another] = entry.aimed;
  return (
    <fieldset>
      <legend>{prompt}</legend>
      <div class="choices">
        {entry.aimed.map(({ input }) => (
          <button
            key={input}
            type="button"
            class="button primary confirm"
            aria-disabled={!entry.isOpen}
            onClick={() => entry.choose(input)}
          >
            {another ? input : `Confirm ${label}`}
          </button>
        ))}
        <button type="button" class="button" onClick={() => entry.aim([])}>Cancel</button>
      </div>
    </fieldset>
  );
}
