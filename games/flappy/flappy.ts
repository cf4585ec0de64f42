import { withColourRender } from "../core/colour-render.ts";
import type { Game } from "../core/game.ts";
import { best, simple } from "./bots.ts";
import { renderInColour } from "./colour-view.ts";
import { Flight, imagine } from "./flight.ts";
import { instructions } from "./instructions.ts";
import { observation } from "./observation.ts";
import { type FlappyOptions, readOptions, SKINS } from "./options.ts";
import { type FlappyView, render, renderNarrow } from "./view.ts";

/**
 * Flappy: steer a falling bird through the gaps in the rolls (the vertical obstacles). The inputs
 * are `wait` and `flap`, and the only ending is `crashed`.
 */
export const flappy: Game<FlappyOptions, FlappyView> = {
  id: "flappy",
  title: "Flappy",
  instructions,
  rules: 1,
  endings: { crashed: "Crashed" },
  bots: { simple, best },
  freeOptions: SKINS,
  options: readOptions,
  start: (options, world) => new Flight(options, world),
  imagine,
  render: withColourRender(
    (view) => render(view),
    (view, run, options) => renderInColour(view, run, options, false),
  ),
  renderNarrow: withColourRender(
    renderNarrow,
    (view, run, options) => renderInColour(view, run, options, true),
  ),
  observation,
};
