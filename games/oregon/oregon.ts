import { fromGenerator, type Game, type Run, type World } from "../game.ts";
import { withDefaults } from "../options.ts";
import { best } from "./bots.ts";
import { DATES } from "./calendar.ts";
import { journey } from "./journey.ts";
import { renderNarrow } from "./narrow.ts";
import { observation } from "./observation.ts";
import { render } from "./render.ts";
import { Trail } from "./state.ts";
import type { OregonView } from "./view.ts";

export type { OregonView };

/** The Oregon Trail: take a family and a wagon 2040 miles west in 1847. It has no options. */
export const oregon: Game<Record<string, never>, OregonView> = {
  id: "oregon",
  title: "The Oregon Trail",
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
  options(given) {
    withDefaults(given, {});
    return {};
  },
  start: (_options, world) => start(world),
  render,
  renderNarrow,
  observation,
};

function start({ rng }: World): Run<OregonView> {
  const trail = new Trail(rng);
  const run: Run<OregonView> = fromGenerator(journey(trail), {
    view() {
      const { turn, mileage, food, ammunition, clothing, supplies, animals, cash } = trail;
      return {
        turn,
        date: DATES[14 * turn],
        mileage,
        food,
        ammunition,
        clothing,
        supplies,
        animals,
        cash,
        messages: trail.log.map(({ news: [tone, text], changes, times }) => ({
          tone,
          text: times > 1 ? `${text} (x${times})` : text,
          changes: { ...changes },
        })),
        asking: run.outcome ? null : run.ask.id,
        ending: run.outcome?.ending ?? null,
        arrival: trail.arrivalDay === undefined ? null : DATES[trail.arrivalDay],
      };
    },
    checkpoint() {
      const { turn, mileage, food, ammunition, clothing, supplies, cash, animals, score } = trail;
      return { turn, mileage, food, ammunition, clothing, supplies, cash, animals, score };
    },
  });
  return run;
}
