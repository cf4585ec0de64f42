import type { JSX } from "preact";
import { endingText, type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { PROVISIONAL_RULE } from "../../../replays/reports/board.ts";
import { formatNumber } from "../../../replays/reports/numbers.ts";
import { type Rating, ratings } from "../../../replays/store/boards/ratings.ts";
import {
  type HighScore,
  highScores,
  type Standing,
  standings,
} from "../../../replays/store/boards/scores.ts";
import { isFiltered } from "../../../replays/store/sessions/filter.ts";
import type { GameEntry } from "../registry.ts";
import { BoardTable, rowsWanted, sliceWanted } from "./board.tsx";
import { Checkbox, Filters, NoMatch, readFilter } from "./filters.tsx";
import { type Content, GameTabs, link, type PageContext, playLink } from "./layout.tsx";
import { ScoreLink, Tag, Timestamp } from "./lists.tsx";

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
  const filter = readFilter(context);
  const best = !context.query.every || !!game.league;
  const wanted = rowsWanted(context);
  const rows = highScores(db, game.id, { ...filter, ...wanted, best });
  const isEmpty = rows.length === 0 && wanted.offset === 0;
  if (isEmpty && isFiltered(filter)) return <NoMatch context={context} what="ranked games" />;
  const totals = game.league ? standings(db, game.id, game.league, filter) : [];
  return (
    <>
      {isEmpty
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
            <BoardTable
              context={context}
              rows={rows}
              tags={(row) => <Caveats game={game} row={row} />}
              columns={[
                [
                  "Score",
                  "figure score",
                  (row) => <ScoreLink context={context} session={row.session} score={row.score} />,
                ],
                ["Ending", "wide", ({ ending }) => endingText(game, ending)],
                ["Played", "wide", ({ date }) => <Timestamp ms={Date.parse(date)} />],
              ]}
              downloads={best ? `${route}.best` : route}
            />
          </>
        )}
      {totals.length > 0 && (
        <>
          <h2 id="totals">Totals</h2>
          <BoardTable
            context={context}
            rows={sliceWanted(context, totals, "totals-page")}
            field="totals-page"
            anchor="totals"
            tags={(row) => <Caveats game={game} row={row} />}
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
            downloads={route}
          />
        </>
      )}
    </>
  );
}

function Ratings({ context, game }: { context: PageContext; game: Game }): JSX.Element {
  const filter = readFilter(context);
  const all = ratings(context.db, game.id, filter);
  if (all.length === 0) {
    return isFiltered(filter)
      ? <NoMatch context={context} what="rated games" />
      : (
        <div class="empty">
          <p class="big">No ratings yet.</p>
          <p>A match between two registered players is rated.</p>
        </div>
      );
  }
  const rows = sliceWanted(context, all);
  return (
    <>
      <BoardTable
        context={context}
        rows={rows}
        tags={(row) => (
          <>
            {row.provisional && <Tag>provisional</Tag>}
            <Caveats game={game} row={row} />
          </>
        )}
        columns={[
          ["Rating", "figure score", ({ rating }) => rating],
          ["Deviation", "figure wide", ({ deviation }) => `± ${deviation}`],
          ["W–D–L", "figure", ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`],
        ]}
        downloads={`scores/${game.id}`}
      />
      {rows.some(({ provisional }) => provisional) && <p class="hint">{PROVISIONAL_RULE}</p>}
    </>
  );
}

/** The tags for a row's imported games, and for other versions of the rules. */
function Caveats({ game, row }: { game: Game; row: HighScore | Standing | Rating }): JSX.Element {
  const earlier = [row.rules].flat().filter((rules) => rules !== game.rules);
  return (
    <>
      {!!row.imported && <Tag>{row.imported === true ? "" : `${row.imported} `}imported</Tag>}
      {earlier.length > 0 && <Tag>rules {[row.rules].flat().join(", ")}</Tag>}
    </>
  );
}
