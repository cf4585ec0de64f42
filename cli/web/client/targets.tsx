import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Target } from "../../../games/game.ts";

const WAYS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

type Place = Pick<Target, "row" | "column">;

/** A row is about twice as tall as a column is wide. */
function nearest(targets: readonly Target[], to: Place): Target | undefined {
  const distance = ({ row, column }: Target): number =>
    2 * Math.abs(row - to.row) + Math.abs(column - to.column);
  return targets.toSorted((a, b) => distance(a) - distance(b))[0];
}

interface Props {
  targets: readonly Target[];
  pick(input: string): void;
}

/** Buttons over the frame. Tab reaches one of them, and the arrow keys the others. */
export function Targets({ targets, pick }: Props): JSX.Element {
  const [aim, setAim] = useState<Place>({ row: 0, column: 0 });
  const aimed = nearest(targets, aim);
  const button = useRef<HTMLButtonElement>(null);
  /** Whether the keyboard is on the targets. It stays there when the one that it was on goes. */
  const keyed = useRef(false);
  useLayoutEffect(() => void (keyed.current && button.current?.focus()), [aimed]);

  function move(event: KeyboardEvent, from: Target): void {
    keyed.current = event.key in WAYS || event.key === "Enter" || event.key === " ";
    if (!(event.key in WAYS)) return;
    event.preventDefault();
    const [down, right] = WAYS[event.key];
    const ahead = targets.filter((to) =>
      (to.row - from.row) * down + (to.column - from.column) * right > 0
    );
    const inLine = ahead.filter((to) => down ? to.column === from.column : to.row === from.row);
    setAim(nearest(inLine.length ? inLine : ahead, from) ?? from);
  }

  return (
    <div
      class="targets"
      role="group"
      aria-label="Places to choose; the arrow keys move between them"
    >
      {targets.map((target) => (
        <button
          key={`${target.row} ${target.column}`}
          ref={target === aimed ? button : undefined}
          type="button"
          aria-label={target.label ?? target.input}
          tabIndex={target === aimed ? 0 : -1}
          style={{ "--row": target.row, "--column": target.column, "--width": target.width }}
          onKeyDown={(event) => move(event, target)}
          onClick={(event) => {
            keyed.current = event.detail === 0;
            setAim(target);
            pick(target.input);
          }}
        />
      ))}
    </div>
  );
}
