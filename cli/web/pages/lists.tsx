// Small components that several pages use.

import type { ComponentChildren, JSX } from "preact";
import { endingText, type Game, titleOf } from "../../../games/core/game.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { localTime, zoneAt } from "../../../replays/reports/times.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Summary } from "../../../replays/session/log.ts";
import { verdictOf } from "../../../replays/session/seats.ts";
import { challengeOf } from "../../../replays/store/club/challenges.ts";
import { challengeTitle } from "../challenge-title.ts";
import { GUEST } from "../visitor.ts";
import { fileLink, link, type PageContext } from "./layout.tsx";

/**
 * Shows a player's name, in `<bdi>` so that a right-to-left name cannot reorder its line. A name
 * without a city is tagged as a guest's, unless `noGuestTag` is set.
 */
export function Name(
  { name, city, noGuestTag }: {
    /** If given, the name is a link to the player's sessions. */
    context?: PageContext;
    name: string;
    city?: string | null;
    noGuestTag?: boolean;
  },
): JSX.Element {
  return (
    <>
      <bdi class="name">{escapeControls(name)}</bdi>
      {city
        ? (
          <span class="city">
            {" of "}
            <bdi>{escapeControls(city)}</bdi>
          </span>
        )
        : !noGuestTag && name !== GUEST && <Tag>guest</Tag>}
    </>
  );
}

export function Tag({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <>
      {" "}
      <span class="tag">{children}</span>
    </>
  );
}

/** Shows a score, as a link to its replay if `session` is given. */
export function ScoreLink(
  { context, session, score }: {
    context: PageContext;
    session?: string | null;
    score: number | null;
  },
): JSX.Element {
  if (score === null) return <>–</>;
  return session
    ? <a href={link(context, `sessions/${session}`)} title="Watch this game">{score}</a>
    : <>{score}</>;
}

/** Links to a board's CSV and JSON files. `route` has no extension. */
export function Downloads(
  { context, route }: { context: PageContext; route: string },
): JSX.Element {
  const query = new URLSearchParams(context.query as Record<string, string>).toString();
  const file = (format: string): JSX.Element => (
    <a href={fileLink(context, `${route}.${format}${query && `?${query}`}`)} download>
      {format.toUpperCase()}
    </a>
  );
  return <p class="hint downloads">Download as {file("csv")} or {file("json")}</p>;
}

/** Shows a time in the server's zone, and names the zone. */
export function Timestamp({ ms }: { ms: number }): JSX.Element {
  return <time dateTime={new Date(ms).toISOString()}>{localTime(ms)} {zoneAt(ms)}</time>;
}

export function resultText(game: Game, session: Summary): string {
  const { ending, score, steps } = session;
  return escapeControls(verdictOf(session) ?? "") ||
    (ending === null
      ? `${formatCount(steps, "step")} so far`
      : `${endingText(game, ending)}, score ${score}`);
}

/** A session's player, or those of all its seats. */
export function Players({ session }: { session: Summary }): JSX.Element {
  return (
    <>
      {(session.seats ?? [session]).map(({ origin, player, city }, seat) => (
        <>
          {seat > 0 && " v "}
          <Name name={player} city={city} noGuestTag={origin !== "live"} />
          {origin !== "live" && ` (a ${origin === "library" ? "program" : origin})`}
        </>
      ))}
    </>
  );
}

interface Props {
  context: PageContext;
  title: string;
  entries: Summary[];
  /** Whether each link continues its session instead of opening the replay. */
  continues?: boolean;
  /** Whether to show when each session was played instead of who played it. */
  dated?: boolean;
}

/**
 * Lists sessions, skipping those of games that are not offered. Renders nothing if none is left.
 */
export function SessionList(
  { context, title, entries, continues, dated }: Props,
): JSX.Element | null {
  const items = entries.flatMap((entry) => {
    const game = context.games.find(({ game }) => game.id === entry.game)?.game;
    if (!game) return [];
    const href = continues
      ? `${link(context, `play/${game.id}`)}?session=${entry.id}`
      : link(context, `sessions/${entry.id}`);
    const challenge = (continues || dated) && challengeOf(context.db, entry.id);
    return (
      <li key={entry.id}>
        <a href={href}>
          <span class="what">
            <strong>{titleOf(game)}</strong> {challenge && (
              <>
                <bdi>{challengeTitle(challenge)}</bdi>
                {" "}
              </>
            )}
            {dated || (continues && !entry.seats)
              ? <Timestamp ms={entry.startedMs} />
              : <Players session={entry} />}
          </span>
          <span class="result">{resultText(game, entry)}</span>
          <span class="go">{continues ? "Continue" : "Watch"}</span>
        </a>
      </li>
    );
  });
  return items.length
    ? (
      <section class="panel">
        <h2>{title}</h2>
        <ul class="sessions">{items}</ul>
      </section>
    )
    : null;
}
