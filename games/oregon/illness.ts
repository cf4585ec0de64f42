import type { Death, Trail } from "./state.ts";
import { NEWS } from "./text.ts";

/** The chance that an illness is mild, when eating poorly, moderately and well. */
const MILD_PERCENT = [9, 44, 79];
/** The chance that an illness that is not mild is bad rather than grave, in the same order. */
const BAD_PERCENT = [59, 89, 97];

/** Applies an illness of random severity. Returns the cause of death if too few supplies remain. */
export function illness(trail: Trail): Death | undefined {
  if (trail.roll("illness_mild", 100) <= MILD_PERCENT[trail.eating - 1]) {
    trail.report(NEWS.mildIllness, { mileage: -5, supplies: -2 });
  } else if (trail.roll("illness_bad", 100) <= BAD_PERCENT[trail.eating - 1]) {
    trail.report(NEWS.badIllness, { mileage: -5, supplies: -5 });
  } else {
    trail.report(NEWS.graveIllness, { supplies: -10 });
    trail.needsDoctor = true;
  }
  return trail.supplies < 10 ? "no_supplies" : undefined;
}
