import type { ComponentChildren, JSX } from "preact";
import type { Bindings } from "../../../replays/play/bindings.ts";
import { type Direction, directionKeys, DIRECTIONS } from "./directions.ts";

interface Props {
  keys: Bindings;
  /** The inputs that get a button. */
  inputs: readonly string[];
  /** Renders an input's button. `direction` is given if it is one of the pad's. */
  button(input: string, direction?: Direction): ComponentChildren;
}

/** A game's buttons. If its keys include the four directions, those are arranged as a pad. */
export function KeyButtons({ keys, inputs, button }: Props): JSX.Element {
  const directions = directionKeys(keys);
  if (!directions) return <>{inputs.map((input) => button(input))}</>;
  const onPad = DIRECTIONS.map((direction) => keys[directions[direction]]);
  const others = inputs.filter((input) => !onPad.includes(input));
  return (
    <>
      <div class="direction-pad">{onPad.map((input, i) => button(input, DIRECTIONS[i]))}</div>
      {others.length > 0 && <div class="other-keys">{others.map((input) => button(input))}</div>}
    </>
  );
}

/** The face of a pad's button: an arrow, and its label if that says more than the arrow does. */
export function Arrow({ direction, label }: { direction: Direction; label: string }): JSX.Element {
  return (
    <>
      <span class={`arrow ${direction}`} />
      <span class={label.toLowerCase() === direction ? "unseen" : undefined}>{label}</span>
    </>
  );
}
