import type { JSX } from "preact";
import { endingText, type Game, titleOf } from "../../../games/core/game.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { describeCounted, describeMissing } from "../../../replays/reports/stats.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { type Distribution, type Stats, statsOf } from "../../../replays/store/boards/stats.ts";
import { listChallenges } from "../../../replays/store/club/challenges.ts";
import { isFiltered } from "../../../replays/store/sessions/filter.ts";
import { Checkbox, Filters, NoMatch, readFilter } from "./filters.tsx";
import { type Content, GameTabs, link, type PageContext } from "./layout.tsx";

export function statsPage(context: PageContext, game: Game): Content {
  const { db, query } = context;
  const title = `${titleOf(game)} statistics`;
  const filter = {
    ...readFilter(context),
    player: query.player || undefined,
    challenges: query.challenge ? [{ slug: query.challenge }] : undefined,
  };
  const all = !!query.all;
  const stats = statsOf(db, game, { ...filter, by: query.by || undefined, all, hideSecret: true });
  const { finished, unfinished, secret, rules, endings, scores, seats, fields, by, ends } = stats;
  const challenges = listChallenges(db).filter((challenge) => challenge.game === game.id);
  return {
    title,
    body: (
      <>
        <div class="bar">
          <h1>{title}</h1>
          <GameTabs context={context} under="stats" />
        </div>
        <div class="actions">
          <a class="button" href={link(context, `scores/${game.id}`)}>Leaderboard</a>
          <Filters context={context}>
            <label class="field">
              Player<input name="player" value={query.player} />
            </label>
            <label class="field">
              Challenge
              <select name="challenge">
                <option value="">Any, or none</option>
                {challenges.map(({ slug, name }) => (
                  <option key={slug} value={slug} selected={slug === query.challenge}>
                    {escapeControls(name)}
                  </option>
                ))}
              </select>
            </label>
            {fields.length > 0 && (
              <label class="field">
                Where they end, by
                <select name="by">
                  {fields.map((field) => (
                    <option key={field} selected={field === by}>{field}</option>
                  ))}
                </select>
              </label>
            )}
            <Checkbox context={context} name="all">Count bots and branches too</Checkbox>
          </Filters>
        </div>
        <p class="facts">
          <span>{formatCount(finished, "finished game")}</span>
          <span>{formatNumber(unfinished)} unfinished</span>
          {rules.length > 1 && <span>under the rules versions {rules.join(", ")}</span>}
        </p>
        <p class="hint">{describeCounted(stats, all).join(" ")}</p>
        {scores
          ? (
            <div class="panels">
              <Chart
                title="How games end"
                bars={endings.map(({ ending, count }) => ({
                  label: endingText(game, ending),
                  count,
                }))}
              />
              {seats?.length
                ? <SeatChart seats={seats} finished={finished} />
                : <SpreadChart title="How scores spread" spread={scores} />}
              {ends && (
                <SpreadChart
                  title={`Where games end: ${by}`}
                  spread={ends}
                  caveat={describeMissing(stats, ends)}
                />
              )}
            </div>
          )
          : isFiltered(filter) && !secret
          ? <NoMatch context={context} what="finished games" />
          : (
            <div class="empty">
              <p class="big">No finished games to count.</p>
            </div>
          )}
      </>
    ),
  };
}

function SeatChart({ seats, finished }: Required<Pick<Stats, "seats" | "finished">>): JSX.Element {
  const wins = seats.map(({ wins }, seat) => ({ label: `Seat ${seat}`, count: wins }));
  const draws = wins.reduce((rest, { count }) => rest - count, finished);
  return <Chart title="Which seat wins" bars={[...wins, { label: "A draw", count: draws }]} />;
}

function SpreadChart(
  { title, spread, caveat }: { title: string; spread: Distribution; caveat?: string },
): JSX.Element {
  const { min, median, mean, max, bins } = spread;
  const number = (value: number): string => formatNumber(value, Number.isInteger(value) ? 0 : 1);
  const summary = Object.entries({ Least: min, median, mean, most: max })
    .map(([word, value]) => `${word} ${number(value)}`).join(", ");
  return (
    <Chart
      title={title}
      note={caveat ? `${summary}. ${escapeControls(caveat)}` : summary}
      bars={bins.map(({ from, to, count }) => ({ label: `${from} to under ${to}`, count }))}
    />
  );
}

/** A bar chart, built as a table so that a screen reader can read it. */
function Chart(
  { title, note, bars }: { title: string; note?: string; bars: { label: string; count: number }[] },
): JSX.Element {
  const most = Math.max(1, ...bars.map(({ count }) => count));
  return (
    <section class="panel">
      <h2>{escapeControls(title)}</h2>
      <table class="chart">
        <tbody>
          {bars.map(({ label, count }) => (
            <tr key={label}>
              <th scope="row">{escapeControls(label)}</th>
              <td>
                <svg aria-hidden="true">
                  <rect width={`${100 * count / most}%`} height="100%" rx="2" />
                </svg>
              </td>
              <td>{formatNumber(count)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {note && <p class="hint">{note}</p>}
    </section>
  );
}
