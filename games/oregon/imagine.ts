import type { Run, World } from "../core/game.ts";
import { bandits, wolves } from "./events.ts";
import * as stages from "./journey.ts";
import { ATTACK, CIRCLE, meetRiders, spotRiders } from "./riders.ts";
import { runFrom } from "./run.ts";
import { Trail } from "./state.ts";
import type { OregonView } from "./view.ts";

/**
 * Rebuilds the state from `view`, and resumes the journey at the current ask. Nothing needs to be
 * guessed, because only future draws are hidden.
 */
export function imagine(view: OregonView, { rng }: World): Run<OregonView> {
  const trail = new Trail(rng, view.hardHunting);
  trail.turn = view.turn;
  trail.startMileage = view.startMileage;
  trail.food = view.food;
  trail.ammunition = view.ammunition;
  trail.clothing = view.clothing;
  trail.supplies = view.supplies;
  trail.animals = view.animals;
  trail.cash = view.cash;
  trail.skill = view.skill;
  trail.eating = view.eating;
  trail.eventCount = view.eventCount;
  trail.needsDoctor = view.needsDoctor;
  trail.southPassDone = view.southPassDone;
  // The view's mileage is rounded down. After travelling, the leftover fifths of a mile equal the
  // oxen's value modulo 5, and later losses of oxen do not change that, being multiples of $10.
  const travelled = view.facing !== null && view.facing !== "hunt";
  trail.fifths = 5 * view.mileage + (travelled ? (view.animals % 5 + 5) % 5 : 0);

  // Before its first ask, a stage may report news, but it makes no draws and changes no stocks. So
  // only the news needs to be restored afterwards.
  const run = runFrom(trail, stageForAsk(view, trail));
  trail.news = view.news.map(({ tone, text, changes }) => ({
    tone,
    text,
    changes: { ...changes },
  }));
  return run;
}

/** Returns the stage of the journey that starts with the view's current ask. */
function stageForAsk({ asking, facing }: OregonView, trail: Trail): stages.Stage {
  switch (facing ?? asking) {
    case null:
      throw new Error("a journey that has ended cannot be imagined");
    case "instructions":
      return stages.welcome(trail);
    case "skill":
      return stages.chooseSkill(trail);
    case "buy_oxen":
      return stages.buyOxen(trail);
    case "first_action":
    case "action":
      return stages.chooseAction(trail);
    case "hunt":
      return stages.hunt(trail);
    case "eat":
      return stages.travel(trail);
    case "bandits":
      return stages.fromEvent(trail, bandits(trail));
    case "wolves":
      return stages.fromEvent(trail, wolves(trail));
    case "foes":
    case "friends":
      return stages.fromRiders(trail, spotRiders(trail, facing === "foes"));
    case "attack":
    case "circle":
      return stages.fromRiders(
        trail,
        meetRiders(trail, true, facing === "attack" ? ATTACK : CIRCLE),
      );
  }
  const [shop, good] = asking!.split("_");
  const bought = stages.PROVISIONS.findIndex((provision) => provision === good);
  return shop === "buy" ? stages.setOut(trail, bought) : stages.fort(trail, bought);
}
