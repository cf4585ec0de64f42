// The table of any board, a page at a time, with its downloads.

import type { ComponentChildren, JSX } from "preact";
import { GUEST } from "../visitor.ts";
import type { PageContext } from "./layout.tsx";
import { Downloads, Name, Tag } from "./lists.tsx";
import { type PageField, pageLink, pageNumber, Pager } from "./pager.tsx";

/** The maximum number of rows in a page's table. The downloads have every row. */
const PAGE_ROWS = 100;
/** The ranks up to this one are highlighted. */
const MEDALS = 3;

/** Returns the rows of a board to fetch for this page. One extra shows whether more follow. */
export function rowsWanted(
  context: PageContext,
  field?: PageField,
): { offset: number; limit: number } {
  return { offset: (pageNumber(context, field) - 1) * PAGE_ROWS, limit: PAGE_ROWS + 1 };
}

/** Picks the rows that {@link rowsWanted} describes from a whole board. */
export function sliceWanted<Row>(context: PageContext, rows: Row[], field?: PageField): Row[] {
  const { offset, limit } = rowsWanted(context, field);
  return rows.slice(offset, offset + limit);
}

/** A column's heading, the CSS classes of its cells, and a function that renders a row's cell. */
export type Column<Row> = [string, string, (row: Row) => ComponentChildren];

interface Props<Row> {
  context: PageContext;
  /** The rows that {@link rowsWanted} describes. */
  rows: Row[];
  /** The columns after those of the rank and the player. */
  columns: Column<Row>[];
  /** Renders what follows a player's name. */
  tags?: (row: Row) => ComponentChildren;
  /** The route of the downloads, without an extension. */
  downloads: string;
  /** Whether the table may be wider than the page, and scroll sideways. */
  scrolls?: boolean;
  field?: PageField;
  anchor?: string;
}

/**
 * Returns whether a row is under the visitor's name. Content that visitors share is rendered for a
 * guest with no name, so it marks no row.
 */
function isOwn({ visitor }: PageContext, row: { name: string; city: string | null }): boolean {
  if (!visitor) return false;
  if (visitor.player) return row.name === visitor.player.name && row.city === visitor.player.city;
  return !row.city && row.name === visitor.name && row.name !== GUEST;
}

export function RankCell({ rank }: { rank: number }): JSX.Element {
  return <td class={rank <= MEDALS ? "figure rank medal" : "figure rank"}>{rank}</td>;
}

export function BoardTable<Row extends { rank: number; name: string; city: string | null }>(
  { rows, columns, tags, downloads, scrolls, ...paging }: Props<Row>,
): JSX.Element {
  const { context } = paging;
  if (rows.length === 0) {
    return (
      <div class="empty">
        <p class="big">This board has no page {pageNumber(context, paging.field)}.</p>
        <p>
          <a href={pageLink(paging, 1)}>Go to its first page</a>
        </p>
      </div>
    );
  }
  const hasNext = rows.length > PAGE_ROWS;
  const table = (
    <table class="board">
      <thead>
        <tr>
          <th class="figure rank">Rank</th>
          <th class="who-played">Player</th>
          {columns.map(([heading, kind], i) => <th key={i} class={kind}>{heading}</th>)}
        </tr>
      </thead>
      <tbody>
        {rows.slice(0, PAGE_ROWS).map((row) => (
          <tr key={row.rank} aria-current={isOwn(context, row) ? "true" : undefined}>
            <RankCell rank={row.rank} />
            <td class="who-played">
              <Name context={context} name={row.name} city={row.city} />
              {isOwn(context, row) && <Tag>you</Tag>}
              {tags?.(row)}
            </td>
            {columns.map(([, kind, cell], i) => <td key={i} class={kind}>{cell(row)}</td>)}
          </tr>
        ))}
      </tbody>
    </table>
  );
  return (
    <>
      {scrolls
        ? <div class="scrolls" tabIndex={0} role="region" aria-label="The table">{table}</div>
        : table}
      <Pager {...paging} hasNext={hasNext} />
      {hasNext && !context.visitor && (
        <p class="hint">These are the top {PAGE_ROWS}. The downloads have every row.</p>
      )}
      <Downloads context={context} route={downloads} />
    </>
  );
}
