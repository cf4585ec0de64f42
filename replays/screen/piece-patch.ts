// The bytes that change one row of a terminal, found by comparing the pieces of a `Layout`. Most
// pieces either stay where they are or move one cell left, and neither needs to be written again.

import type { Piece, Placed } from "../../games/core/layout.ts";
import { DELETE_CHARACTER, moveTo, writeCells } from "./cell-patch.ts";
import { BLANK, CellPacker } from "./packed-cells.ts";

/** Inserts a blank at the cursor, which moves the rest of its row one cell right. */
const INSERT_CHARACTER = "\x1b[@";
const NOTHING: Piece = { text: "", width: 0 };

/** Caches `replace` by the two pieces, and then by their places. */
const patches = new Map<Piece, Map<Piece, Map<number, string>>>();
/** The latest patch, which the next row often needs too. */
const last = { old: NOTHING, piece: NOTHING, places: 0, bytes: "" };
const MAX_PATCHES = 20_000;
let patchCount = 0;
const packer = new CellPacker(Infinity, true);

// A cached text is made with `join`, which gives a flat string. One made with `+` would be a tree,
// to be walked again for every frame that has it.
const SCROLL_CODES: string[][] = [];

/**
 * Returns the bytes that move the cells from `start` up to `end`, or 0 for all, one to the left.
 */
function scroll(start: number, end: number): string {
  return (SCROLL_CODES[start] ??= [])[end] ??= [
    start ? moveTo(start) : "",
    DELETE_CHARACTER,
    end ? moveTo(end - 1) + INSERT_CHARACTER : "",
  ].join("");
}

type List = Placed | undefined;

/** Returns the bytes that turn `before` into `after`. The cursor must be at the row's start. */
export function patchPieces(before: List, after: List): string {
  if (before && hasOnlyScrolled(before, after)) return DELETE_CHARACTER;
  let bytes = "";
  // The pieces that stay divide the row into stretches, each of which is scrolled by itself.
  for (let start = 0;;) {
    let oldStop = before, newStop = after;
    while (oldStop && newStop && (oldStop.x !== newStop.x || oldStop.piece !== newStop.piece)) {
      if (oldStop.x < newStop.x) oldStop = oldStop.next;
      else newStop = newStop.next;
    }
    if (!oldStop || !newStop) oldStop = newStop = undefined;
    if (before !== oldStop) bytes += scroll(start, oldStop ? oldStop.x : 0);
    if (before !== oldStop || after !== newStop) {
      bytes += patchScrolled(before, oldStop, after, newStop, start);
    }
    if (!oldStop) return bytes;
    start = oldStop.x + oldStop.piece.width;
    before = oldStop.next;
    after = newStop!.next;
  }
}

function hasOnlyScrolled(before: List, after: List): boolean {
  while (before && after && before.piece === after.piece && before.x === after.x + 1) {
    before = before.next;
    after = after.next;
  }
  return before === after;
}

/** Patches a stretch from column `start`, whose old pieces have just been moved one cell left. */
function patchScrolled(old: List, oldStop: List, next: List, newStop: List, start: number): string {
  let bytes = "";
  while (old !== oldStop || next !== newStop) {
    const a = old === oldStop ? undefined : old, b = next === newStop ? undefined : next;
    // Old pieces are compared by their columns before the move, so this is one past the new end.
    const newEnd = b ? b.x + b.piece.width + 1 : 0;
    if (b && (!a || a.x >= newEnd)) {
      bytes += replace(NOTHING, b.x + 1, b.piece, b.x, start);
      next = b.next;
    } else if (
      !b || a!.x + a!.piece.width <= b.x + 1 || (a!.next !== oldStop && a!.next!.x < newEnd)
    ) {
      // Only the last old piece under a new one is compared with it. Any other is erased.
      bytes += replace(a!.piece, a!.x, NOTHING, a!.x, start);
      old = a!.next;
    } else {
      if (a!.piece !== b.piece || a!.x !== b.x + 1) {
        bytes += replace(a!.piece, a!.x, b.piece, b.x, start);
      }
      old = a!.next;
      next = b.next;
    }
  }
  return bytes;
}

/**
 * Returns the bytes that replace `old`, which was at `oldX` before it moved, with `piece` at `x`.
 */
function replace(old: Piece, oldX: number, piece: Piece, x: number, start: number): string {
  const isCut = oldX === start;
  const places = (oldX << 12 | x) << 1 | Number(isCut);
  if (old !== last.old || piece !== last.piece || places !== last.places) {
    last.bytes = patches.get(old)?.get(piece)?.get(places) ??
      remember(old, piece, places, shortestPatch(old, oldX, piece, x, isCut));
    last.old = old;
    last.piece = piece;
    last.places = places;
  }
  return last.bytes;
}

function remember(old: Piece, piece: Piece, places: number, bytes: string): string {
  if (++patchCount % MAX_PATCHES === 0) patches.clear();
  const byPiece = patches.get(old) ?? new Map();
  patches.set(old, byPiece.set(piece, (byPiece.get(piece) ?? new Map()).set(places, bytes)));
  return bytes;
}

/** Writes either the cells that differ or the whole piece, whose own colour codes are shorter. */
function shortestPatch(old: Piece, oldX: number, piece: Piece, x: number, isCut: boolean): string {
  const before = packer.pack(" ".repeat(oldX) + old.text).slice(1);
  const after = packer.pack(" ".repeat(x) + piece.text);
  while (after.length < before.length) after.push(BLANK);
  // The old piece's first cell is gone if the stretch began with it.
  const oldStart = isCut ? oldX : oldX - 1;
  const changed = writeCells(packer, before, after, isCut ? oldX : 0);
  const left = Math.min(oldStart, x);
  const whole = moveTo(left) + " ".repeat(x - left) + piece.text +
    " ".repeat(after.length - x - piece.width);
  return [...whole.length < changed.length ? whole : changed].join("");
}
