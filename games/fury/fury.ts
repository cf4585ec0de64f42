import type { Game } from "../core/game.ts";
import { start } from "./battle.ts";
import { best } from "./bots.ts";
import { imagine } from "./imagine.ts";
import { instructions } from "./instructions.ts";
import { observation } from "./observation.ts";
import { type FuryOptions, readOptions } from "./options.ts";
import { type FuryView, render, renderNarrow, targets } from "./view.ts";

export type { FuryOptions, FuryView };

/**
 * FURY: hit every hidden tank before the turns run out. An input is a shot such as `B4`. A shot can
 * also be given in two steps, as a row letter and then a column number. The endings are `won` and
 * `out_of_turns`.
 */
export const fury: Game<FuryOptions, FuryView> = {
  id: "fury",
  title: "FURY",
  instructions,
  rules: 1,
  presets: { Easy: { level: "easy" }, Medium: { level: "medium" }, Hard: { level: "hard" } },
  endings: { won: "Victory", out_of_turns: "Out of turns" },
  bots: { best },
  league: { bonus: 100, win: "won" },
  progress: "hits",
  freeOptions: ["level"],
  options: readOptions,
  start,
  imagine,
  render,
  renderNarrow,
  observation,
  targets,
};
