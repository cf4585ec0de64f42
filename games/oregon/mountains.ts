import { illness } from "./illness.ts";
import { type Death, MOUNTAINS_MILE, type Trail } from "./state.ts";
import { NEWS } from "./text.ts";

/** Plays this fortnight's mountain hazards, if any. Returns the cause of death if one is fatal. */
export function mountains(trail: Trail): Death | void {
  if (trail.fifths <= 5 * MOUNTAINS_MILE) return;
  // A hazard is likeliest at mile 1500. It occurs if `roll > 8 - 60 / (d² + 12)`, where d is the
  // distance from that mile in hundreds of miles. The test is scaled to use only whole numbers.
  const y = trail.fifths - 7500;
  if ((8 - trail.roll("mountains", 10)) * (y * y + 3_000_000) >= 15_000_000) return;
  if (!trail.southPassDone) {
    trail.southPassDone = true;
    trail.report(NEWS.southPass);
    return trail.roll("pass_blizzard", 100) <= 80 ? blizzard(trail) : trail.report(NEWS.passClear);
  }
  trail.report(NEWS.rugged, { mileage: -60 });
  if (trail.roll("rugged_blizzard", 100) <= 33) return blizzard(trail);
  if (trail.roll("rugged_damage", 100) >= 11) {
    trail.report(NEWS.damaged, {
      ammunition: -200,
      clothing: -trail.roll("damage_clothing", 40),
      supplies: -5,
      mileage: -30 - trail.roll("damage_miles", 40),
    });
  } else if (trail.roll("rugged_lost", 100) >= 11) {
    trail.report(NEWS.lostTrail, { mileage: -60 });
  }
}

function blizzard(trail: Trail): Death | void {
  trail.report(NEWS.blizzard);
  for (let limit = 20;; limit += 10) {
    const mileage = -30 - trail.roll("blizzard_miles", 40);
    trail.report(NEWS.storm, { food: -25, ammunition: -300, supplies: -10, mileage });
    const death = trail.clothing < 18 + trail.roll("blizzard_need", 3) && illness(trail);
    if (death) return death;
    if (trail.roll("blizzard_clears", 100) < limit) return trail.report(NEWS.stormClears);
    if (trail.mileage < 1000) return trail.report(NEWS.drivenBack);
    if (trail.food < 0) return "starved";
    if (trail.supplies < 0) return "no_supplies";
  }
}
