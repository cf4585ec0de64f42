// A game's frame while it is played, as large as the room that the page has for it. See play.css.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Frame } from "../../../games/core/frame.ts";
import type { Target } from "../../../games/core/game.ts";
import { partsOf, rejoined } from "./frame-parts.ts";
import { Screen } from "./screen.tsx";
import { windowShape } from "./window-shape.ts";

/** The height of a board's borders and labels, as a share of the height of its cells. */
const TRIM_HEIGHT = 0.45;
/** Prose of more lines than this is reflowed into longer ones, which lets its text be larger. */
const MANY_LINES = 30;

interface Props {
  frame: Frame;
  /** Whether long lines of prose are wrapped, and blank lines take less room. */
  wraps?: boolean;
  /** The targets that show where the frame's board is, if it is to be enlarged. */
  board?: readonly Target[];
  /** The buttons to lay over the frame. */
  children?: ComponentChildren;
}

export function Picture({ frame, wraps, board = [], children }: Props): JSX.Element {
  const parts = partsOf(frame, board);
  if (!parts) return <Fitted frame={frame} wraps={wraps}>{children}</Fitted>;
  const { head, above, cells, below, text, art, top, columns } = parts;
  const style = {
    "--board-columns": columns,
    "--board-rows": cells.length + TRIM_HEIGHT * (above.length + below.length),
    "--target-width": Math.min(...board.map(({ width }) => width)),
    "--trim": TRIM_HEIGHT,
    "--top": top,
  };
  // Beside the board there is height to spare, so facts that share a line get one each.
  const lines = windowShape() === "sideways" ? text.flatMap((line) => line.split(/ {3,}/)) : text;
  const part = (name: string, rows: Frame, over?: ComponentChildren): JSX.Element | false =>
    rows.length > 0 && (
      <div class={name}>
        <Screen frame={rows}>{over}</Screen>
      </div>
    );
  return (
    <div class="parts">
      {part("words head", head)}
      <div class="enlarged" style={style}>
        {part("trim", above)}
        {part("cells", cells, children)}
        {part("trim", below)}
      </div>
      <div class="foot">
        {part("words", lines)}
        {art.length > 0 && <Fitted frame={art} />}
      </div>
    </div>
  );
}

/** A whole frame, scaled to fit. How many lines wrapped prose takes is known once it is drawn. */
function Fitted({ frame, wraps, children }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!wraps) return;
    const drawn = box.current!.querySelector<HTMLElement>(".frame")!;
    const lines = drawn.offsetHeight / parseFloat(getComputedStyle(drawn).lineHeight);
    box.current!.style.setProperty("--lines", String(Math.ceil(lines) || 1));
  }, [frame, wraps]);
  const isLong = wraps && frame.length > MANY_LINES;
  return (
    <div ref={box} class={`fitted ${wraps ? "prose" : ""} ${isLong ? "long" : ""}`}>
      <Screen frame={isLong ? rejoined(frame) : frame} wraps={wraps}>{children}</Screen>
    </div>
  );
}
