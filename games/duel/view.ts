import { type Frame, ink, NARROW_COLUMNS, wrap } from "../core/frame.ts";
import { grid, gridWidth, heading, legend, placeOf } from "../fury/grid.ts";
import { cellName } from "../fury/shot.ts";
import type { Target } from "../core/game.ts";
import { places, RANDOM } from "./asks.ts";

/** What one seat of a duel knows, or a spectator. Each list has an entry for each seat. */
export interface DuelView {
  /** The level being played. */
  level: "easy" | "medium" | "hard";
  /** Whose view this is. Null for a spectator. */
  seat: number | null;
  /**
   * The boards that the seats' tanks are on, as rows from A down: `~` unshot, `!` hit, `X` miss.
   * `T` is an unhit tank cell, on the seat's own board, and on both once the duel is over.
   */
  boards: string[][];
  /** The number of tanks that each seat has. A tank covers two cells. */
  tanks: number;
  /** The tanks placed so far. */
  placed: number[];
  /** The id of the ask that waits, or else the ending. */
  phase: "place" | "shot" | "won" | "drawn" | "resigned";
  /** The seat that is to answer. */
  turn: number;
  /** The seat that shoots first in each round. Null until all tanks are placed. */
  opener: number | null;
  /** The latest shot by each seat. Null before its first. */
  last: ({ shot: string; result: "hit" | "miss" } | null)[];
  /** The seat that has won, if one has. */
  winner: number | null;
}

const HEADING = heading("F U R Y   D U E L");
const RANDOM_BUTTON = "[ Place at random ]";
const GAP = "    ";

/** The seat whose board is at the left: the one that the viewer places on or shoots at. */
function leftOf({ seat, opener }: DuelView): number {
  return seat === null ? 0 : opener === null ? seat : 1 - seat;
}

function nameOf({ seat: own }: DuelView, seat: number): string {
  return own === null ? `Seat ${seat}` : own === seat ? "You" : "They";
}

function hitsOn(board: readonly string[]): number {
  return board.join("").split("!").length - 1;
}

/** A board under its title, with every line as wide as the grid. */
function field(view: DuelView, owner: number): string[] {
  const { seat, boards, tanks, placed, opener } = view, board = boards[owner];
  const whose = seat === null ? `Seat ${owner}` : seat === owner ? "Yours" : "Theirs";
  const tally = opener === null
    ? `${placed[owner]}/${tanks} placed`
    : `${hitsOn(board)}/${2 * tanks} hit`;
  const room = gridWidth(board.length) - whose.length - 3;
  return [`   ${ink("bold", whose)}${ink("yellow", tally.padStart(room))}`, ...grid(board)];
}

/** Each seat's latest shot, the older first. */
function shots(view: DuelView): string {
  return [view.turn, 1 - view.turn].flatMap((seat) => {
    const last = view.last[seat];
    if (!last) return [];
    const hit = last.result === "hit", theirs = view.seat === 1 - seat;
    const text = `${nameOf(view, seat)} ${hit ? "hit" : "missed"} at ${last.shot}.`;
    return ink(hit === theirs ? "red" : "green", text);
  }).join("  ");
}

function standing(view: DuelView): string {
  const { seat, turn, phase, boards, tanks, winner } = view;
  const mine = seat === turn;
  if (phase === "drawn") return ink(["bold", "yellow"], "A draw: both fleets fell in one round.");
  if (winner !== null) {
    const why = phase === "won" ? "" : `${nameOf(view, 1 - winner)} resigned. `;
    const wins = `${nameOf(view, winner)} ${seat === null ? "wins" : "win"} the duel.`;
    return ink(["bold", seat === 1 - winner ? "red" : "green"], why + wins);
  }
  const who = seat === null ? `Seat ${turn} is` : "They are";
  const doing = phase === "place"
    ? mine ? `Hide your ${tanks} tanks. Each covers two cells.` : `${who} hiding tanks.`
    : mine
    ? "Your turn."
    : `${who} taking aim.`;
  const lastShot = hitsOn(boards[turn]) === 2 * tanks ? " This shot ends the duel." : "";
  return ink(mine ? ["bold", "yellow"] : "dim", doing + lastShot);
}

function placing({ phase, seat, turn }: DuelView): boolean {
  return phase === "place" && seat === turn;
}

/** The line under the left board. */
function underBoard(view: DuelView): string {
  return placing(view) ? `   ${ink("cyan", RANDOM_BUTTON)}` : ` ${legend(view.boards.flat())}`;
}

/** Both boards side by side, and the news. */
export function render(view: DuelView): Frame {
  const left = leftOf(view), right = field(view, 1 - left);
  return [
    ...HEADING,
    ...field(view, left).map((line, i) => (line + GAP + right[i]).trimEnd()),
    underBoard(view),
    "",
    ` ${shots(view)}`.trimEnd(),
    ` ${standing(view)}`,
  ];
}

/** One board above the other, with the news between. While placing there is no need of both. */
export function renderNarrow(view: DuelView): Frame {
  const left = leftOf(view);
  const news = [shots(view), standing(view)].filter((line) => line)
    .flatMap((line) => wrap(line, NARROW_COLUMNS - 1)).map((line) => ` ${line}`);
  const first = [...HEADING, ...field(view, left)];
  if (placing(view)) return [...first, underBoard(view), ...news];
  return [...first, ...news, "", ...field(view, 1 - left)];
}

/** On the viewer's turn: the places for a tank, or the cells to shoot at. */
export function targets(view: DuelView): Target[] {
  const board = view.boards[leftOf(view)], size = board.length, top = HEADING.length + 1;
  const at = (cell: number, input: string): Target => ({
    input,
    label: cellName(cell, size),
    ...placeOf(cell, size, top),
  });
  if (placing(view)) {
    const button = { row: top + size + 3, column: 3, width: RANDOM_BUTTON.length };
    return [
      ...places(board).map(({ cell, input }) => at(cell, input)),
      { input: RANDOM, label: "Place at random", ...button },
    ];
  }
  if (view.phase !== "shot" || view.seat !== view.turn) return [];
  return [...board.join("")].flatMap((mark, cell) =>
    mark === "~" ? at(cell, cellName(cell, size)) : []
  );
}
