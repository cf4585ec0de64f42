import type { ComponentChildren, JSX } from "preact";
import { endingText, type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { formatNumber } from "../../../replays/reports/numbers.ts";
import { type Rating, ratings } from "../../../replays/store/boards/ratings.ts";
import {
  type HighScore,
  highScores,
  type Standing,
  standings,
} from "../../../replays/store/boards/scores.ts";
import type { GameEntry } from "../registry.ts";
import { Checkbox, Filters, readFilter } from "./filters.tsx";
import { type Content, GameTabs, link, type PageContext, playLink } from "./layout.tsx";
import { Downloads, Name, ScoreLink, Tag, Timestamp } from "./lists.tsx";

/** The maximum number of rows in a page's table. The downloads have every row. */
const PAGE_ROWS = 100;

export function scoresPage(
  context: PageContext,
  { game, runsInBrowser }: GameEntry,
): Content {
  const title = `${titleOf(game)} leaderboard`;
  return {
    title,
    body: (
      <>
        <div class="bar">
          <h1>{title}</h1>
          <GameTabs context={context} under="scores" />
        </div>
        <div class="actions">
          {(context.visitor || runsInBrowser) && (
            <a class="button primary" href={playLink(context, game)}>Play {titleOf(game)}</a>
          )}
          <a class="button" href={link(context, `stats/${game.id}`)}>Statistics</a>
          <Filters context={context}>
            {!game.league && !hasSeats(game) && (
              <Checkbox context={context} name="every">
                Every game, not one for each player
              </Checkbox>
            )}
          </Filters>
        </div>
        {hasSeats(game)
          ? <Ratings context={context} game={game} />
          : <Scores context={context} game={game} />}
      </>
    ),
  };
}

function Scores({ context, game }: { context: PageContext; game: Game }): JSX.Element {
  const { db } = context;
  const route = `scores/${game.id}`;
  const query = { ...readFilter(context), limit: PAGE_ROWS };
  const best = !context.query.every || !!game.league;
  const rows = highScores(db, game.id, { ...query, best });
  const totals = game.league ? standings(db, game.id, game.league, query) : [];
  return (
    <>
      {rows.length === 0
        ? (
          <div class="empty">
            <p class="big">No scores yet.</p>
            <p>
              {game.league
                ? "The first registered player to finish a game takes first place."
                : "The first game to be finished takes first place."}
            </p>
          </div>
        )
        : (
          <>
            <h2>{best ? "Each player's best" : "The best games"}</h2>
            <Table
              game={game}
              rows={rows}
              columns={[
                [
                  "Score",
                  "figure score",
                  (row) => <ScoreLink context={context} session={row.session} score={row.score} />,
                ],
                ["Ending", "wide", ({ ending }) => endingText(game, ending)],
                ["Played", "wide", ({ date }) => <Timestamp ms={Date.parse(date)} />],
              ]}
            />
            <Downloads context={context} route={best ? `${route}.best` : route} />
          </>
        )}
      {totals.length > 0 && (
        <>
          <h2>Totals</h2>
          <Table
            game={game}
            rows={totals}
            columns={[
              ["Total", "figure score", ({ score }) => formatNumber(score)],
              ["Games", "figure wide", ({ battles }) => battles],
              ["Wins", "figure wide", ({ wins }) => wins],
              [
                "Best",
                "figure",
                (row) => <ScoreLink context={context} session={row.session} score={row.best} />,
              ],
            ]}
          />
          <Downloads context={context} route={route} />
        </>
      )}
    </>
  );
}

function Ratings({ context, game }: { context: PageContext; game: Game }): JSX.Element {
  const rows = ratings(context.db, game.id, readFilter(context)).slice(0, PAGE_ROWS);
  if (rows.length === 0) {
    return (
      <div class="empty">
        <p class="big">No ratings yet.</p>
        <p>A match between two registered players is rated.</p>
      </div>
    );
  }
  return (
    <>
      <Table
        game={game}
        rows={rows}
        columns={[
          ["Rating", "figure score", ({ rating }) => rating],
          ["W–D–L", "figure", ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`],
        ]}
      />
      <Downloads context={context} route={`scores/${game.id}`} />
    </>
  );
}

type Ranked = HighScore | Standing | Rating;

/** The cell with a row's player, and tags for imported games and other versions of the rules. */
function PlayerCell({ game, row }: { game: Game; row: Ranked }): JSX.Element {
  const earlier = [row.rules].flat().filter((rules) => rules !== game.rules);
  return (
    <td>
      <Name name={row.name} city={row.city} />
      {!!row.imported && <Tag>{row.imported === true ? "" : `${row.imported} `}imported</Tag>}
      {earlier.length > 0 && <Tag>rules {[row.rules].flat().join(", ")}</Tag>}
    </td>
  );
}

/** A column's heading, the CSS classes of its cells, and a function that renders a row's cell. */
type Column<Row> = [string, string, (row: Row) => ComponentChildren];

/** A table with columns for the rank and the player, followed by `columns`. */
function Table<Row extends Ranked>(
  { game, rows, columns }: { game: Game; rows: Row[]; columns: Column<Row>[] },
): JSX.Element {
  return (
    <table class="board">
      <thead>
        <tr>
          <th class="figure">Rank</th>
          <th>Player</th>
          {columns.map(([heading, kind]) => <th key={heading} class={kind}>{heading}</th>)}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.rank}>
            <td class="figure rank">{row.rank}</td>
            <PlayerCell game={game} row={row} />
            {columns.map(([heading, kind, cell]) => <td key={heading} class={kind}>{cell(row)}
            </td>)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
