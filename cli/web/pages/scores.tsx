import type { JSX } from "preact";
import { endingWords, type Game, hasSeats, titleOf } from "../../../games/game.ts";
import { type Rating, ratings } from "../../../replays/store/ratings.ts";
import {
  type HighScore,
  highScores,
  type Standing,
  standings,
} from "../../../replays/store/scores.ts";
import { figure } from "../../output.ts";
import type { Shelved } from "../shelf.ts";
import { filterIn, Filters, Tick } from "./filters.tsx";
import { type Content, GameTabs, link, type Place, playLink } from "./layout.tsx";
import { Downloads, Name, Replayed, Tag, When } from "./lists.tsx";

/** The rows of a page. Its downloads have them all. */
const PAGE_ROWS = 100;

export function scoresPage(place: Place, { game, inPage }: Shelved): Content {
  const title = `${titleOf(game)} leaderboard`;
  return {
    title,
    body: (
      <>
        <div class="bar">
          <h1>{title}</h1>
          <GameTabs place={place} under="scores" />
        </div>
        <div class="actions">
          {(place.visitor || inPage) && (
            <a class="button primary" href={playLink(place, game)}>Play {titleOf(game)}</a>
          )}
          <a class="button" href={link(place, `stats/${game.id}`)}>Statistics</a>
          <Filters place={place}>
            {!game.league && !hasSeats(game) && (
              <Tick place={place} name="every">Every game, not one for each player</Tick>
            )}
          </Filters>
        </div>
        {hasSeats(game) ? <Ratings {...{ place, game }} /> : <Scores {...{ place, game }} />}
      </>
    ),
  };
}

function Scores({ place, game }: { place: Place; game: Game }): JSX.Element {
  const { db } = place, route = `scores/${game.id}`;
  const query = { ...filterIn(place), limit: PAGE_ROWS };
  const best = !place.query.every || !!game.league;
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
            <Bests {...{ place, game, rows }} />
            <Downloads place={place} route={best ? `${route}.best` : route} />
          </>
        )}
      {totals.length > 0 && (
        <>
          <h2>Totals</h2>
          <Totals place={place} game={game} rows={totals} />
          <Downloads {...{ place, route }} />
        </>
      )}
    </>
  );
}

function Ratings({ place, game }: { place: Place; game: Game }): JSX.Element {
  const rows = ratings(place.db, game.id, filterIn(place)).slice(0, PAGE_ROWS);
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
      <table class="board">
        <thead>
          <tr>
            <th class="figure">Rank</th>
            <th>Player</th>
            <th class="figure">Rating</th>
            <th class="figure">
              <abbr title="Won, drawn, lost">W–D–L</abbr>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.rank}>
              <td class="figure rank">{row.rank}</td>
              <Player {...{ game, row }} />
              <td class="figure score">{row.rating}</td>
              <td class="figure">{row.wins}–{row.draws}–{row.losses}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Downloads place={place} route={`scores/${game.id}`} />
    </>
  );
}

interface Props<Row> {
  place: Place;
  game: Game;
  rows: Row[];
}

/** Who a row is of, and what sets it apart from the others. */
function Player({ game, row }: { game: Game; row: HighScore | Standing | Rating }): JSX.Element {
  const earlier = [row.rules].flat().filter((rules) => rules !== game.rules);
  return (
    <td>
      <Name name={row.name} city={row.city} />
      {!!row.imported && <Tag>{row.imported === true ? "" : `${row.imported} `}imported</Tag>}
      {earlier.length > 0 && <Tag>rules {[row.rules].flat().join(", ")}</Tag>}
    </td>
  );
}

function Bests({ place, game, rows }: Props<HighScore>): JSX.Element {
  return (
    <table class="board">
      <thead>
        <tr>
          <th class="figure">Rank</th>
          <th>Player</th>
          <th class="figure">Score</th>
          <th class="wide">Ending</th>
          <th class="wide">Played</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.rank}>
            <td class="figure rank">{row.rank}</td>
            <Player {...{ game, row }} />
            <td class="figure score">
              <Replayed place={place} session={row.session} score={row.score} />
            </td>
            <td class="wide">{endingWords(game, row.ending)}</td>
            <td class="wide">
              <When ms={Date.parse(row.date)} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Totals({ place, game, rows }: Props<Standing>): JSX.Element {
  return (
    <table class="board">
      <thead>
        <tr>
          <th class="figure">Rank</th>
          <th>Player</th>
          <th class="figure">Total</th>
          <th class="figure wide">Games</th>
          <th class="figure wide">Wins</th>
          <th class="figure">Best</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.rank}>
            <td class="figure rank">{row.rank}</td>
            <Player {...{ game, row }} />
            <td class="figure score">{figure(row.score)}</td>
            <td class="figure wide">{row.battles}</td>
            <td class="figure wide">{row.wins}</td>
            <td class="figure">
              <Replayed place={place} session={row.session} score={row.best} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
