import type { Bot } from "../core/bot.ts";
import type { Game } from "../core/game.ts";
import { withDefaults } from "../core/options.ts";
import { best as aim } from "../fury/bots.ts";
import { readLevel } from "../fury/options.ts";
import { imagine } from "./imagine.ts";
import { Match, newState } from "./match.ts";
import { type DuelView, render, renderNarrow, targets } from "./view.ts";

export type { DuelView };

/** The duel's settings; see docs/duel.md. */
export interface DuelOptions {
  /** Sets the boards and the tanks, as in FURY. The default is `medium`. */
  level: "easy" | "medium" | "hard";
}

/** Places at random, and aims as FURY's `best` does. */
const best: Bot<DuelView> = () => {
  const shoot = aim();
  return ({ boards, tanks, turn, phase }) =>
    phase === "place" ? "random" : shoot({ board: boards[1 - turn], tanks, row: null });
};

/**
 * The FURY duel, for two seats: hide your tanks, then find the other's first. An input is a place
 * such as `B4 across`, `random`, a shot such as `B4`, or `resign`. It ends `won`, `drawn` or
 * `resigned`.
 */
export const duel: Game<DuelOptions, DuelView> = {
  id: "duel",
  title: "FURY duel",
  rules: 1,
  seats: 2,
  presets: { Medium: { level: "medium" }, Easy: { level: "easy" }, Hard: { level: "hard" } },
  endings: {
    won: "A fleet is destroyed",
    drawn: "Both fleets are destroyed",
    resigned: "Resigned",
  },
  bots: { best },
  freeOptions: ["level"],
  options: (given) => ({ level: readLevel(withDefaults(given, { level: "medium" }).level) }),
  start: ({ level }, { rng }) => new Match(newState(level), rng),
  imagine,
  render,
  renderNarrow,
  targets,
};
