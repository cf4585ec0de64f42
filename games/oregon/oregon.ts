import type { Game } from "../core/game.ts";
import { readSwitch, withDefaults } from "../core/options.ts";
import { best } from "./bots.ts";
import { imagine } from "./imagine.ts";
import { instructions } from "./instructions.ts";
import { welcome } from "./journey.ts";
import { renderNarrow } from "./narrow.ts";
import { observation } from "./observation.ts";
import { render, unfoldsFrom } from "./render.ts";
import { runFrom } from "./run.ts";
import { Trail } from "./state.ts";
import type { OregonView } from "./view.ts";

export type { OregonView };

/** Leaves out `hard_hunting` when it is off, to match stored sessions that have no such option. */
function readOptions(given: unknown): { hard_hunting?: boolean } {
  const { hard_hunting } = withDefaults(given, { hard_hunting: false });
  return readSwitch("hard_hunting", hard_hunting) ? { hard_hunting: true } : {};
}

/**
 * The Oregon Trail: take a family and a wagon 2040 miles west in 1847. With the option
 * `hard_hunting`, a hunt in the mountains brings half the food.
 */
export const oregon: Game<{ hard_hunting?: boolean }, OregonView> = {
  id: "oregon",
  title: "The Oregon Trail",
  instructions,
  rules: 1,
  progress: "mileage",
  endings: {
    arrived: "Reached Oregon",
    starved: "Starved",
    no_supplies: "Died of illness",
    no_doctor: "Died without a doctor",
    snakebite: "Died of snakebite",
    massacre: "Killed by riders",
    winter: "Caught by winter",
  },
  bots: { best },
  options: readOptions,
  start({ hard_hunting = false }, { rng }) {
    const trail = new Trail(rng, hard_hunting);
    return runFrom(trail, welcome(trail));
  },
  imagine,
  render,
  renderNarrow,
  unfoldsFrom,
  observation,
};
