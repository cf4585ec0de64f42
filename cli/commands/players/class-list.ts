// A class list, as a spreadsheet saves it.

import { parse } from "csv-parse/sync";
import { at, InputError, quote } from "../../../games/core/errors.ts";
import { fold, type Player, readName } from "../../../replays/session/names.ts";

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

/** `NAME, CITY`, or just a name if there is a `city` to go with it. */
export function readFullName(text: string, city?: string): Player {
  const comma = text.lastIndexOf(",");
  return comma < 0 ? player(text, city) : player(text.slice(0, comma), text.slice(comma + 1));
}

function player(name: string, city: string | undefined): Player {
  if (!name.trim()) throw new InputError("the name is missing");
  const tidy = at(`the name ${quote(name)}`, () => readName(name));
  if (!city?.trim()) {
    throw new InputError(`${quote(name)} has no city or team; add one, or give --city`);
  }
  return { name: tidy, city: at(`the city ${quote(city)}`, () => readName(city)) };
}

/**
 * The players in the lines of a file. Under headings, the columns are found by those; without, they
 * are a name and a city. `city` is for the rows that have none.
 */
export function readClassList(file: string, text: string[], city?: string): Player[] {
  const lines = at(file, () => split(text));
  const columnIn = ({ cells }: Line, heading: RegExp): number =>
    cells.findIndex((cell) => heading.test(fold(cell.replaceAll("_", " ")).replace(/:$/, "")));
  // A title may stand above the headings.
  const top = lines.find((line) =>
    [HEADINGS.name, HEADINGS.first].some((h) => columnIn(line, h) >= 0)
  );
  const [name, first, last, place] = Object.values(HEADINGS).map((h) =>
    top ? columnIn(top, h) : -1
  );
  const rows = lines.filter(({ number }) => number > (top?.number ?? 0));
  if (rows.length === 0) throw new InputError(`${file}: it lists no players`);
  const margin = Math.min(...rows.map(({ cells }) => cells.findIndex(Boolean)));

  return rows.filter(({ cells }) => String(cells) !== String(top?.cells)).map(({ number, cells }) =>
    at(`${file}:${number}`, () => {
      if (top) {
        // Beside first names, a column called Name holds the surnames.
        const parts = first < 0 ? [name, last] : [first, last < 0 ? name : last];
        const whole = parts.map((column) => cells[column] ?? "").join(" ").trim();
        if (cells.slice(top.cells.length).some(Boolean)) {
          throw new InputError(
            "it has more cells than there are headings; quote a name with a comma",
          );
        }
        return player(whole, cells[place] || city);
      }
      const [one, two, ...more] = cells.slice(margin);
      if (more.some(Boolean)) {
        throw new InputError("it has more than two cells; put the headings Name and City on top");
      }
      return two ? player(one, two) : readFullName(one, city);
    })
  );
}

/** The lines that are not blank, cut at the separator that the most of them have. */
function split(text: string[]): Line[] {
  const count = (mark: string): number =>
    text.filter((line) => line.replace(/"[^"]*"/g, "").includes(mark)).length;
  const [delimiter] = ["\t", ";", ","].sort((a, b) => count(b) - count(a));
  const lines: Line[] = [];
  // Excel may name the separator on a line of its own.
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
