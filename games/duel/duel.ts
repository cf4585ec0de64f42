import type { Bot } from "../core/bot.ts";
import type { Game, World } from "../core/game.ts";
import { withDefaults } from "../core/options.ts";
import { best as furyBest } from "../fury/bots.ts";
import { guessCells, shownCells } from "../fury/imagine.ts";
import { readLevel } from "../fury/options.ts";
import { instructions } from "./instructions.ts";
import { observation } from "./observation.ts";
import { DuelRun, newState } from "./run.ts";
import { type DuelView, render, renderNarrow, targets } from "./view.ts";

export type { DuelView };

/** The duel's options; see docs/players/duel.md. */
export interface DuelOptions {
  /** Sets the board size and the number of tanks, as in FURY. The default is `medium`. */
  level: "easy" | "medium" | "hard";
}

/** Places its tanks at random, and shoots like FURY's `best` bot. */
const best: Bot<DuelView> = () => {
  const shoot = furyBest();
  return ({ boards, tanks, turn, phase }) =>
    phase === "place" ? "random" : shoot({ board: boards[1 - turn], tanks, row: null });
};

/** Guesses the hidden tanks on the assumption that they were placed at random. */
function imagine(view: DuelView, { rng }: World): DuelRun {
  const { level, seat, boards, placed, phase, turn, opener, last } = view;
  if (phase !== "place" && phase !== "shot") {
    throw new Error("a duel that has ended cannot be imagined");
  }
  const cells = boards.map((board, owner) =>
    owner === seat ? shownCells(board) : guessCells(board, placed[owner], rng)
  );
  return new DuelRun(
    { level, cells, turn, opener, last: last.map((shot) => shot && { ...shot }) },
    rng,
  );
}

/**
 * The FURY duel, for two seats: hide your tanks, then find your opponent's before they find yours.
 * An input is a placement such as `B4 across`, `random`, a shot such as `B4`, or `resign`. The
 * endings are `won`, `drawn` and `resigned`.
 */
export const duel: Game<DuelOptions, DuelView> = {
  id: "duel",
  title: "FURY duel",
  instructions,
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
  start: ({ level }, { rng }) => new DuelRun(newState(level), rng),
  imagine,
  observation,
  render,
  renderNarrow,
  withNames: (view, names) => ({ ...view, names }),
  targets,
};
