// Lantern: a small roguelike. Fetch the Ember from the bottom of a mine before your lamp runs dry.

import { fromGenerator, type Game } from "reprise";
import { render, renderNarrow } from "./render.ts";
import { play } from "./rules.ts";
import { newState, type View, viewOf } from "./state.ts";
import { EMBER_POINTS, FLARE_OIL, TONIC_HEALTH } from "./things.ts";

const INSTRUCTIONS = `You are @, in a mine. Pick up the Ember (*) on its last level to win.
Answer north, south, east or west to move, or to attack a monster (a letter) that stands there.
Each turn burns 1 oil. With none left, each turn costs 1 health. # is rock, and . is floor.
Walk over gold ($), oil (=), tonics (!) and whetstones (/), which sharpen your blade.
explore walks until something happens. stairs walks to the stairs (>), and then goes down them.
tonic heals ${TONIC_HEALTH}. flare burns ${FLARE_OIL} oil, stuns the monsters in sight and kills shades (S).
A sleeping monster takes twice the damage. wait passes a turn.
Winning scores your gold, your oil and ${EMBER_POINTS}. leave scores your gold, and dying half of it.`;

const game: Game<{ levels: number }, View> = {
  id: "lantern",
  title: "Lantern",
  rules: 1,
  instructions: INSTRUCTIONS,
  endings: { won: "The Ember is yours", fled: "You left the mine", died: "The mine keeps you" },
  progress: "depth",

  options(given) {
    const { levels = 5, ...others } = Object(given);
    for (const key in others) throw new Error(`unknown option "${key}"`);
    if (!Number.isInteger(levels) || levels < 1 || levels > 9) {
      throw new Error("levels is a whole number from 1 to 9");
    }
    return { levels };
  },

  start({ levels }, { rng }) {
    const state = newState(rng, levels);
    return fromGenerator(play(state, rng), {
      view: () => viewOf(state),
      checkpoint() {
        const { hero: { at, health, oil, gold }, depth, level } = state;
        // The size of the floor shows at once if another version of rot-js digs differently.
        return { depth, floor: level.floor.size, at, health, oil, score: gold };
      },
    });
  },
  render,
  renderNarrow,
};

export default game;
