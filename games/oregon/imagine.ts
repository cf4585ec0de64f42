import type { Run, World } from "../core/game.ts";
import { bandits, wolves } from "./events.ts";
import * as parts from "./journey.ts";
import { ATTACK, CIRCLE, meet, sight } from "./riders.ts";
import { runFrom } from "./run.ts";
import { Trail } from "./state.ts";
import type { OregonView } from "./view.ts";

/**
 * Only the dice to come are hidden, so this restores the state and takes up the waiting question.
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
  // The pace of the oxen leaves odd fifths of a mile, and oxen are lost only in tens of dollars.
  const travelled = view.facing !== null && view.facing !== "hunt";
  trail.fifths = 5 * view.mileage + (travelled ? (view.animals % 5 + 5) % 5 : 0);

  // On the way to its question a part tells its own news, but it draws and changes nothing.
  const run = runFrom(trail, partAsking(view, trail));
  trail.news = view.news.map(({ tone, text, changes }) => ({
    tone,
    text,
    changes: { ...changes },
  }));
  return run;
}

function partAsking({ asking, facing }: OregonView, trail: Trail): parts.Rest {
  switch (facing ?? asking) {
    case null:
      throw new Error("a journey that has ended cannot be imagined");
    case "instructions":
      return parts.welcome(trail);
    case "skill":
      return parts.boast(trail);
    case "buy_oxen":
      return parts.buyOxen(trail);
    case "first_action":
    case "action":
      return parts.act(trail);
    case "hunt":
      return parts.hunt(trail);
    case "eat":
      return parts.travel(trail);
    case "bandits":
      return parts.fromEvent(trail, bandits(trail));
    case "wolves":
      return parts.fromEvent(trail, wolves(trail));
    case "foes":
    case "friends":
      return parts.fromRiders(trail, sight(trail, facing === "foes"));
    case "attack":
    case "circle":
      return parts.fromRiders(trail, meet(trail, true, facing === "attack" ? ATTACK : CIRCLE));
  }
  const [shop, good] = asking!.split("_");
  const bought = parts.PROVISIONS.findIndex((provision) => provision === good);
  return shop === "buy" ? parts.setOut(trail, bought) : parts.fort(trail, bought);
}
