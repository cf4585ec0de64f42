// The duel's two questions. Neither knows anything that its seat may not.

import type { Ask, Refusal } from "../core/ask.ts";
import { quote } from "../core/errors.ts";
import { cellName, parseShot, rowLetter, rowOf } from "../fury/shot.ts";

export const RANDOM = "random", RESIGN = "resign";

/** The number of the cell that a canonical shot or place begins with. */
export function cellOf(input: string, size: number): number {
  return rowOf(input) * size + parseInt(input.slice(1)) - 1;
}

/** The places for one more tank on a seat's own board, each with its top-left cell. */
export function places(board: readonly string[]): { cell: number; input: string }[] {
  const size = board.length;
  return board.flatMap((marks, row) =>
    [...marks].flatMap((mark, column) => {
      const cell = row * size + column;
      return Object.entries({ across: marks[column + 1], down: board[row + 1]?.[column] })
        .filter(([, second]) => mark === "~" && second === "~")
        .map(([way]) => ({ cell, input: `${cellName(cell, size)} ${way}` }));
    })
  );
}

function lastCell(size: number): string {
  return rowLetter(size - 1) + size;
}

/** Reads a cell in any of FURY's spellings, if it is on the board. */
function readCell(typed: string, size: number): string | Refusal {
  const name = parseShot(typed);
  if (typeof name !== "string") return name;
  if (name.length === 1) return { refused: `A cell needs a column number too, such as B4.` };
  const column = Number(name.slice(1));
  if (rowOf(name) < size && column >= 1 && column <= size) return name;
  return { refused: `${quote(name)} is off the board, which runs from A1 to ${lastCell(size)}.` };
}

function readPlace(typed: string, board: readonly string[]): string | Refusal {
  const text = typed.normalize("NFKC").toLowerCase();
  if (text === RANDOM || text === RESIGN) return text;
  const [, cell, begun] = /^([a-z][ ,]*\d+|\d+[ ,]*[a-z])[ ,]*([a-z]+)$/.exec(text) ?? [];
  const way = ["across", "down"].find((word) => begun && word.startsWith(begun));
  if (!way) {
    return {
      refused: "Give a cell and a direction, such as B4 across or B4 down, or else random" +
        `${typed && `, not ${quote(typed)}`}.`,
    };
  }
  const size = board.length, name = readCell(cell, size);
  if (typeof name !== "string") return name;
  const input = `${name} ${way}`;
  if (places(board).some((place) => place.input === input)) return input;
  const off = (way === "down" ? rowOf(name) + 1 : Number(name.slice(1))) === size;
  return { refused: `A tank at ${input} would ${off ? "run off the board" : "lie on another"}.` };
}

/** Asks `seat` for its `nth` tank. `board` is its own. */
export function placeAsk(seat: number, board: readonly string[], nth: number): Ask {
  return {
    id: "place",
    seat,
    prompt: `Where does tank ${nth} go (such as B4 across, B4 down or random)?`,
    kind: "text",
    candidates: [...places(board).map(({ input }) => input), RANDOM],
    parse: (typed) => readPlace(typed, board),
  };
}

/** Asks `seat` for one of the `unshot` cells. */
export function shotAsk(seat: number, size: number, unshot: readonly string[]): Ask {
  return {
    id: "shot",
    seat,
    prompt: `Your shot (A1 to ${lastCell(size)}, or resign)?`,
    kind: "text",
    candidates: unshot,
    parse(typed: string): string | Refusal {
      if (typed.normalize("NFKC").toLowerCase() === RESIGN) return RESIGN;
      const name = readCell(typed, size);
      if (typeof name !== "string" || unshot.includes(name)) return name;
      return { refused: `You have already shot at ${name}.` };
    },
  };
}
