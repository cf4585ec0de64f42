import { type Frame, NARROW_COLUMNS } from "../core/frame.ts";
import { type FlappyView, render } from "./view.ts";

/** The near end of the field, which by default holds the next two rolls, under the score. */
export function renderNarrow(view: FlappyView): Frame {
  const width = Math.min(view.width, NARROW_COLUMNS);
  const [, ...field] = render({
    ...view,
    width,
    rolls: view.rolls.filter(({ column }) => column < width),
  });
  const title = `Score ${view.score}  ${(view.clock / 1e6).toFixed(1)}s`;
  return [view.over ? `${title}  Game over!` : title, ...field];
}
