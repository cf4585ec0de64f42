// A ranking of bots and their cross table, in 80 columns however many and long their names are.

import { ink, wrap } from "../../games/core/frame.ts";
import type { Cell } from "../../replays/reports/csv.ts";
import { formatNumber } from "../../replays/reports/numbers.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { table, truncate } from "./table.ts";

export const REPORT_COLUMNS = 80;
/** The most columns that a name takes in a cross table, whose rows are numbered too. */
const CROSS_NAME_WIDTH = 18;

/** One bot's mean points against another, from 0 to 1. */
export interface PairResult {
  mean: number;
  interval: readonly [number, number] | null;
}

/**
 * Formats a table whose first two columns are a rank and a name. A name that does not fit beside
 * the figures is printed whole, and its figures go on the next line.
 */
export function rankingLines(headings: string[], rows: Cell[][]): string[] {
  const nameOf = (row: Cell[]): string => escapeControls(String(row[1]));
  const unnamed = table(headings, rows.map((row) => row.with(1, "")));
  const room = REPORT_COLUMNS - Math.max(...unnamed.map(widthOf)) + headings[1].length;
  const fits = (row: Cell[]): boolean => widthOf(nameOf(row)) <= room;
  const [heading, ...lines] = table(
    headings,
    rows.map((row) => fits(row) ? row : ["", "", ...row.slice(2)]),
  );
  const rankWidth = headings[0].replace(/^>/, "").length;
  return [
    heading,
    ...rows.flatMap((row, i) => {
      const above = fits(row) ? [] : wrap(nameOf(row), REPORT_COLUMNS - rankWidth - 2);
      const rank = (y: number): string => String(y === 0 ? row[0] : "").padStart(rankWidth);
      return [...above.map((part, y) => `${rank(y)}  ${part}`), lines[i]];
    }),
  ];
}

/**
 * Formats the cross table of `names`, which are in the order of the ranking, with its title.
 * `against(a, b)` is how row a has done against row b, if they have met. A few bots get intervals.
 * More get whole percentages, in as many blocks of columns as it takes.
 */
export function crossTableLines(
  names: readonly string[],
  against: (a: number, b: number) => PairResult | null | undefined,
): string[] {
  const rowsOf = (labels: readonly string[], format: (pair: PairResult) => string): Cell[][] =>
    labels.map((label, a) => [
      a + 1,
      label,
      ...names.map((_, b) => {
        const pair = a === b ? undefined : against(a, b);
        return pair ? format(pair) : null;
      }),
    ]);
  const short = names.map((name) => shorten(escapeControls(name), CROSS_NAME_WIDTH));
  const headings = [">", "Bot", ...names.map((_, b) => `Against ${b + 1}`)];
  const detailed = [
    table(headings, rowsOf(names, (pair) => withInterval(pair, 1))),
    table(headings, rowsOf(short, (pair) => withInterval(pair, 0))),
  ].find((lines) => lines.every((line) => widthOf(line) <= REPORT_COLUMNS));
  if (detailed) {
    const title = "Each bot's points against each other, in percent, with the 95% interval";
    return [ink("bold", title), ...detailed];
  }
  const cells = rowsOf(short, withMark).map((row) => row.slice(2));
  const [heading, ...labels] = table([">", "Bot"], short.map((name, a) => [a + 1, name]));
  const labelWidth = Math.max(...[heading, ...labels].map(widthOf));
  const line = (label: string, texts: string[]): string =>
    (label + " ".repeat(labelWidth - widthOf(label)) + texts.map((text) => text.padStart(5))
      .join("")).trimEnd();
  const blocks = Math.ceil(names.length / Math.floor((REPORT_COLUMNS - labelWidth) / 5));
  const size = Math.ceil(names.length / blocks);
  const columnsOf = Map.groupBy(names.keys(), (b) => Math.floor(b / size));
  return [
    ink("bold", "Each row's points against each column, in percent"),
    "A * marks a 95% interval that leaves out 50. Of many pairs, some do by chance.",
    ...[...columnsOf.values()].flatMap((columns) => [
      "",
      line(heading, columns.map((b) => `${b + 1} `)),
      ...labels.map((label, a) => line(label, columns.map((b) => String(cells[a][b] ?? "- ")))),
    ]),
  ];
}

function withInterval({ mean, interval }: PairResult, decimals: number): string {
  const percent = (share: number): string => formatNumber(100 * share, decimals);
  const range = interval ? ` (${interval.map(percent).join(" to ")})` : "";
  return percent(mean).padStart(percent(1).length) + range;
}

function withMark({ mean, interval }: PairResult): string {
  const differs = interval && (interval[0] > 0.5 || interval[1] < 0.5);
  return `${Math.round(100 * mean)}${differs ? "*" : " "}`;
}

/** Cuts out the middle of a name, since commands and paths often differ only near their ends. */
function shorten(name: string, width: number): string {
  if (widthOf(name) <= width) return name;
  const start = truncate(name, Math.floor(width / 3));
  const end = [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment).slice(-width);
  while (widthOf(start + end.join("")) > width) end.shift();
  return start + end.join("");
}
