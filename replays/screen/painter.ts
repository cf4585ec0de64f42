import type { FrameWithLayout, Layout } from "../../games/core/layout.ts";
import { DELETE_CHARACTER, patchRow, type Row } from "./cell-patch.ts";
import { CellPacker } from "./packed-cells.ts";
import { patchPieces } from "./piece-patch.ts";

/** A cache of styles is started afresh at this size, so that a long game cannot fill the memory. */
const MAX_STYLES = 20_000;

// These are cached as flat strings, since a frame's bytes cost by the piece to join and to encode.
const SCROLLS: string[] = [], ROW_CODES: string[] = [];
const scrollRows = (count: number): string =>
  SCROLLS[count] ??= Array(count).fill(`\r\n${DELETE_CHARACTER}`).join("");
const moveToRow = (row: number): string => ROW_CODES[row] ??= `\x1b[${row + 1}H`;

/** Diffs each frame against the previous one, and returns the bytes that update the terminal. */
export class Painter {
  readonly #lines: string[] = [];
  #layout: Layout | undefined;
  /** The cells of each line, if they have been needed. */
  #rows: (Row | undefined)[] = [];
  #packer: CellPacker;

  /** The screen must start out blank. Lines are cut at `columns`. */
  constructor(readonly columns: number, readonly colour: boolean) {
    this.#packer = new CellPacker(columns, colour);
  }

  paint(frame: FrameWithLayout): string {
    if (this.#packer.size > MAX_STYLES) {
      this.#packer = new CellPacker(this.columns, this.colour);
      this.#rows = [];
    }
    const lines = this.#lines, oldLayout = this.#layout;
    const fits = frame.layout && this.colour && frame.layout.columns <= this.columns;
    const layout = this.#layout = fits ? frame.layout : undefined;
    let bytes = "";
    let cursorRow = -2;
    /** How many rows, up to the cursor's, have only scrolled and are not in `bytes` yet. */
    let scrolledRows = 0;
    // The last row whose text was compared. The next often has the same change, and can reuse it.
    let lastOld: string | undefined, lastNew: string | undefined;
    let lastChange = "", lastCells: Row | undefined;
    for (let row = 0; row < Math.max(frame.length, lines.length); row++) {
      const oldLine = lines[row] ?? "", newLine = frame[row] ?? "";
      lines[row] = newLine;
      let change: string;
      if (describes(layout, row, newLine) && (!oldLine || describes(oldLayout, row, oldLine))) {
        const before = oldLine ? oldLayout!.pieces[row - oldLayout!.top] : undefined;
        change = patchPieces(before, layout.pieces[row - layout.top]);
        this.#rows[row] = undefined;
      } else {
        if (newLine !== lastNew || oldLine !== lastOld) {
          if (newLine === oldLine) continue;
          lastChange = this.#patchText(row, oldLine, newLine);
          lastCells = this.#rows[row];
          lastOld = oldLine;
          lastNew = newLine;
        }
        change = lastChange;
        this.#rows[row] = lastCells;
      }
      if (!change) continue;
      if (row === cursorRow + 1 && change === DELETE_CHARACTER) scrolledRows++;
      else {
        bytes += scrollRows(scrolledRows) + (row === cursorRow + 1 ? "\r\n" : moveToRow(row));
        bytes += change;
        scrolledRows = 0;
      }
      cursorRow = row;
    }
    return bytes + scrollRows(scrolledRows);
  }

  #patchText(row: number, oldLine: string, newLine: string): string {
    const before = this.#rows[row] ?? this.#packer.pack(oldLine);
    const after = this.#rows[row] = this.#packer.pack(newLine);
    return patchRow(this.#packer, before, after);
  }
}

function describes(layout: Layout | undefined, row: number, line: string): layout is Layout {
  return layout !== undefined && row >= layout.top && layout.lines[row - layout.top] === line;
}
