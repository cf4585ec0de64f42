import type { Game } from "../core/game.ts";
import { best, simple } from "./bots.ts";
import { Flight, imagine } from "./flight.ts";
import { renderNarrow } from "./narrow.ts";
import { observation } from "./observation.ts";
import { type FlappyOptions, readOptions, SKINS } from "./options.ts";
import { type FlappyView, render } from "./view.ts";

/** Flappy: steer a falling bird through the gaps. Its inputs are `wait` and `flap`. */
export const flappy: Game<FlappyOptions, FlappyView> = {
  id: "flappy",
  title: "Flappy",
  rules: 1,
  endings: { crashed: "Crashed" },
  bots: { simple, best },
  freeOptions: SKINS,
  options: readOptions,
  start: (options, world) => new Flight(options, world),
  imagine,
  render: (view) => render(view),
  renderNarrow,
  observation,
};
