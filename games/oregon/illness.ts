import type { Death, Trail } from "./state.ts";
import { NEWS } from "./text.ts";

/** Percentages, for eating poorly, moderately and well. */
const MILD = [9, 44, 79];
const BAD = [59, 89, 97];

export function illness(trail: Trail): Death | undefined {
  if (trail.roll("illness_mild", 100) <= MILD[trail.eating - 1]) {
    trail.report(NEWS.mildIllness, { mileage: -5, supplies: -2 });
  } else if (trail.roll("illness_bad", 100) <= BAD[trail.eating - 1]) {
    trail.report(NEWS.badIllness, { mileage: -5, supplies: -5 });
  } else {
    trail.report(NEWS.graveIllness, { supplies: -10 });
    trail.needsDoctor = true;
  }
  return trail.supplies < 10 ? "no_supplies" : undefined;
}
