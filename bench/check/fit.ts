import { FRAME_COLUMNS, FRAME_LINES, NARROW_COLUMNS } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import type { Examination } from "./examine.ts";

/** The size of the largest frames that a game has drawn. One that does not fit is no fault. */
export class Fit {
  #columns = 0;
  #lines = 0;
  #narrowColumns = 0;

  constructor(readonly game: Game) {}

  measure({ seen }: Examination): void {
    for (const [part, text] of seen.flatMap((trace) => Object.entries(trace))) {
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
    ].filter(([size, most]) => size > most).map(([size, most, frame, unit, place]) =>
      `${frame} has ${size} ${unit}, and ${place} has room for ${most}`
    );
  }
}

/** No character is wider than two columns, so most lines need no closer look. */
function widest(lines: string[], least: number): number {
  return lines.reduce(
    (most, line) => 2 * line.length > most ? Math.max(most, widthOf(line.trimEnd())) : most,
    least,
  );
}
