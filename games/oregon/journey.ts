// The order of play, split into stages. Each stage calls the next until the fortnight ends, so
// `imagine` can resume a journey from whichever stage poses the current ask.

import type { Outcome } from "../core/game.ts";
import { askPlayer, choose, sell, shoot } from "./asks.ts";
import { event } from "./events.ts";
import { isScarce, quarryAt } from "./hunts.ts";
import { mountains } from "./mountains.ts";
import { riders } from "./riders.ts";
import { type Ending, ration, type Scene, type Trail, TRAIL_MILES } from "./state.ts";
import { DEATHS, INSTRUCTIONS, NEWS } from "./text.ts";

/** Plays the rest of a fortnight. Returns the ending, if the journey ends in that fortnight. */
export type Stage = Scene<Ending | void>;

const LAST_TURN = 18;
export const PROVISIONS = ["food", "ammunition", "clothing", "supplies"] as const;
/** The food from a hunt, for grades 1 to 5. The rules do give grade 2 more than grade 1. */
const HUNT_FOOD = [58, 64, 42, 40, 0];

/** Plays the stage `first`, and then whole fortnights until the journey ends. */
export function* journey(trail: Trail, first: Stage): Scene<Outcome> {
  let ending = yield* first;
  while (!ending) {
    trail.turn++;
    ending = yield* startFortnight(trail);
  }
  trail.report(ending === "arrived" ? NEWS.arrived : DEATHS[ending]);
  return { ending, score: trail.score };
}

export function* welcome(trail: Trail): Stage {
  const wanted = yield* askPlayer(trail, {
    id: "instructions",
    prompt: "Would you like the instructions (yes or no)?",
    kind: "choice",
    choices: ["yes", "no"],
  });
  if (wanted === "yes") INSTRUCTIONS.forEach((line) => trail.report(line));
  return yield* chooseSkill(trail);
}

export function* chooseSkill(trail: Trail): Stage {
  trail.skill = yield* choose(trail, "skill");
  return yield* buyOxen(trail);
}

export function* buyOxen(trail: Trail): Stage {
  yield* sell(trail, "buy", "oxen", { min: 200, max: 300, percent: 100 });
  return yield* setOut(trail, 0);
}

/** Buys the provisions, skipping the first `bought` of them, and starts the first fortnight. */
export function* setOut(trail: Trail, bought: number): Stage {
  // Reserve a dollar for each later purchase, so that its $1 minimum can be paid.
  let later = PROVISIONS.length - bought;
  for (const good of PROVISIONS.slice(bought)) {
    yield* sell(trail, "buy", good, { min: 1, max: trail.cash - --later, percent: 100 });
  }
  trail.report(NEWS.setOut);
  return yield* startFortnight(trail);
}

function* startFortnight(trail: Trail): Stage {
  trail.clampStocks();
  if (trail.food < 13) trail.report(NEWS.hungry);
  trail.startMileage = trail.mileage;
  trail.fifths = 5 * trail.mileage;
  if (trail.needsDoctor) {
    trail.needsDoctor = false;
    if (trail.cash < 20) return "no_doctor";
    trail.report(NEWS.doctor, { cash: -20 });
  }
  return yield* chooseAction(trail);
}

export function* chooseAction(trail: Trail): Stage {
  // The first menu has no fort, so its numbers are one lower.
  const action = trail.turn === 0
    ? 1 + (yield* choose(trail, "first_action"))
    : yield* choose(trail, "action");
  return yield* action === 1 ? fort(trail, 0) : action === 2 ? hunt(trail) : travel(trail);
}

/** Buys provisions at a fort, skipping the first `bought` of them, and then travels on. */
export function* fort(trail: Trail, bought: number): Stage {
  trail.report(NEWS.fort);
  for (const good of PROVISIONS.slice(bought)) {
    yield* sell(trail, "fort", good, { min: 0, max: trail.cash, percent: 66 });
  }
  trail.report(NEWS.fortLeft, { mileage: -45 });
  return yield* travel(trail);
}

export function* hunt(trail: Trail): Stage {
  const quarry = quarryAt(trail);
  const share = isScarce(trail) ? 0.5 : 1;
  trail.report(quarry.stalk);
  const grade = yield* shoot(trail, "hunt");
  trail.report(grade <= 2 ? quarry.bigKill : grade <= 4 ? quarry.fairKill : quarry.miss, {
    food: share * HUNT_FOOD[grade - 1],
    ammunition: -3 * trail.roll("hunt_bullets", 10),
    mileage: -45,
  });
  return yield* travel(trail);
}

export function* travel(trail: Trail): Stage {
  if (trail.food < 14) return "starved";
  trail.eating = yield* choose(trail, "eat");
  const fifths = 5 * (200 + trail.roll("travel", 10)) + trail.animals - 220;
  // Only whole miles are reported. The leftover fifths are added without a message, and are dropped
  // at the start of the next fortnight.
  const mileage = Math.floor(fifths / 5);
  trail.report(NEWS.travel, { mileage, food: -ration(trail.eating) });
  trail.fifths += fifths - 5 * mileage;
  return yield* fromEvent(trail, event(trail));
}

/** Plays `event` and then the rest of the fortnight. */
export function* fromEvent(trail: Trail, event: Scene<Ending | void>): Stage {
  return (yield* event) ?? (yield* fromRiders(trail, riders(trail)));
}

/** Plays `riders` and then the mountains, and checks whether the journey has ended. */
export function* fromRiders(trail: Trail, riders: Scene<Ending | void>): Stage {
  const death = (yield* riders) ?? mountains(trail);
  if (death) return death;
  if (trail.fifths > 5 * TRAIL_MILES) return arrive(trail);
  if (trail.turn === LAST_TURN) return "winter";
}

/**
 * Sets the arrival day from the fraction of the last fortnight that was needed, and refunds the
 * food for the rest of that fortnight.
 */
function arrive(trail: Trail): Ending {
  const start = 5 * trail.startMileage;
  const needed = 5 * TRAIL_MILES - start;
  const covered = trail.fifths - start;
  trail.arrivalDay = 14 * trail.turn + Math.floor(14 * needed / covered);
  trail.food += Math.floor(ration(trail.eating) * (covered - needed) / covered);
  trail.clampStocks();
  return "arrived";
}
