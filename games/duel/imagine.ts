import { guessCells, shownCells } from "../fury/imagine.ts";
import type { World } from "../core/game.ts";
import { Match } from "./match.ts";
import type { DuelView } from "./view.ts";

/** The other seat is taken to have placed its tanks at random. */
export function imagine(view: DuelView, { rng }: World): Match {
  const { level, seat, boards, placed, phase, turn, opener, last } = view;
  if (phase !== "place" && phase !== "shot") {
    throw new Error("a duel that has ended cannot be imagined");
  }
  const cells = boards.map((board, owner) =>
    owner === seat ? shownCells(board) : guessCells(board, placed[owner], rng)
  );
  return new Match(
    { level, cells, turn, opener, last: last.map((shot) => shot && { ...shot }) },
    rng,
  );
}
