// Reads the players of a class list. A list that could be misread is refused, with the line, the
// cause and the flag that settles it.

import { InputError, quote, withErrorPlace } from "../../../games/core/errors.ts";
import { foldName, fullName, type Player, playerKey } from "../../../replays/session/names.ts";
import { type ColumnFlags, columnLabel, findLayout, type Layout, listColumns } from "./columns.ts";
import { readFullName, validPlayer } from "./full-name.ts";
import { nameIn, OddRows, startsWithHeadings } from "./odd-rows.ts";
import { columnOf, filledColumns, most, readSheet, type Row } from "./sheet.ts";

export interface ListFlags extends ColumnFlags {
  /** The lines to pass over. */
  skip?: number[];
  /** The lines that are players, however they differ from the rest. */
  keep?: number[];
}

/** A player, and where they were listed. */
export interface Entry {
  player: Player;
  /** The file and the line. It is absent for a player who was named on the command line. */
  source?: { file: string; line: number };
  /** The row's cells, by their headings. */
  cells?: Map<string, string>;
}

/** The headings of the file of passwords that `players add` writes. */
export const PASSWORD_HEADINGS = ["Name", "City", "Password"];

const EMAIL_OR_DATE = /\S@\S+\.\S|^\d+([-./])\d+\1\d+$/;

/** Returns the players in a file's lines, and notes on what was passed over or assumed. */
export function readClassList(
  file: string,
  lines: string[],
  flags: ListFlags = {},
): { entries: Entry[]; notes: string[] } {
  const all = readSheet(file, lines);
  const rows = all.filter(({ line }) => !flags.skip?.includes(line));
  const layout = findLayout(file, rows, flags);
  const { headings, body } = layout;
  const notes: string[] = [];
  if (!headings) {
    if (flags.headings !== false && !flags.keep?.includes(body[0].line)) {
      withErrorPlace(`${file}:${body[0].line}`, () => refuseUnknownHeadings(layout, flags));
      notes.push(`${file} has no known headings, so line ${body[0].line} is read as a player.`);
    }
    if (!flags.nameColumn) refuseUnclearCells(file, layout, flags);
  }

  const odd = new OddRows(layout);
  const isOurOwn = String(headings?.cells) === String(PASSWORD_HEADINGS);
  const players = body.filter((row) => nameIn(layout, row) || odd.hasDetails(row));
  if (players.length === 0) throw new InputError(`${file}: it lists no players`);
  if (!isOurOwn) refuseOddRows(file, odd, players, flags);
  const used = new Set(players);
  for (const row of rows) {
    if (used.has(row) || row === headings) continue;
    notes.push(`Passed over ${file}:${row.line}, ${quote(row.cells.filter(Boolean).join(", "))}.`);
  }
  const labels = filledColumns(players).map((i) => [columnLabel(headings, i), i] as const);
  const entries = players.map((row) => ({
    player: withErrorPlace(`${file}:${row.line}`, () => playerIn(layout, row, flags)),
    source: { file, line: row.line },
    cells: new Map(labels.map(([label, i]) => [label, row.cells[i] ?? ""])),
  }));
  return { entries, notes };
}

function refuseUnknownHeadings(layout: Layout, flags: ListFlags): void {
  const [first] = layout.body;
  // A wide list nearly always has headings, unless the organiser has passed over them.
  const isPastHeadings = flags.nameColumn && flags.skip?.some((line) => line < first.line);
  const isWide = filledColumns([first]).length > 2 && !isPastHeadings;
  if (!isWide && !startsWithHeadings(layout)) return;
  const ifHeadings = flags.nameColumn || filledColumns([first]).length === 1
    ? `--skip ${[...flags.skip ?? [], first.line]}`
    : "--name-column with a heading, once for each part of the name, and --city-column or --city";
  throw new InputError(
    `this may be a title, or headings that are not understood: ${
      listColumns(first)
    }. If so, give ` +
      `${ifHeadings}; if it is a player, give --no-headings` +
      (isWide && !flags.nameColumn ? " and the columns' numbers" : ""),
  );
}

/** Throws unless the rows of a list without headings are clearly a name and then a city. */
function refuseUnclearCells(file: string, layout: Layout, flags: ListFlags): void {
  const { body, name: [name], city } = layout;
  const wide = body.find((row) => filledColumns([row]).some((i) => i !== name && i !== city));
  if (wide) {
    throw new InputError(
      `${file}:${wide.line}: it has more cells than a name and a city: ${
        listColumns(wide)
      }; give ` +
        "--name-column and --city-column, or put the headings Name and City on top",
    );
  }
  if (most(columnOf(body, name), (cell) => /^\d+\.?$/.test(cell))) {
    throw new InputError(
      `${file}:${body[0].line}: column ${name + 1} holds numbers rather than names; give ` +
        `--name-column with one of ${listColumns(body[0])}`,
    );
  }
  if (flags.cityColumn !== undefined) return;
  refusePrivateCity(file, layout);
  if (flags.city === undefined) return;
  // `--city` says that some rows have no city, so what follows a comma may be part of a name.
  const withComma = body.find(({ cells }) => !cells[city!] && cells[name]?.includes(","));
  if (withComma) {
    throw new InputError(
      `${file}:${withComma.line}: ${
        quote(withComma.cells[name])
      } could be a name, or a name and a ` +
        `city; give --name-column ${name + 1} if it is a name, or else leave out --city`,
    );
  }
  const cities = columnOf(body, city!).map(foldName);
  // A class is written as 7B, whereas a bare number may be a mark.
  const areCities = cities.includes(foldName(flags.city)) ||
    most(cities, (cell) => /\d/.test(cell) && /\p{L}/u.test(cell));
  const pair = body.find(({ cells }) => cells[city!]);
  if (!pair || areCities || !cities.every(Boolean)) return;
  throw new InputError(
    `${file}:${pair.line}: ${quote(pair.cells[city!])} could be a city or part of a name; give ` +
      `--city-column ${city! + 1} for a city, or --name-column ${name + 1} --name-column ` +
      `${city! + 1} for a name, or only --name-column ${name + 1} to leave it out, with --skip ` +
      `${body[0].line} if that line is headings`,
  );
}

/** Throws if an email address or a date of birth would become a city, which every board shows. */
function refusePrivateCity(file: string, { body, name: [name], city }: Layout): void {
  const row = body.find(({ cells }) => EMAIL_OR_DATE.test(cells[city!] ?? ""));
  if (!row) return;
  throw new InputError(
    `${file}:${row.line}: ${quote(row.cells[city!])} does not look like a city or a team; give ` +
      `--name-column ${name + 1} and --city to leave it out, or --city-column ${city! + 1}`,
  );
}

/** Throws for the first row that is unlike the rest, and names the lines of any others. */
function refuseOddRows(
  file: string,
  odd: OddRows,
  rows: Row[],
  { keep, skip = [] }: ListFlags,
): void {
  const found = rows.flatMap((row) => {
    const name = nameIn(odd.layout, row);
    const why = name && !keep?.includes(row.line) && odd.describe(row);
    return why ? [{ line: row.line, cause: `${quote(name)} ${why}` }] : [];
  });
  if (found.length === 0) return;
  const [{ line, cause }, ...others] = found;
  const lines = found.map(({ line }) => line);
  const also = others.length ? ` (see line ${lines.slice(1).join(", ")} too)` : "";
  throw new InputError(
    `${file}:${line}: ${cause}, so it may not be a player${also}; give ` +
      `--skip ${[...skip, ...lines]} to pass over, or --keep ${[...keep ?? [], ...lines]} to add`,
  );
}

function playerIn(layout: Layout, row: Row, flags: ListFlags): Player {
  const { headings } = layout;
  const name = nameIn(layout, row);
  const city = row.cells[layout.city ?? -1] || flags.city;
  const width = Math.max(
    headings?.cells.length ?? Infinity,
    ...layout.name.map((i) => i + 1),
    (layout.city ?? 0) + 1,
  );
  if (row.cells.slice(width).some(Boolean)) {
    throw new InputError(
      `it has more cells than there are headings: ${
        listColumns(row)
      }; quote a name with a comma, ` +
        `or give --name-column for each part of the name, or --skip ${row.line}`,
    );
  }
  if (!city && name && headings && layout.city === undefined) {
    throw new InputError(
      `${quote(name)} has no city or team; give --city, or --city-column with one of ${
        listColumns(headings)
      }`,
    );
  }
  try {
    return !city && !headings && !flags.nameColumn ? readFullName(name) : validPlayer(name, city);
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`${cause.message}; --skip ${row.line} passes over the line`, { cause });
  }
}

/**
 * Returns each player once, with a note for each who was repeated. Throws if two rows give one name
 * and city but differ in another cell, since they may be two people.
 */
export function withoutRepeats(entries: Entry[]): { players: Player[]; notes: string[] } {
  const groups = [...Map.groupBy(entries, ({ player }) => playerKey(player)).values()];
  const placeOf = ({ source }: Entry): string =>
    source ? `${source.file}:${source.line}` : "the command line";
  const notes = groups.filter(({ length }) => length > 1).map((group) => {
    const who = fullName(group[0].player);
    const [first, ...repeats] = group.filter(({ cells }) => cells);
    for (const repeat of repeats) {
      for (const [column, cell] of repeat.cells!) {
        const other = first.cells!.get(column);
        if (other === undefined || foldName(other) === foldName(cell)) continue;
        throw new InputError(
          `${placeOf(repeat)}: ${who} is at ${placeOf(first)} too, but column ${column} differs, ` +
            `so they may be two people; change a name, add --name-column for another part of the ` +
            `name, or give --skip ${repeat.source!.line} if they are one`,
        );
      }
    }
    return `${who} is listed more than once (${
      [...new Set(group.map(placeOf))].join(", ")
    }), and is one player.`;
  });
  return { players: groups.map(([{ player }]) => player), notes };
}
