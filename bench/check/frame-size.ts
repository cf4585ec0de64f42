import { FRAME_COLUMNS, FRAME_LINES, NARROW_COLUMNS } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import type { FaultReport } from "./find-fault.ts";

/** Tracks the size of a game's largest frames. An oversized frame is a warning, not a fault. */
export class FrameSizeTracker {
  #columns = 0;
  #lines = 0;
  #narrowColumns = 0;

  constructor(readonly game: Game) {}

  measure({ snapshots }: FaultReport): void {
    for (const [part, text] of snapshots.flatMap((snapshot) => Object.entries(snapshot))) {
      if (part.startsWith("the frame")) {
        const lines = text.split("\n");
        this.#columns = widest(lines, this.#columns);
        this.#lines = Math.max(this.#lines, lines.length);
      } else if (part.startsWith("the narrow frame") && this.game.renderNarrow) {
        this.#narrowColumns = widest(text.split("\n"), this.#narrowColumns);
      }
    }
  }

  get warnings(): string[] {
    const terminal = "an 80 × 24 terminal";
    return [
      [this.#columns, FRAME_COLUMNS, "a frame", "columns", terminal] as const,
      [this.#lines, FRAME_LINES, "a frame", "lines", terminal] as const,
      [this.#narrowColumns, NARROW_COLUMNS, "a narrow frame", "columns", "a phone"] as const,
    ].filter(([size, limit]) => size > limit).map(([size, limit, frame, unit, place]) =>
      `${frame} has ${size} ${unit}, and ${place} has room for ${limit}`
    );
  }
}

/**
 * Returns the width of the widest line, or `least` if that is greater. No character is wider than
 * two columns, so most lines need not be measured.
 */
function widest(lines: string[], least: number): number {
  return lines.reduce(
    (max, line) => 2 * line.length > max ? Math.max(max, widthOf(line.trimEnd())) : max,
    least,
  );
}
