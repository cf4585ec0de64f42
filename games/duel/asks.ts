// The duel's two asks: placing a tank and shooting. Each is built only from what its seat may know.

import type { Ask, Refusal } from "../core/ask.ts";
import { quote } from "../core/errors.ts";
import { cellName, parseShot, rowLetter, rowOf } from "../fury/shot.ts";

export const RANDOM = "random";
export const RESIGN = "resign";

/** Returns the index of the cell named at the start of a canonical shot or placement. */
export function cellOf(input: string, size: number): number {
  return rowOf(input) * size + parseInt(input.slice(1)) - 1;
}

/** Returns the legal placements of another tank on a seat's board, each with its top-left cell. */
export function placements(board: readonly string[]): { cell: number; input: string }[] {
  const size = board.length;
  return board.flatMap((marks, row) =>
    [...marks].flatMap((mark, column) => {
      const cell = row * size + column;
      return Object.entries({ across: marks[column + 1], down: board[row + 1]?.[column] })
        .filter(([, second]) => mark === "~" && second === "~")
        .map(([direction]) => ({ cell, input: `${cellName(cell, size)} ${direction}` }));
    })
  );
}

function lastCell(size: number): string {
  return rowLetter(size - 1) + size;
}

/** Parses a cell in any notation that FURY accepts. Refuses a cell that is off the board. */
function readCell(typed: string, size: number): string | Refusal {
  const name = parseShot(typed);
  if (typeof name !== "string") return name;
  if (name.length === 1) return { refused: `A cell needs a column number too, such as B4.` };
  const column = Number(name.slice(1));
  if (rowOf(name) < size && column >= 1 && column <= size) return name;
  return {
    refused: `${quote(name)} is off the board, which runs from A1 to ${lastCell(size)}.`,
  };
}

function readPlacement(typed: string, board: readonly string[]): string | Refusal {
  const text = typed.normalize("NFKC").toLowerCase();
  if (text === RANDOM || text === RESIGN) return text;
  const [, cell, prefix] = /^([a-z][ ,]*\d+|\d+[ ,]*[a-z])[ ,]*([a-z]+)$/.exec(text) ?? [];
  const direction = ["across", "down"].find((word) => prefix && word.startsWith(prefix));
  if (!direction) {
    return {
      refused: "Give a cell and a direction, such as B4 across or B4 down, or else random" +
        `${typed && `, not ${quote(typed)}`}.`,
    };
  }
  const size = board.length;
  const name = readCell(cell, size);
  if (typeof name !== "string") return name;
  const input = `${name} ${direction}`;
  if (placements(board).some((placement) => placement.input === input)) return input;
  const isOffBoard = (direction === "down" ? rowOf(name) + 1 : Number(name.slice(1))) === size;
  return {
    refused: `A tank at ${input} would ${isOffBoard ? "run off the board" : "lie on another"}.`,
  };
}

/** Returns the ask for placing `seat`'s `nth` tank on `board`, which is that seat's own board. */
export function placeAsk(seat: number, board: readonly string[], nth: number): Ask {
  return {
    id: "place",
    seat,
    prompt: `Where does tank ${nth} go (such as B4 across, B4 down or random)?`,
    kind: "text",
    candidates: [...placements(board).map(({ input }) => input), RANDOM],
    parse: (typed) => readPlacement(typed, board),
  };
}

/** Returns the ask for `seat`'s shot, which must be at one of the `unshot` cells. */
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
