import { fromGenerator, type Run } from "../core/game.ts";
import { DATES } from "./calendar.ts";
import { journey, type Stage } from "./journey.ts";
import type { Trail } from "./state.ts";
import { mergeRepeats, type OregonView } from "./view.ts";

/** Returns a run that plays the journey in `trail`, starting with the stage `first`. */
export function runFrom(trail: Trail, first: Stage): Run<OregonView> {
  const run: Run<OregonView> = fromGenerator(journey(trail, first), {
    view: () => ({
      turn: trail.turn,
      date: DATES[14 * trail.turn],
      mileage: trail.mileage,
      food: trail.food,
      ammunition: trail.ammunition,
      clothing: trail.clothing,
      supplies: trail.supplies,
      animals: trail.animals,
      cash: trail.cash,
      news: trail.news.map(({ tone, text, changes }) => ({ tone, text, changes: { ...changes } })),
      messages: mergeRepeats(trail.news),
      asking: run.outcome ? null : run.ask.id,
      ending: run.outcome?.ending ?? null,
      arrival: trail.arrivalDay === undefined ? null : DATES[trail.arrivalDay],
      skill: trail.skill,
      eating: trail.eating,
      eventCount: trail.eventCount,
      needsDoctor: trail.needsDoctor,
      southPassDone: trail.southPassDone,
      startMileage: trail.startMileage,
      facing: trail.facing,
      hardHunting: trail.hardHunting,
    }),
    checkpoint() {
      const { turn, mileage, food, ammunition, clothing, supplies, cash, animals, score } = trail;
      return { turn, mileage, food, ammunition, clothing, supplies, cash, animals, score };
    },
  });
  return run;
}
