// Small pieces that several pages show.

import type { ComponentChildren, JSX } from "preact";
import { endingWords, type Game, titleOf } from "../../../games/core/game.ts";
import { counted } from "../../../replays/reports/numbers.ts";
import { localTime } from "../../../replays/reports/times.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Summary } from "../../../replays/session/log.ts";
import { verdictOf } from "../../../replays/session/seats.ts";
import { GUEST } from "../visitor.ts";
import { fileLink, link, type PageContext } from "./layout.tsx";

/**
 * A name is set apart, so that one written from right to left cannot disorder its line. One that
 * has no city is marked as a guest's, unless it is to be `bare`.
 */
export function Name(
  { name, city, bare }: { name: string; city?: string | null; bare?: boolean },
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
        : !bare && name !== GUEST && <Tag>guest</Tag>}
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

/** A score that leads to its replay, if it has one. */
export function Replayed(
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

/** The links to a board as files. `route` has no extension. */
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

export function When({ ms }: { ms: number }): JSX.Element {
  return <time dateTime={new Date(ms).toISOString()}>{localTime(ms)}</time>;
}

export function resultWords(game: Game, session: Summary): string {
  const { ending, score, steps } = session;
  return escapeControls(verdictOf(session) ?? "") ||
    (ending === null
      ? `${counted(steps, "step")} so far`
      : `${endingWords(game, ending)}, score ${score}`);
}

/** A session's player, or those of all its seats. */
export function Players({ session }: { session: Summary }): JSX.Element {
  return (
    <>
      {(session.seats ?? [session]).map(({ origin, player, city }, seat) => (
        <>
          {seat > 0 && " v "}
          <Name name={player} city={city} bare={origin !== "live"} />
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
  /** Whether the links go on with the games, and do not replay them. */
  own?: boolean;
  /** Whether to say when each was played, and not by whom. */
  dated?: boolean;
}

/** A list of sessions, or nothing if there are none of the games on offer. */
export function Sessions({ context, title, entries, own, dated }: Props): JSX.Element | null {
  const items = entries.flatMap((entry) => {
    const game = context.games.find(({ game }) => game.id === entry.game)?.game;
    if (!game) return [];
    const href = own
      ? `${link(context, `play/${game.id}`)}?session=${entry.id}`
      : link(context, `sessions/${entry.id}`);
    return (
      <li key={entry.id}>
        <a href={href}>
          <span class="what">
            <strong>{titleOf(game)}</strong>{" "}
            {own || dated ? <When ms={entry.startedMs} /> : <Players session={entry} />}
          </span>
          <span class="result">{resultWords(game, entry)}</span>
          <span class="go">{own ? "Continue" : "Watch"}</span>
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
