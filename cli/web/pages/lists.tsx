// Small components that several pages use.

import type { ComponentChildren, JSX } from "preact";
import { endingText, type Game } from "../../../games/core/game.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { localTime, zoneAt } from "../../../replays/reports/times.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Summary } from "../../../replays/session/log.ts";
import { fullName } from "../../../replays/session/names.ts";
import { REMOVED, verdictOf } from "../../../replays/session/seats.ts";
import { type Challenge, challengeOf } from "../../../replays/store/club/challenges.ts";
import { entrantRoute } from "../entrant-route.ts";
import { GUEST } from "../visitor.ts";
import { fileLink, link, type PageContext } from "./layout.tsx";

/**
 * Shows a player's name, in `<bdi>` so that a right-to-left name cannot reorder its line. A name
 * without a city is tagged as a guest's, unless `noGuestTag` is set.
 */
export function Name(
  { context, name, city, noGuestTag }: {
    /** If given, the name is a link to the player's sessions, except in a static site. */
    context?: PageContext;
    name: string;
    city?: string | null;
    noGuestTag?: boolean;
  },
): JSX.Element {
  const text = <bdi class="name">{escapeControls(name)}</bdi>;
  const player = fullName({ name, city: city ?? null });
  return (
    <>
      {context?.visitor && player !== REMOVED.player
        ? <a class="player" href={sessionsLink(context, { player })}>{text}</a>
        : text}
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

/** Shows the name of a contest's entry. Once the contest has closed, it is a link to its page. */
export function EntrantName(
  { context, contest, name }: { context: PageContext; contest: Challenge; name: string },
): JSX.Element {
  const text = <bdi class="name">{escapeControls(name)}</bdi>;
  return contest.open ? text : <a href={link(context, entrantRoute(contest, name))}>{text}</a>;
}

/** Returns the address of the server's list of sessions, with the filters in `query`. */
export function sessionsLink(context: PageContext, query: Record<string, string>): string {
  return `${link(context, "sessions")}?${new URLSearchParams(query)}`;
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

/** A session's player, or those of all its seats. With `context`, each name is a link. */
export function Players(
  { context, session }: { context?: PageContext; session: Summary },
): JSX.Element {
  const contest = context && session.origin === "bot" && challengeOf(context.db, session.id);
  return (
    <>
      {(session.seats ?? [session]).map(({ origin, player, city }, seat) => (
        <>
          {seat > 0 && " v "}
          {contest
            ? <EntrantName context={context} contest={contest} name={player} />
            : <Name context={context} name={player} city={city} noGuestTag={origin !== "live"} />}
          {origin !== "live" && ` (a ${origin === "library" ? "program" : origin})`}
        </>
      ))}
    </>
  );
}
