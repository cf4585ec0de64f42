import type { Bot, FuryView } from "reprise";

/** Shoots beside a hit if it can, and otherwise at random. */
const bot: Bot<FuryView> = (rng) => ({ board }) => {
  const open: string[] = [], likely: string[] = [];
  board.forEach((cells, row) => {
    [...cells].forEach((cell, column) => {
      if (cell !== "~") return;
      const above = board[row - 1]?.[column], below = board[row + 1]?.[column];
      const nearHit = [cells[column - 1], cells[column + 1], above, below].includes("!");
      (nearHit ? likely : open).push(`${String.fromCharCode(65 + row)}${column + 1}`);
    });
  });
  const shots = likely.length ? likely : open;
  return shots[rng.int("shot", 0, shots.length - 1)];
};

export default bot;
