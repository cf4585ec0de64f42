import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { type Frame, NARROW_COLUMNS } from "../../../games/core/frame.ts";
import { type Cells, toCells } from "../../../replays/screen/cells.ts";
import { styleOf } from "./colours.ts";
import { isShape, Shapes } from "./shapes.tsx";

/** A frame is cut to this, so that no game can swamp the page. */
const MAX_COLUMNS = 1000, MAX_ROWS = 510;

interface Piece {
  kind: "plain" | "shapes" | "glyph";
  text: string;
  style: string;
  columns: number;
}

/** Only ASCII is sure to be a column wide in any font, so each other character gets a box. */
function piecesOf({ chars, styles }: Cells): Piece[] {
  const pieces: Piece[] = [];
  for (let column = 0; column < chars.length; column++) {
    const text = chars[column], style = styles?.[column] ?? "", last = pieces.at(-1);
    const kind = /^[ -~]$/.test(text) ? "plain" : isShape(text) ? "shapes" : "glyph";
    // A corner has a box of its own, so that it is rounded to the same pixel as the line below it.
    const joins = kind === "plain" || (kind === "shapes" && last?.text.endsWith(text));
    if (last && (text === "" || (joins && kind === last.kind && style === last.style))) {
      last.text += text;
      last.columns++;
    } else pieces.push({ kind, text, style, columns: 1 });
  }
  return pieces;
}

function Row({ cells, wraps }: { cells: Cells; wraps: boolean }): JSX.Element {
  return (
    <div class={wraps ? "row wraps" : "row"}>
      {piecesOf(cells).map(({ kind, text, style, columns }, i) => (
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

/** Sentences can be broken over lines without harm. Pictures and tables cannot. */
function isProse({ chars }: Cells): boolean {
  const text = [...chars].join("").trim();
  return text.replace(/\P{L}/gu, "").length > text.length / 2;
}

interface Props {
  frame: Frame;
  /** Whether long sentences wrap, where they would otherwise shrink the whole frame. */
  wraps?: boolean;
  /** What lies over the frame. */
  children?: ComponentChildren;
}

/** A frame as text, as large as there is room for. It keeps the size of the largest so far. */
export function Screen({ frame, wraps, children }: Props): JSX.Element {
  const rows = frame.slice(0, MAX_ROWS).map((line) => toCells(line, MAX_COLUMNS, true));
  const size = useRef({ columns: 0, rows: 0, narrow: wraps }).current;
  if (size.narrow !== wraps) Object.assign(size, { columns: 0, rows: 0, narrow: wraps });
  const widths = rows.map((row) => wraps && isProse(row) ? 0 : row.chars.length);
  size.columns = Math.max(size.columns, NARROW_COLUMNS, ...widths);
  size.rows = Math.max(size.rows, rows.length);
  return (
    <div
      class="frame"
      style={{ "--columns": size.columns, "--rows": size.rows }}
    >
      {rows.map((cells, i) => (
        <Row key={i} cells={cells} wraps={cells.chars.length > size.columns} />
      ))}
      {children}
    </div>
  );
}

/** One line that may hold colour codes. */
export function Line({ text }: { text: string }): JSX.Element {
  return (
    <div class="line">
      <Row cells={toCells(text, MAX_COLUMNS, true)} wraps />
    </div>
  );
}
