import { choose, shoot } from "./asks.ts";
import type { Death, Scene, Trail } from "./state.ts";
import { NEWS } from "./text.ts";

// The item numbers of the menu `tactic`.
const FLEE = 1;
export const ATTACK = 2;
const KEEP_GOING = 3;
export const CIRCLE = 4;

export function* riders(trail: Trail): Scene<Death | void> {
  // Riders are likeliest at mile 400. They appear if `roll <= 60 / (d² + 12)`, where d is the
  // distance from that mile in hundreds of miles. The test is scaled to use only whole numbers.
  const x = trail.fifths - 2000;
  if (trail.roll("riders", 10) * (x * x + 3_000_000) > 15_000_000) return;
  return yield* spotRiders(trail, trail.roll("riders_mood", 10) > 2);
}

export function* spotRiders(trail: Trail, hostile: boolean): Scene<Death | void> {
  trail.report(hostile ? NEWS.hostileRiders : NEWS.friendlyRiders);
  trail.facing = hostile ? "foes" : "friends";
  return yield* meetRiders(trail, hostile, yield* choose(trail, "tactic"));
}

export function* meetRiders(trail: Trail, hostile: boolean, tactic: number): Scene<Death | void> {
  if (hostile) hostile = yield* meetFoes(trail, tactic);
  else if (tactic === FLEE) trail.report(NEWS.fled, { mileage: 15, animals: -10 });
  else if (tactic === ATTACK) trail.report(NEWS.attackedFriends, { ammunition: -100, mileage: -5 });
  else trail.report(NEWS.leftAlone, { mileage: -5 });
  trail.report(hostile ? NEWS.provedHostile : NEWS.provedFriendly);
  if (hostile && trail.ammunition <= 0) return "massacre";
}

/** Plays `tactic` against hostile riders, and returns whether they stayed hostile. */
function* meetFoes(trail: Trail, tactic: number): Scene<boolean> {
  if (tactic === FLEE) {
    trail.report(NEWS.fled, { mileage: 20, ammunition: -150, animals: -40 });
  } else if (tactic === KEEP_GOING) {
    if (trail.roll("riders_pass", 10) >= 8) {
      trail.report(NEWS.leftAlone);
      return false;
    }
    trail.report(NEWS.harried, { ammunition: -150, mileage: -15 });
  } else {
    trail.report(tactic === ATTACK ? NEWS.charge : NEWS.circle);
    const grade = yield* shoot(trail, tactic === ATTACK ? "attack" : "circle");
    trail.report(
      grade === 1 ? NEWS.routed : grade < 5 ? NEWS.sluggish : NEWS.stabbed,
      tactic === ATTACK
        ? { ammunition: -80 - 40 * grade }
        : { ammunition: -80 - 30 * grade, mileage: -25 },
    );
    if (grade === 5) trail.needsDoctor = true;
  }
  return true;
}
