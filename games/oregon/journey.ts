// The order of play. Each part runs on to the end of its fortnight, so that an imagined journey can
// begin with whichever part asks the waiting question.

import type { Outcome } from "../core/game.ts";
import { answer, choose, sell, shoot } from "./asks.ts";
import { event } from "./events.ts";
import { isScarce, quarryAt } from "./hunts.ts";
import { mountains } from "./mountains.ts";
import { riders } from "./riders.ts";
import { type Ending, ration, type Scene, type Trail, TRAIL_MILES } from "./state.ts";
import { DEATHS, INSTRUCTIONS, NEWS } from "./text.ts";

/** The rest of a fortnight. It gives the ending, if the journey ends in it. */
export type Rest = Scene<Ending | void>;

const LAST_TURN = 18;
export const PROVISIONS = ["food", "ammunition", "clothing", "supplies"] as const;
/** The food from a hunt, by grade. The second really is the largest. */
const BAG = [58, 64, 42, 40, 0];

/** The game from `first` on. */
export function* journey(trail: Trail, first: Rest): Scene<Outcome> {
  let ending = yield* first;
  while (!ending) {
    trail.turn++;
    ending = yield* dawn(trail);
  }
  trail.report(ending === "arrived" ? NEWS.arrived : DEATHS[ending]);
  return { ending, score: trail.score };
}

export function* welcome(trail: Trail): Rest {
  const wanted = yield* answer(trail, {
    id: "instructions",
    prompt: "Would you like the instructions (yes or no)?",
    kind: "choice",
    choices: ["yes", "no"],
  });
  if (wanted === "yes") INSTRUCTIONS.forEach((line) => trail.report(line));
  return yield* boast(trail);
}

export function* boast(trail: Trail): Rest {
  trail.skill = yield* choose(trail, "skill");
  return yield* buyOxen(trail);
}

export function* buyOxen(trail: Trail): Rest {
  yield* sell(trail, "buy", "oxen", { min: 200, max: 300, percent: 100 });
  return yield* setOut(trail, 0);
}

/** `bought` is how many of the provisions have been bought already. */
export function* setOut(trail: Trail, bought: number): Rest {
  // A dollar is held back for each later purchase, or its minimum could not be met.
  let later = PROVISIONS.length - bought;
  for (const good of PROVISIONS.slice(bought)) {
    yield* sell(trail, "buy", good, { min: 1, max: trail.cash - --later, percent: 100 });
  }
  trail.report(NEWS.setOut);
  return yield* dawn(trail);
}

function* dawn(trail: Trail): Rest {
  trail.clampStocks();
  if (trail.food < 13) trail.report(NEWS.hungry);
  trail.startMileage = trail.mileage;
  trail.fifths = 5 * trail.mileage;
  if (trail.needsDoctor) {
    trail.needsDoctor = false;
    if (trail.cash < 20) return "no_doctor";
    trail.report(NEWS.doctor, { cash: -20 });
  }
  return yield* act(trail);
}

export function* act(trail: Trail): Rest {
  // The first menu has no fort, so its numbers are one lower.
  const action = trail.turn === 0
    ? 1 + (yield* choose(trail, "first_action"))
    : yield* choose(trail, "action");
  return yield* action === 1 ? fort(trail, 0) : action === 2 ? hunt(trail) : travel(trail);
}

/** `bought` is how many of the provisions have been bought already. */
export function* fort(trail: Trail, bought: number): Rest {
  trail.report(NEWS.fort);
  for (const good of PROVISIONS.slice(bought)) {
    yield* sell(trail, "fort", good, { min: 0, max: trail.cash, percent: 66 });
  }
  trail.report(NEWS.fortLeft, { mileage: -45 });
  return yield* travel(trail);
}

export function* hunt(trail: Trail): Rest {
  const quarry = quarryAt(trail), share = isScarce(trail) ? 0.5 : 1;
  trail.report(quarry.stalk);
  const grade = yield* shoot(trail, "hunt");
  trail.report(grade <= 2 ? quarry.bigKill : grade <= 4 ? quarry.fairKill : quarry.miss, {
    food: share * BAG[grade - 1],
    ammunition: -3 * trail.roll("hunt_bullets", 10),
    mileage: -45,
  });
  return yield* travel(trail);
}

export function* travel(trail: Trail): Rest {
  if (trail.food < 14) return "starved";
  trail.eating = yield* choose(trail, "eat");
  const fifths = 5 * (200 + trail.roll("travel", 10)) + trail.animals - 220;
  // Whole miles are reported; the odd fifths count in silence until the next turn drops them.
  const mileage = Math.floor(fifths / 5);
  trail.report(NEWS.travel, { mileage, food: -ration(trail.eating) });
  trail.fifths += fifths - 5 * mileage;
  return yield* fromEvent(trail, event(trail));
}

export function* fromEvent(trail: Trail, event: Scene<Ending | void>): Rest {
  return (yield* event) ?? (yield* fromRiders(trail, riders(trail)));
}

export function* fromRiders(trail: Trail, riders: Scene<Ending | void>): Rest {
  const death = (yield* riders) ?? mountains(trail);
  if (death) return death;
  if (trail.fifths > 5 * TRAIL_MILES) return arrive(trail);
  if (trail.turn === LAST_TURN) return "winter";
}

/** Only part of the last fortnight was needed, which fixes the date and gives some food back. */
function arrive(trail: Trail): Ending {
  const start = 5 * trail.startMileage;
  const needed = 5 * TRAIL_MILES - start, covered = trail.fifths - start;
  trail.arrivalDay = 14 * trail.turn + Math.floor(14 * needed / covered);
  trail.food += Math.floor(ration(trail.eating) * (covered - needed) / covered);
  trail.clampStocks();
  return "arrived";
}
