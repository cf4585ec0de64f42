import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { type Frame, NARROW_COLUMNS } from "../../../games/core/frame.ts";
import { type Cells, toCells } from "../../../replays/screen/cells.ts";
import { styleOf } from "../../../replays/screen/colours.ts";
import { PixelArt, type PixelRow, pixelRowOf } from "./pixel-art.tsx";
import { isShape, Shapes } from "./shapes.tsx";

/** A frame is cropped to these limits, so that a huge frame cannot freeze the page. */
const MAX_COLUMNS = 1000;
const MAX_ROWS = 510;
/** A narrower frame is given this width, so that it does not shift as its lines grow. */
const MIN_COLUMNS = 20;

interface Span {
  kind: "plain" | "shapes" | "glyph";
  text: string;
  style: string;
  columns: number;
}

/**
 * Splits a row into spans. Only ASCII is sure to be one column wide in every font, so any other
 * character gets a fixed-width span, which only repeats of the same shape may share.
 */
function spansOf({ chars, styles }: Cells): Span[] {
  const spans: Span[] = [];
  for (let column = 0; column < chars.length; column++) {
    const text = chars[column];
    const style = styles?.[column] ?? "";
    const last = spans.at(-1);
    const kind = /^[ -~]$/.test(text) ? "plain" : isShape(text) ? "shapes" : "glyph";
    // Only identical shapes are joined, so a corner rounds to the same pixel as the line below it.
    const joins = kind === "plain" || (kind === "shapes" && last?.text.endsWith(text));
    if (last && (text === "" || (joins && kind === last.kind && style === last.style))) {
      last.text += text;
      last.columns++;
    } else spans.push({ kind, text, style, columns: 1 });
  }
  return spans;
}

function Row({ cells, wraps }: { cells: Cells; wraps: boolean }): JSX.Element {
  return (
    <div class={wraps ? "row wraps" : "row"}>
      {spansOf(cells).map(({ kind, text, style, columns }, i) => (
        <span
          key={i}
          class={kind}
          style={{ ...styleOf(style), "--width": columns }}
        >
          {kind === "shapes"
            ? (
              <>
                <span>{text}</span>
                <Shapes characters={text} />
              </>
            )
            : text}
        </span>
      ))}
    </div>
  );
}

/**
 * Returns whether a row is mostly letters. Prose can be wrapped, but pictures and tables cannot.
 */
function isProse({ chars }: Cells): boolean {
  const text = [...chars].join("").trim();
  return text.replace(/\P{L}/gu, "").length > text.length / 2;
}

/** Returns the rows, with each stretch of pixel art gathered into one list. */
function blocksOf(rows: Cells[]): (Cells | PixelRow[])[] {
  // Without half blocks, blank coloured rows are the padding of some text, and must line up with
  // it.
  if (!rows.some(({ chars }) => chars.includes("▀") || chars.includes("▄"))) return rows;
  const blocks: (Cells | PixelRow[])[] = [];
  for (const cells of rows) {
    const pixels = pixelRowOf(cells);
    const last = blocks.at(-1);
    if (pixels && Array.isArray(last)) last.push(pixels);
    else blocks.push(pixels ? [pixels] : cells);
  }
  return blocks;
}

interface Props {
  frame: Frame;
  /** Whether to wrap long lines of prose, which would otherwise shrink the whole frame. */
  wraps?: boolean;
  /** Elements to overlay on the frame. */
  children?: ComponentChildren;
}

/** Renders a frame as text, scaled to fit. It keeps the size of the largest frame so far. */
export function Screen({ frame, wraps, children }: Props): JSX.Element {
  const rows = frame.slice(0, MAX_ROWS).map((line) => toCells(line, MAX_COLUMNS, true));
  const size = useRef({ columns: 0, rows: 0, narrow: wraps }).current;
  if (size.narrow !== wraps) Object.assign(size, { columns: 0, rows: 0, narrow: wraps });
  const widths = rows.map((row) => wraps && isProse(row) ? 0 : row.chars.length);
  const widest = Math.max(MIN_COLUMNS, ...rows.map((row) => row.chars.length));
  size.columns = Math.max(size.columns, Math.min(widest, NARROW_COLUMNS), ...widths);
  size.rows = Math.max(size.rows, rows.length);
  return (
    <div
      class="frame"
      style={{ "--columns": size.columns, "--rows": size.rows }}
    >
      {blocksOf(rows).map((block, i) =>
        Array.isArray(block)
          ? <PixelArt key={i} rows={block} />
          : <Row key={i} cells={block} wraps={block.chars.length > size.columns} />
      )}
      {children}
    </div>
  );
}

/** Renders one line of text, which may contain terminal colour codes. */
export function Line({ text }: { text: string }): JSX.Element {
  return (
    <div class="line">
      <Row cells={toCells(text, MAX_COLUMNS, true)} wraps />
    </div>
  );
}
