import { stringWidth } from "../core/deferred.ts";
import { type Frame, ink, NARROW_COLUMNS, wrap } from "../core/frame.ts";
import type { Target } from "../core/game.ts";
import { cellPosition, grid, gridWidth, heading, legend } from "../fury/grid.ts";
import { cellName } from "../fury/shot.ts";
import { placements, RANDOM } from "./asks.ts";
import { seatLabel } from "./seat-label.ts";

/** What one seat of a duel, or a spectator, may know. Each array is indexed by seat. */
export interface DuelView {
  /** The level being played. */
  level: "easy" | "medium" | "hard";
  /** The seat that this view is for, or null for a spectator. */
  seat: number | null;
  /**
   * Each seat's own board, as rows from A down: `~` is unshot, `!` a hit and `X` a miss. `T` is a
   * tank cell that has not been hit. It is shown only on this seat's own board until the duel is
   * over, and then on both.
   */
  boards: string[][];
  /** The number of tanks that each seat has. A tank covers two cells. */
  tanks: number;
  /** The number of tanks that each seat has placed so far. */
  placed: number[];
  /** The id of the current ask, or how the duel ended once it is over. */
  phase: "place" | "shot" | "won" | "drawn" | "resigned" | "forfeited" | "aborted";
  /** The seat that must answer next. */
  turn: number;
  /** The seat that shoots first in each round. Null until all tanks are placed. */
  opener: number | null;
  /** Each seat's latest shot, or null if that seat has not shot yet. */
  last: ({ shot: string; result: "hit" | "miss" } | null)[];
  /** The seat that won. Null during play, after a draw, and if the duel was aborted. */
  winner: number | null;
  /** Each seat's player. Only a view that a page is about to render has these. */
  names?: readonly string[];
}

const HEADING = heading("F U R Y   D U E L");
const RANDOM_BUTTON = "[ Place at random ]";
const GAP = "    ";

/**
 * Returns the seat whose board is drawn on the left: the board that the player is placing tanks on
 * or shooting at. For a spectator it is seat 0's.
 */
function leftBoardOwner({ seat, opener }: DuelView): number {
  return seat === null ? 0 : opener === null ? seat : 1 - seat;
}

function nameOf({ seat: own, names }: DuelView, seat: number): string {
  return own === null ? seatLabel(names, seat) : own === seat ? "You" : "They";
}

function hitsOn(board: readonly string[]): number {
  return board.join("").split("!").length - 1;
}

/** Renders `owner`'s board under a title, with every line as wide as the grid. */
function titledBoard(view: DuelView, owner: number): string[] {
  const { seat, boards, tanks, placed, opener } = view;
  const board = boards[owner];
  const label = (): string => seatLabel(view.names, owner, gridWidth(board.length) - 14);
  const whose = seat === null ? label() : seat === owner ? "Yours" : "Theirs";
  const tally = opener === null
    ? `${placed[owner]}/${tanks} placed`
    : `${hitsOn(board)}/${2 * tanks} hit`;
  const room = gridWidth(board.length) - stringWidth.default(whose) - 3;
  return [`   ${ink("bold", whose)}${ink("yellow", tally.padStart(room))}`, ...grid(board)];
}

/** Describes each seat's latest shot, the older first. */
function lastShots(view: DuelView): string {
  return [view.turn, 1 - view.turn].flatMap((seat) => {
    const last = view.last[seat];
    if (!last) return [];
    const hit = last.result === "hit";
    const theirs = view.seat === 1 - seat;
    const text = `${nameOf(view, seat)} ${hit ? "hit" : "missed"} at ${last.shot}.`;
    return ink(hit === theirs ? "red" : "green", text);
  }).join("  ");
}

/** Describes whose turn it is, or how the duel ended. */
function statusLine(view: DuelView): string {
  const { seat, turn, phase, boards, tanks, winner } = view;
  const isOwnTurn = seat === turn;
  if (phase === "drawn") return ink(["bold", "yellow"], "A draw: both fleets fell in one round.");
  if (phase === "aborted") return ink(["bold", "yellow"], "The duel was aborted.");
  if (winner !== null) {
    const why = phase === "won" ? "" : `${nameOf(view, 1 - winner)} ${phase}. `;
    const wins = `${nameOf(view, winner)} ${seat === null ? "wins" : "win"} the duel.`;
    return ink(["bold", seat === 1 - winner ? "red" : "green"], why + wins);
  }
  const who = seat === null ? `${nameOf(view, turn)} is` : "They are";
  const doing = phase === "place"
    ? isOwnTurn ? `Hide your ${tanks} tanks. Each covers two cells.` : `${who} hiding tanks.`
    : isOwnTurn
    ? "Your turn."
    : `${who} taking aim.`;
  const finalShotNote = hitsOn(boards[turn]) === 2 * tanks ? " This shot ends the duel." : "";
  return ink(isOwnTurn ? ["bold", "yellow"] : "dim", doing + finalShotNote);
}

function isPlacing({ phase, seat, turn }: DuelView): boolean {
  return phase === "place" && seat === turn;
}

/** Returns the line under the left board: a button while placing tanks, or else the legend. */
function underBoard(view: DuelView): string {
  return isPlacing(view) ? `   ${ink("cyan", RANDOM_BUTTON)}` : ` ${legend(view.boards.flat())}`;
}

/** Renders both boards side by side, above the latest shots and the status line. */
export function render(view: DuelView): Frame {
  const left = leftBoardOwner(view);
  const right = titledBoard(view, 1 - left);
  return [
    ...HEADING,
    ...titledBoard(view, left).map((line, i) => (line + GAP + right[i]).trimEnd()),
    underBoard(view),
    "",
    ` ${lastShots(view)}`.trimEnd(),
    ` ${statusLine(view)}`,
  ];
}

/**
 * Renders one board above the other, with the latest shots and the status line between them. A
 * player who is placing tanks sees only their own board.
 */
export function renderNarrow(view: DuelView): Frame {
  const left = leftBoardOwner(view);
  const news = [lastShots(view), statusLine(view)].filter((line) => line)
    .flatMap((line) => wrap(line, NARROW_COLUMNS - 1)).map((line) => ` ${line}`);
  const first = [...HEADING, ...titledBoard(view, left)];
  if (isPlacing(view)) return [...first, underBoard(view), ...news];
  return [...first, ...news, "", ...titledBoard(view, 1 - left)];
}

/** Returns the legal placements or shots. There are none unless it is this seat's turn. */
export function targets(view: DuelView): Target[] {
  const board = view.boards[leftBoardOwner(view)];
  const size = board.length;
  const top = HEADING.length + 1;
  const at = (cell: number, input: string): Target => ({
    input,
    label: cellName(cell, size),
    ...cellPosition(cell, size, top),
  });
  if (isPlacing(view)) {
    const button = { row: top + size + 3, column: 3, width: RANDOM_BUTTON.length };
    return [
      ...placements(board).map(({ cell, input }) => at(cell, input)),
      { input: RANDOM, label: "Place at random", ...button },
    ];
  }
  if (view.phase !== "shot" || view.seat !== view.turn) return [];
  return [...board.join("")].flatMap((mark, cell) =>
    mark === "~" ? at(cell, cellName(cell, size)) : []
  );
}
