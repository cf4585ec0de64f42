// The pieces that a frame's lines were joined from. With them, a terminal's painter can compare two
// frames piece by piece, which is several times faster than reading their text.

import type { Frame } from "./frame.ts";

/** Text that starts and ends in the default style. The same object is used wherever it recurs. */
export interface Piece {
  readonly text: string;
  readonly width: number;
}

/** A piece at column `x`, in a list that runs from left to right. Blanks lie between the pieces. */
export interface Placed<P extends Piece = Piece> {
  readonly x: number;
  readonly piece: P;
  next: Placed<P> | undefined;
}

export interface Layout {
  /** No piece reaches past this many columns. */
  readonly columns: number;
  /** The row of the frame at which the lines begin. */
  readonly top: number;
  /** The text of each line. A row of the frame that has other text has no layout. */
  readonly lines: Frame;
  /** The first piece of each line. */
  readonly pieces: readonly (Placed | undefined)[];
}

export type FrameWithLayout = Frame & { layout?: Layout };

/** Passes the layout of `frame` on to `lines`, which were made from it, and returns them. */
export function keepLayout(frame: FrameWithLayout, lines: FrameWithLayout): Frame {
  if (frame.layout) lines.layout = frame.layout;
  return lines;
}
