import type { JSX } from "preact";
import { endingWords, type Game, titleOf } from "../../../games/game.ts";
import type { HighScore, Standing } from "../../../replays/store/scores.ts";
import { boardRows } from "../../board.ts";
import { figure } from "../../output.ts";
import type { Shelved } from "../shelf.ts";
import { type Content, fileLink, GameTabs, link, type Place } from "./layout.tsx";
import { Name, When } from "./lists.tsx";

/** The rows of a page. Its downloads have them all. */
export const PAGE_ROWS = 100;

export function scoresPage(place: Place, { game, inPage }: Shelved): Content {
  const rows = boardRows(place.db, game, { limit: PAGE_ROWS });
  const title = `${titleOf(game)} leaderboard`;
  const play = (place.visitor || inPage) && (
    <a class="button primary" href={link(place, `play/${game.id}`)}>Play {titleOf(game)}</a>
  );
  const download = (format: string): JSX.Element => (
    <a class="button" href={fileLink(place, `scores/${game.id}.${format}`)} download>
      Download {format.toUpperCase()}
    </a>
  );
  return {
    title,
    body: (
      <>
        <div class="bar">
          <h1>{title}</h1>
          <GameTabs place={place} under="scores" />
        </div>
        {rows.length === 0
          ? (
            <div class="empty">
              <p class="big">No scores yet.</p>
              <p>
                {game.league
                  ? "Registered players are ranked here, by their total."
                  : "The first game to be finished takes first place."}
              </p>
              {play}
            </div>
          )
          : (
            <>
              <Board {...{ place, game, rows }} />
              <div class="actions">{play}{download("csv")}{download("json")}</div>
            </>
          )}
      </>
    ),
  };
}

function Board(
  { place, game, rows }: { place: Place; game: Game; rows: (HighScore | Standing)[] },
): JSX.Element {
  const replay = (session: string | null, score: number | null): JSX.Element | string =>
    session === null
      ? "–"
      : <a href={link(place, `sessions/${session}`)} title="Watch this game">{score}</a>;
  return (
    <table class="board">
      <thead>
        <tr>
          <th class="figure">Rank</th>
          <th>Player</th>
          <th class="figure">Score</th>
          {game.league
            ? (
              <>
                <th class="figure wide">Games</th>
                <th class="figure wide">Wins</th>
                <th class="figure">Best</th>
              </>
            )
            : (
              <>
                <th class="wide">Ending</th>
                <th class="wide">Played</th>
              </>
            )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.rank}>
            <td class="figure rank">{row.rank}</td>
            <td>
              <Name name={row.name} city={row.city} />
            </td>
            {"battles" in row
              ? (
                <>
                  <td class="figure score">{figure(row.score)}</td>
                  <td class="figure wide">{row.battles}</td>
                  <td class="figure wide">{row.wins}</td>
                  <td class="figure">{replay(row.session, row.best)}</td>
                </>
              )
              : (
                <>
                  <td class="figure score">{replay(row.session, row.score)}</td>
                  <td class="wide">{endingWords(game, row.ending)}</td>
                  <td class="wide">
                    <When ms={Date.parse(row.date)} />
                  </td>
                </>
              )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
