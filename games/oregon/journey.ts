import type { Outcome } from "../game.ts";
import { answer, choose, sell, shoot } from "./asks.ts";
import { event } from "./events.ts";
import { mountains } from "./mountains.ts";
import { riders } from "./riders.ts";
import { type Ending, ration, type Scene, type Trail, TRAIL_MILES } from "./state.ts";
import { DEATHS, INSTRUCTIONS, NEWS } from "./text.ts";

const LAST_TURN = 18;
const PROVISIONS = ["food", "ammunition", "clothing", "supplies"] as const;
/** The food from a hunt, by grade. The second really is the largest. */
const BAG = [58, 64, 42, 40, 0];

/** The whole game. */
export function* journey(trail: Trail): Scene<Outcome> {
  yield* setOut(trail);
  let ending: Ending | void;
  while (!(ending = yield* turn(trail))) trail.turn++;
  trail.report(ending === "arrived" ? NEWS.arrived : DEATHS[ending]);
  return { ending, score: trail.score };
}

function* setOut(trail: Trail): Scene {
  const wanted = yield* answer(trail, {
    id: "instructions",
    prompt: "Would you like the instructions (yes or no)?",
    kind: "choice",
    choices: ["yes", "no"],
  });
  if (wanted === "yes") INSTRUCTIONS.forEach((line) => trail.report(line));
  trail.skill = yield* choose(trail, "skill");
  yield* sell(trail, "buy", "oxen", { min: 200, max: 300, percent: 100 });
  // A dollar is held back for each later purchase, or its minimum could not be met.
  let later = PROVISIONS.length;
  for (const good of PROVISIONS) {
    yield* sell(trail, "buy", good, { min: 1, max: trail.cash - --later, percent: 100 });
  }
  trail.report(NEWS.setOut);
}

function* turn(trail: Trail): Scene<Ending | void> {
  trail.clampStocks();
  if (trail.food < 13) trail.report(NEWS.hungry);
  const start = trail.fifths = 5 * trail.mileage;
  if (trail.needsDoctor) {
    trail.needsDoctor = false;
    if (trail.cash < 20) return "no_doctor";
    trail.report(NEWS.doctor, { cash: -20 });
  }

  // The first menu has no fort, so its numbers are one lower.
  const action = trail.turn === 0
    ? 1 + (yield* choose(trail, "first_action"))
    : yield* choose(trail, "action");
  if (action === 1) yield* fort(trail);
  if (action === 2) yield* hunt(trail);

  if (trail.food < 14) return "starved";
  trail.eating = yield* choose(trail, "eat");
  const fifths = 5 * (200 + trail.roll("travel", 10)) + trail.animals - 220;
  // Whole miles are reported; the odd fifths count in silence until the next turn drops them.
  const mileage = Math.floor(fifths / 5);
  trail.report(NEWS.travel, { mileage, food: -ration(trail.eating) });
  trail.fifths += fifths - 5 * mileage;

  const death = (yield* event(trail)) ?? (yield* riders(trail)) ?? mountains(trail);
  if (death) return death;
  if (trail.fifths > 5 * TRAIL_MILES) return arrive(trail, start);
  if (trail.turn === LAST_TURN) return "winter";
}

function* fort(trail: Trail): Scene {
  trail.report(NEWS.fort);
  for (const good of PROVISIONS) {
    yield* sell(trail, "fort", good, { min: 0, max: trail.cash, percent: 66 });
  }
  trail.report(NEWS.fortLeft, { mileage: -45 });
}

function* hunt(trail: Trail): Scene {
  trail.report(NEWS.hunt);
  const grade = yield* shoot(trail);
  trail.report(grade <= 2 ? NEWS.bigKill : grade <= 4 ? NEWS.fairKill : NEWS.miss, {
    food: BAG[grade - 1],
    ammunition: -3 * trail.roll("hunt_bullets", 10),
    mileage: -45,
  });
}

/** Only part of the last fortnight was needed, which fixes the date and gives some food back. */
function arrive(trail: Trail, start: number): Ending {
  const needed = 5 * TRAIL_MILES - start, covered = trail.fifths - start;
  trail.arrivalDay = 14 * trail.turn + Math.floor(14 * needed / covered);
  trail.food += Math.floor(ration(trail.eating) * (covered - needed) / covered);
  trail.clampStocks();
  return "arrived";
}
