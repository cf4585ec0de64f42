import { shoot } from "./asks.ts";
import { illness } from "./illness.ts";
import type { Death, Scene, Trail } from "./state.ts";
import { NEWS } from "./text.ts";

/**
 * Plays this fortnight's event, if there is one. A draw decides whether an event happens, but the
 * events come in a fixed order. Returns the cause of death if the event is fatal.
 */
export function* event(trail: Trail): Scene<Death | void> {
  if (trail.roll("event", 100) >= 50) return;
  const loss = (base: number, label: string, sides: number): number =>
    -(base + trail.roll(label, sides));
  switch (++trail.eventCount) {
    case 1:
      return trail.report(NEWS.breakdown, { supplies: -8, mileage: loss(0, "breakdown_miles", 5) });
    case 2:
      return trail.report(NEWS.lameOx, { animals: -20, mileage: -25 });
    case 3:
      return trail.report(NEWS.brokenArm, { supplies: -5, mileage: -5 });
    case 4:
      return trail.report(NEWS.strayOx, { mileage: -17 });
    case 5:
      return trail.report(NEWS.lostSon, { mileage: -10 });
    case 6:
      return trail.report(NEWS.badWater, { mileage: loss(2, "water_miles", 10) });
    case 7:
      return trail.report(NEWS.downpour, {
        food: -10,
        ammunition: -500,
        supplies: -15,
        mileage: loss(5, "rain_miles", 10),
      });
    case 8:
      return yield* bandits(trail);
    case 9:
      return trail.report(NEWS.fire, {
        food: -40,
        ammunition: -400,
        supplies: loss(3, "fire_supplies", 8),
        mileage: -15,
      });
    case 10:
      return trail.report(NEWS.fog, { mileage: loss(10, "fog_miles", 5) });
    case 11:
      trail.report(NEWS.snake, { ammunition: -10, supplies: -5 });
      return trail.supplies <= 0 ? "snakebite" : undefined;
    case 12:
      return trail.report(NEWS.ford, {
        food: -30,
        clothing: -20,
        mileage: loss(20, "ford_miles", 20),
      });
    case 13:
      return yield* wolves(trail);
    case 14:
      if (trail.clothing > 22 + trail.roll("cold_need", 4)) return trail.report(NEWS.warm);
      trail.report(NEWS.cold);
      return illness(trail);
    case 15:
      return trail.report(NEWS.hail, {
        ammunition: -200,
        supplies: loss(4, "hail_supplies", 3),
        mileage: loss(5, "hail_miles", 10),
      });
    default:
      return trail.report(NEWS.guides, { food: 14 });
  }
}

export function* bandits(trail: Trail): Scene {
  trail.report(NEWS.bandits);
  const ammunition = -20 * (yield* shoot(trail, "bandits"));
  if (trail.ammunition + ammunition > 0) return trail.report(NEWS.banditsBeaten, { ammunition });
  const cash = Math.floor(trail.cash / 3) - trail.cash;
  trail.report(NEWS.robbed, { ammunition, supplies: -5, animals: -20, cash });
  trail.needsDoctor = true;
}

export function* wolves(trail: Trail): Scene {
  if (trail.ammunition < 40) {
    trail.needsDoctor = true;
    return trail.report(NEWS.mauled);
  }
  trail.report(NEWS.wolves);
  const grade = yield* shoot(trail, "wolves");
  trail.report(grade <= 2 ? NEWS.wolvesBeaten : NEWS.wolvesSlow, {
    food: -8 * grade,
    ammunition: -20 * grade,
    clothing: -4 * grade,
  });
}
