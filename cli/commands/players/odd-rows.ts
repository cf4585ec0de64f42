// Notices the rows of a class list that may not be players, such as a title, headings in another
// language, a gradebook's "Points Possible" or a total. Each is found by how it differs from the
// rest.

import { quote } from "../../../games/core/errors.ts";
import { foldName } from "../../../replays/session/names.ts";
import { columnLabel, isHeading, isNameHeading, type Layout } from "./columns.ts";
import { columnOf, filledColumns, most, type Row } from "./sheet.ts";

const NUMBER = /^-?\d+([.,]\d+)? ?%?$/;
/** Matches the labels that gradebooks put among the names. */
const LABEL =
  /^((grand|class|overall|group) )?(totals?|sum|count|average|mean|median)\b:?$|^points( possible)?$|^student, test$|^test student$/;
/** Matches what a spreadsheet writes for a formula that failed, such as #N/A or #REF!. */
const FORMULA_ERROR = /^#(N\/[AV]|[\p{Lu}/0]+[!?])$/u;
/** Totals are looked for in this many rows at the end. */
const TOTAL_ROWS = 3;

export function nameIn({ name }: Layout, { cells }: Row): string {
  return name.map((column) => cells[column]).filter(Boolean).join(" ");
}

/** Whether the first row of a list in which no headings were found seems not to be a player. */
export function startsWithHeadings(layout: Layout): boolean {
  const [first, ...rest] = layout.body;
  if (first.cells.some(isHeading)) return true;
  const hasCity = ({ cells }: Row): boolean => Boolean(cells[layout.city ?? -1]);
  if (rest.length >= 2 && !hasCity(first) && rest.every(hasCity)) return true;
  const hasSpace = (row: Row): boolean => nameIn(layout, row).includes(" ");
  const names = rest.filter((row) => nameIn(layout, row));
  if (names.length >= 2 && !hasSpace(first) && names.every(hasSpace)) return true;
  return filledColumns([first]).some((column) => {
    const cell = first.cells[column];
    const below = columnOf(rest, column).filter(Boolean);
    const isCode = (text: string): boolean => /[\d@]/.test(text);
    const fewest = layout.name.includes(column) ? 2 : 1;
    if (below.length >= fewest && !isCode(cell) && below.every(isCode)) return true;
    // Classes and teams repeat, and a heading does not.
    const groups = Map.groupBy(below, foldName);
    return below.length >= 3 && !groups.has(foldName(cell)) &&
      [...groups.values()].every(({ length }) => length > 1);
  });
}

/** Compares each row of a list with the others. */
export class OddRows {
  /** The columns besides the name that describe a person, such as an id, an email or a class. */
  readonly #details: number[];
  /** The name of each row that has one. */
  readonly #names: string[];
  readonly #hasPlainNames: boolean;
  readonly #hasWordCities: boolean;
  /** The column headed Role, and the role that most rows have. */
  readonly #role: { column: number; usual: string } | undefined;

  constructor(readonly layout: Layout) {
    const { body, name, city, headings } = layout;
    const named = body.filter((row) => nameIn(layout, row));
    this.#names = named.map((row) => foldName(nameIn(layout, row)));
    this.#details = filledColumns(named).filter((column) => {
      const cells = columnOf(named, column).filter(Boolean);
      return !name.includes(column) && 2 * cells.length >= named.length - 1 &&
        (column === city || !holdsMarks(cells));
    });
    this.#hasPlainNames =
      2 * this.#names.filter((name) => !/[\d:@]/.test(name)).length >= named.length;
    const cities = columnOf(named, city ?? -1).filter(Boolean);
    this.#hasWordCities = cities.length > 1 &&
      2 * cities.filter((cell) => !NUMBER.test(cell)).length >= cities.length;
    const column = headings?.cells.findIndex((cell) => /^roles?$/i.test(cell)) ?? -1;
    const roles = columnOf(named, column);
    const [usual] = [...Map.groupBy(roles, foldName)].sort((a, b) => b[1].length - a[1].length);
    this.#role = column < 0 || !usual ? undefined : { column, usual: usual[0] };
  }

  /** Whether a row has something that describes a person, besides a name. */
  hasDetails({ cells }: Row): boolean {
    return this.#details.some((column) => cells[column]);
  }

  /** Returns how a row that has a name differs from the rest, or undefined if it is like them. */
  describe(row: Row): string | undefined {
    const { layout } = this;
    const name = foldName(nameIn(layout, row));
    const city = row.cells[layout.city ?? -1] ?? "";
    const parts = layout.name.map((column) => row.cells[column] ?? "");
    if (LABEL.test(name) || parts.every(isNameHeading)) return "is a label rather than a name";
    if (parts.some((part) => FORMULA_ERROR.test(part))) return "is a spreadsheet's error";
    const role = this.#role;
    if (role && foldName(row.cells[role.column] ?? "") !== role.usual) {
      return `has the role ${quote(row.cells[role.column] ?? "")}, unlike most`;
    }
    if (this.#hasWordCities && NUMBER.test(city)) {
      return "has a number where the others have a city";
    }
    if (this.#details.some((column) => row.cells[column] && !NUMBER.test(row.cells[column]))) {
      return;
    }
    const missing = this.#details.filter((column) => column !== layout.city && !row.cells[column]);
    if (missing.length && !this.hasDetails(row)) {
      return `has nothing in column ${columnLabel(layout.headings, missing[0])}, unlike the others`;
    }
    if (this.#isTotal(row)) return "has the total or the average of the rows above it";
    // A number may tell two players of one name apart.
    const isNumbered = /\D \d$/.test(name) && this.#names.includes(name.slice(0, -2));
    if (this.#hasPlainNames && /[\d:@]/.test(name) && !isNumbered && !this.hasDetails(row)) {
      return "is not written like the other names";
    }
    if (!this.hasDetails(row) && this.#standsApart(row)) return "stands apart from the list";
  }

  #isTotal(row: Row): boolean {
    const { body } = this.layout;
    if (!body.slice(-TOTAL_ROWS).includes(row)) return false;
    const above = body.slice(0, body.indexOf(row));
    const valueOf = (cell: string): number => parseFloat(cell.replace(",", "."));
    return filledColumns([row]).some((column) => {
      if (this.#details.includes(column) || !NUMBER.test(row.cells[column])) return false;
      const value = valueOf(row.cells[column]);
      const values = columnOf(above, column).filter((cell) => NUMBER.test(cell)).map(valueOf);
      const sum = values.reduce((sum, value) => sum + value, 0);
      if (values.length < 2) return false;
      if (Math.abs(value - sum) < 0.01) return value > Math.max(...values);
      // A player's mark often equals the average, but is seldom the only one with a fraction.
      return !Number.isInteger(value) && values.every(Number.isInteger) &&
        Math.abs(value - sum / values.length) < 0.06;
    });
  }

  /** Whether a row is the first or the last, and the list's only blank lines are next to it. */
  #standsApart(row: Row): boolean {
    const { body } = this.layout;
    if (body.length < 4 || (row !== body[0] && row !== body.at(-1))) return false;
    const rest = body.filter((other) => other !== row);
    const [from, to] = [rest[0].line, rest.at(-1)!.line];
    return to - from === rest.length - 1 && (row.line < from - 1 || row.line > to + 1);
  }
}

/** Whether a column holds marks, as opposed to text, ids or the numbers of the rows. */
function holdsMarks(cells: string[]): boolean {
  const areIds = new Set(cells).size === cells.length &&
    (cells.every((cell) => /^\d{3,}$/.test(cell)) || cells.every((cell, i) => +cell === i + 1));
  return !areIds && !most(cells, (cell) => !NUMBER.test(cell));
}
