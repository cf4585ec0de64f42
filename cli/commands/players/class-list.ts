// Parses a list of players from a CSV or tab-separated file, as exported by a spreadsheet.

import { parse } from "csv-parse/sync";
import { InputError, quote, withErrorPlace } from "../../../games/core/errors.ts";
import { foldName, type Player, readName } from "../../../replays/session/names.ts";

interface Line {
  number: number;
  cells: string[];
}

const HEADINGS = {
  name: /^((full|player|pupil|student)('?s)? )?names?$|^(player|pupil|student)s?$/,
  first: /^(first|given|fore) ?name$/,
  last: /^(last|family|sur) ?name$/,
  city: /^(city|town|team|class|group)( ?(or|\/) ?(city|team))?( name)?$/,
};

/** Parses `NAME, CITY`. A name alone is accepted if `city` is given. */
export function readFullName(text: string, city?: string): Player {
  const comma = text.lastIndexOf(",");
  return comma < 0
    ? validPlayer(text, city)
    : validPlayer(text.slice(0, comma), text.slice(comma + 1));
}

function validPlayer(name: string, city: string | undefined): Player {
  if (!name.trim()) throw new InputError("the name is missing");
  const validName = withErrorPlace(`the name ${quote(name)}`, () => readName(name));
  if (!city?.trim()) {
    throw new InputError(`${quote(name)} has no city or team; add one, or give --city`);
  }
  return { name: validName, city: withErrorPlace(`the city ${quote(city)}`, () => readName(city)) };
}

/**
 * Parses the players in a file's lines. If there is a heading row, it identifies the columns.
 * Otherwise the columns are name and city. `city` is the default for rows that have none.
 */
export function readClassList(file: string, text: string[], city?: string): Player[] {
  const lines = withErrorPlace(file, () => parseLines(text));
  const columnIn = ({ cells }: Line, heading: RegExp): number =>
    cells.findIndex((cell) => heading.test(foldName(cell.replaceAll("_", " ")).replace(/:$/, "")));
  // The heading row need not be the first, because there may be a title above it.
  const headingRow = lines.find((line) =>
    [HEADINGS.name, HEADINGS.first].some((heading) => columnIn(line, heading) >= 0)
  );
  const [name, first, last, cityColumn] = Object.values(HEADINGS).map((heading) =>
    headingRow ? columnIn(headingRow, heading) : -1
  );
  const rows = lines.filter(({ number }) => number > (headingRow?.number ?? 0));
  if (rows.length === 0) throw new InputError(`${file}: it lists no players`);
  const firstColumn = Math.min(...rows.map(({ cells }) => cells.findIndex(Boolean)));

  // The heading row may be repeated further down.
  const playerRows = rows.filter(({ cells }) => String(cells) !== String(headingRow?.cells));
  return playerRows.map(({ number, cells }) =>
    withErrorPlace(`${file}:${number}`, () => {
      if (headingRow) {
        // If there is a column of first names, a column headed Name contains the surnames.
        const parts = first < 0 ? [name, last] : [first, last < 0 ? name : last];
        const joinedName = parts.map((column) => cells[column] ?? "").join(" ").trim();
        if (cells.slice(headingRow.cells.length).some(Boolean)) {
          throw new InputError(
            "it has more cells than there are headings; quote a name with a comma",
          );
        }
        return validPlayer(joinedName, cells[cityColumn] || city);
      }
      const [nameCell, cityCell, ...more] = cells.slice(firstColumn);
      if (more.some(Boolean)) {
        throw new InputError("it has more than two cells; put the headings Name and City on top");
      }
      return cityCell ? validPlayer(nameCell, cityCell) : readFullName(nameCell, city);
    })
  );
}

/** Splits the non-blank lines into cells, using the separator that occurs in the most lines. */
function parseLines(text: string[]): Line[] {
  const count = (separator: string): number =>
    text.filter((line) => line.replace(/"[^"]*"/g, "").includes(separator)).length;
  const [delimiter] = ["\t", ";", ","].sort((a, b) => count(b) - count(a));
  const lines: Line[] = [];
  // Excel may write a `sep=` line first, which is ignored.
  parse(text.join("\n").replace(/^"?sep=.*/i, ""), {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    on_record(record, { lines: number }): undefined {
      const cells = record.map((cell) => cell.trim());
      if (cells.some(Boolean)) lines.push({ number, cells });
    },
  });
  return lines;
}
