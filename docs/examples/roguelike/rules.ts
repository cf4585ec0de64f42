// The questions that the game asks, and how it ends.

import type { Ask, Outcome, Rng } from "reprise";
import { act, stepToExplore } from "./actions.ts";
import { STEPS } from "./grid.ts";
import { monstersInSight, type State } from "./state.ts";
import { EMBER_POINTS, FLARE_OIL } from "./things.ts";

// A phone shows a button for each action, in this order.
const KEYS = {
  left: "west",
  up: "north",
  down: "south",
  right: "east",
  space: "wait",
  tab: "explore",
  ">": "stairs",
  q: "tonic",
  f: "flare",
  Q: "leave",
  h: "west",
  k: "north",
  j: "south",
  l: "east",
};
const ACTIONS = [...new Set(Object.values(KEYS))];

const CONFIRM: Ask = {
  id: "leave",
  prompt: "Leave with your gold? y, or Escape.",
  kind: "choice",
  choices: ["yes", "no"],
  keys: { y: "yes", n: "no", escape: "no" },
};

/** Returns why an action cannot be taken now, or undefined if it can. */
function objection(state: State, action: string): string | undefined {
  const { hero, level } = state;
  if (action in STEPS && !level.floor.has(hero.at + STEPS[action])) return "That is solid rock.";
  if (action === "tonic" && hero.tonics === 0) return "You have no tonic.";
  if (action === "flare" && hero.oil < FLARE_OIL) return `A flare takes ${FLARE_OIL} oil.`;
  if (action === "stairs" && (level.stairs === null || !level.seen.has(level.stairs))) {
    return "You have seen no stairs.";
  }
  if (action === "explore") {
    if (monstersInSight(state).length > 0) return "Not with a monster in sight.";
    if (stepToExplore(state) === undefined) return "You have seen it all. Take the stairs.";
  }
}

function askForAction(state: State): Ask {
  const barred: Record<string, string> = {};
  for (const action of ACTIONS) {
    const reason = objection(state, action);
    if (reason) barred[action] = reason;
  }
  return {
    id: "act",
    prompt: "Arrows move, Tab explores, > goes down.",
    kind: "choice",
    choices: ACTIONS.filter((action) => !barred[action]),
    barred,
    keys: KEYS,
  };
}

export function* play(state: State, rng: Rng): Generator<Ask, Outcome, string> {
  const { hero } = state;
  while (hero.health > 0) {
    const action = yield askForAction(state);
    state.news = [];
    if (action !== "leave") act(state, action, rng);
    else if ((yield CONFIRM) === "yes") return { ending: "fled", score: hero.gold };
    if (state.hasEmber) return { ending: "won", score: hero.gold + hero.oil + EMBER_POINTS };
  }
  return { ending: "died", score: Math.floor(hero.gold / 2) };
}
