// Finds the columns of a class list that hold the name and the city. Only English headings are
// known. If a list could be read in two ways, it is refused with the flags that choose one.

import { InputError, quote } from "../../../games/core/errors.ts";
import { foldName } from "../../../replays/session/names.ts";
import { columnOf, filledColumns, most, type Row } from "./sheet.ts";

/** The flags of `players add` that say how a list is laid out. */
export interface ColumnFlags {
  /** The city of those who have none. */
  city?: string;
  /** The headings or numbers of the columns that make up the name, in order. */
  nameColumn?: string[];
  cityColumn?: string;
  /** False if the list has no row of headings. */
  headings?: boolean;
}

export interface Layout {
  headings?: Row;
  /** The rows under the headings. */
  body: Row[];
  /** The indexes of the columns that make up the name, in order. */
  name: number[];
  city?: number;
}

const HEADINGS = {
  name: /^((full|player|pupil|student)('?s)? )?names?$|^(player|pupil|student)s?$/,
  first: /^(first|given|fore) ?name$|^first$/,
  last: /^(last|family|sur) ?name$|^last$/,
  city: /^(city|town|team|class|group)( ?(or|\/) ?(city|team))?( name)?$/,
  /** Moodle's headings. They give the city only if neither another column nor `--city` does. */
  moodleCity: /^(city ?\/ ?town|groups)$/,
  /** Columns that are known to hold no part of a name. */
  other:
    /\b(e-?mail|id|password|notes?|comments?|gender|role|teacher|parent|school|(user|nick|login) ?name)\b/,
};

/** Matches words that each begin with a capital, or are in a script that has none. */
const NAME_LIKE = /^[\p{Lu}\p{Lo}][\p{L}\p{M}'’. -]*$/u;

function foldHeading(cell: string): string {
  return foldName(cell.replaceAll("_", " ")).replace(/ ?:$/, "");
}

function columnsHeaded({ cells }: Row, heading: RegExp): number[] {
  return cells.flatMap((cell, i) => heading.test(foldHeading(cell)) ? [i] : []);
}

/** Whether a cell is a heading for a name, and so unlikely to be a name itself. */
export function isNameHeading(cell: string): boolean {
  return [HEADINGS.name, HEADINGS.first, HEADINGS.last].some((it) => it.test(foldHeading(cell)));
}

/** Whether a cell is a known heading, or is like one. */
export function isHeading(cell: string): boolean {
  const text = foldHeading(cell);
  return text.endsWith("name") || Object.values(HEADINGS).some((it) => it.exec(text)?.[0] === text);
}

/** Returns how to name a column in a flag: by its heading if that is unique, or else by number. */
export function columnLabel(headings: Row | undefined, column: number): string {
  const heading = headings?.cells[column] ?? "";
  const isUnique = headings?.cells.filter((cell) => foldHeading(cell) === foldHeading(heading))
    .length === 1;
  return isUnique && /^\p{L}[\p{L}\p{M}\d /-]{0,40}$/u.test(heading)
    ? quote(heading)
    : String(column + 1);
}

/** Works out the layout of `rows`. Errors begin with `file` and the line. */
export function findLayout(file: string, rows: Row[], flags: ColumnFlags): Layout {
  const headings = flags.headings === false ? undefined : findHeadings(rows, flags);
  // The headings may be repeated further down, as at the top of each printed page.
  const key = ({ cells }: Row): string => cells.filter(Boolean).map(foldHeading).join("\t");
  const headingsKey = headings && key(headings);
  const body = headings
    ? rows.filter((row) => row.line > headings.line && key(row) !== headingsKey)
    : rows;
  if (body.length === 0) throw new InputError(`${file}: it lists no players`);
  try {
    const named = (text: string): number => namedColumn(text, headings, rows);
    const city = flags.cityColumn === undefined ? undefined : named(flags.cityColumn);
    const name = flags.nameColumn?.map(named);
    if (city !== undefined && name?.includes(city)) {
      throw new InputError("--name-column and --city-column name the same column");
    }
    if (!headings) return name ? { body, name, city } : plainLayout(body, city);
    const layout = { headings, body, name: name ?? nameColumns(headings, body, city) };
    const found = { ...layout, city: city ?? cityColumn(layout, flags) };
    if (!name) refusePartOfName(found);
    return found;
  } catch (error) {
    throw error instanceof InputError ? error.at(`${file}:${(headings ?? rows[0]).line}`) : error;
  }
}

/** Returns the row with the most known headings, since there may be a title above it. */
function findHeadings(rows: Row[], { nameColumn = [], cityColumn }: ColumnFlags): Row | undefined {
  const named = [...nameColumn, cityColumn ?? "0"].filter((text) => !/^\d+$/.test(text))
    .map(foldHeading);
  const count = ({ cells }: Row): number =>
    cells.filter((cell) => named.includes(foldHeading(cell)) || isHeading(cell)).length;
  const candidates = rows.filter((row) =>
    named.length
      ? row.cells.some((cell) => named.includes(foldHeading(cell)))
      : [HEADINGS.name, HEADINGS.first].some((heading) => columnsHeaded(row, heading).length)
  );
  const width = (row: Row): number => filledColumns([row]).length;
  const [best] = candidates.sort((a, b) => count(b) - count(a));
  // A title such as "Students" has a wider row under it, where headings would have a narrower one.
  const next = rows[rows.indexOf(best) + 1];
  const isTitle = best && !named.length && width(best) === 1 && next && width(next) > 1 &&
    next.cells.some(isHeading);
  return isTitle ? next : best;
}

function namedColumn(text: string, headings: Row | undefined, rows: Row[]): number {
  if (/^\d+$/.test(text)) {
    if (filledColumns(rows).includes(+text - 1)) return +text - 1;
    throw new InputError(`column ${text} is empty; the first column is 1`);
  }
  const found = filledColumns(headings ? [headings] : [])
    .filter((i) => foldHeading(headings!.cells[i]) === foldHeading(text));
  if (found.length === 1) return found[0];
  throw new InputError(
    `${found.length ? "several columns have" : "no column has"} the heading ${quote(text)}; ` +
      `give a column's number: ${listColumns(headings ?? rows[0])}`,
  );
}

/** Lists a row's first cells with their column numbers, such as `1 "Nom", 2 "Classe"`. */
export function listColumns(row: Row): string {
  const columns = filledColumns([row]).map((i) => `${i + 1} ${quote(row.cells[i])}`);
  return columns.slice(0, 8).join(", ") + (columns.length > 8 ? ", ..." : "");
}

/** Without headings, a row is a name and then a city. */
function plainLayout(body: Row[], city: number | undefined): Layout {
  const [name = 0] = filledColumns(body).filter((column) => column !== city);
  return { body, name: [name], city: city ?? name + 1 };
}

/** Returns the one of `columns` that has text, if any, and throws if several differ. */
function onlyColumn(
  headings: Row,
  body: Row[],
  columns: number[],
  flag: string,
): number | undefined {
  const filled = columns.filter((column) => columnOf(body, column).some(Boolean));
  if (new Set(filled.map((column) => String(columnOf(body, column)))).size <= 1) {
    return filled[0] ?? columns[0];
  }
  throw new InputError(
    `more than one column could be the ${flag}; choose with ` +
      filled.map((column) => `--${flag}-column ${columnLabel(headings, column)}`).join(" or "),
  );
}

function nameColumns(headings: Row, body: Row[], city: number | undefined): number[] {
  const find = (heading: RegExp): number | undefined => {
    // A column headed Student may hold numbers or addresses.
    const columns = columnsHeaded(headings, heading).filter((column) =>
      column !== city &&
      !most(columnOf(body, column), (cell) => /^\P{L}*\d\P{L}*$|.@.+\./u.test(cell))
    );
    return onlyColumn(headings, body, columns, "name");
  };
  const [first, last] = [find(HEADINGS.first), find(HEADINGS.last)];
  if (first !== undefined && last !== undefined) return [first, last];
  const name = find(HEADINGS.name);
  const part = first ?? last;
  if (name === undefined && first === undefined) {
    throw new InputError(
      `the headings do not say which column is the name: ${listColumns(headings)}; ` +
        "give --name-column, once for each part of the name",
    );
  }
  if (name === undefined || part === undefined) return [name ?? first!];
  // Beside a column of first names or surnames, Name is the other part, unless it is the whole.
  const isWhole = most(body, ({ cells }) => {
    const words = foldName(cells[name] ?? "").split(/[ ,]+/);
    return words.length > 1 &&
      foldName(cells[part] ?? "").split(" ").every((word) => words.includes(word));
  });
  return isWhole ? [name] : part === first ? [first, name] : [name, part];
}

function cityColumn(
  { headings, body, name }: Required<Omit<Layout, "city">>,
  flags: ColumnFlags,
): number | undefined {
  const find = (heading: RegExp): number | undefined => {
    const columns = columnsHeaded(headings, heading)
      .filter((column) => !name.includes(column) && columnOf(body, column).some(Boolean));
    return onlyColumn(headings, body, columns, "city");
  };
  return find(/^city$/) ?? find(HEADINGS.city) ??
    (flags.city === undefined ? find(HEADINGS.moodleCity) : undefined);
}

/** Throws if a column whose heading is not understood seems to hold the rest of the name. */
function refusePartOfName({ headings, body, name: [name, second], city }: Layout): void {
  if (second !== undefined) return;
  const areSingleWords = most(columnOf(body, name), (cell) => !cell.includes(" "));
  const part = filledColumns(body).find((column) => {
    const heading = foldHeading(headings!.cells[column] ?? "");
    if (column === name || column === city || HEADINGS.other.test(heading)) return false;
    if ([HEADINGS.city, HEADINGS.moodleCity].some((it) => it.test(heading))) return false;
    const cells = columnOf(body, column);
    if (column >= headings!.cells.length || !most(cells, (cell) => NAME_LIKE.test(cell))) {
      return false;
    }
    if (/^\p{L}+name$/u.test(heading) && !isNameHeading(heading)) return true;
    const isVaried = 2 * new Set(cells).size > cells.length &&
      most(cells, (cell) => !/^[A-Z]$/.test(cell));
    return areSingleWords && isVaried;
  });
  if (part === undefined) return;
  const [own, other] = [name, part].map((column) => columnLabel(headings, column));
  throw new InputError(
    `the heading of column ${other} is not understood, and it may hold part of the name; give ` +
      `--name-column ${other} --name-column ${own} to join them in that order, or only ` +
      `--name-column ${own}`,
  );
}
