// A list of sessions, as the home page, the lobby, a player's page and /sessions show it.

import type { ComponentChildren, JSX } from "preact";
import { InputError } from "../../../games/core/errors.ts";
import { type Game, titleOf } from "../../../games/core/game.ts";
import { progressText } from "../../../replays/reports/status.ts";
import { localTime } from "../../../replays/reports/times.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { versus } from "../../../replays/session/seats.ts";
import { roundOf } from "../../../replays/store/club/attempts.ts";
import { challengeOf, isSecret } from "../../../replays/store/club/challenges.ts";
import { contestRoundOf } from "../../../replays/store/contests/entry-games.ts";
import type { Filter } from "../../../replays/store/sessions/filter.ts";
import { giveUpWarning } from "../../../replays/store/sessions/give-up.ts";
import { publicSessions } from "../../../replays/store/sessions/listing.ts";
import type { StoredSummary } from "../../../replays/store/sessions/sessions.ts";
import { statusOf } from "../../../replays/store/sessions/status.ts";
import {
  seatPlayedBy,
  seatToGiveUp,
  whyNotContinuable,
} from "../../../replays/store/sessions/unfinished.ts";
import { runningWithSeed } from "../../../replays/store/sessions/watchable.ts";
import { challengeTitle } from "../challenge-title.ts";
import { visibilityOfStored } from "../secrets.ts";
import { ownerOf } from "../visitor.ts";
import { link, type PageContext } from "./layout.tsx";
import { Players, resultText, Timestamp } from "./lists.tsx";
import { pageNumber } from "./pager.tsx";

const PAGE_ROWS = 50;

/** Returns the matching sessions on the page that was asked for. */
export function sessionsOnPage(
  context: PageContext,
  filter: Filter,
): { entries: StoredSummary[]; hasNext: boolean } {
  const found = publicSessions(context.db, {
    ...filter,
    games: context.games.map(({ game }) => game.id),
    reader: context.visitor?.player,
    offset: (pageNumber(context) - 1) * PAGE_ROWS,
    limit: PAGE_ROWS + 1,
  });
  return { entries: found.slice(0, PAGE_ROWS), hasNext: found.length > PAGE_ROWS };
}

interface Style {
  /** Whether the sessions are the visitor's own, so that only a match needs its players' names. */
  own?: boolean;
  /** Whether each row's link continues its session instead of opening the replay. */
  continues?: boolean;
}

/**
 * Lists sessions, with `children` under them. It skips those of games that are not offered, and the
 * hidden ones of other players. Renders nothing if none is left.
 */
export function SessionList(
  { context, title, entries, children, ...style }: Style & {
    context: PageContext;
    title: string;
    entries: StoredSummary[];
    children?: ComponentChildren;
  },
): JSX.Element | null {
  const player = context.visitor?.player;
  const rows = entries.flatMap((session) => {
    const game = context.games.find(({ game }) => game.id === session.game)?.game;
    if (!game) return [];
    const hidden = !style.continues && isHidden(context, game, session);
    if (hidden && (!player || seatPlayedBy(session, player) === undefined)) return [];
    return <Row key={session.id} {...{ context, game, session, hidden }} {...style} />;
  });
  return rows.length === 0 ? null : (
    <section class="panel">
      <h2>{title}</h2>
      <ul class="session-rows">{rows}</ul>
      {children}
    </section>
  );
}

/** Whether the page of a stored session is refused. */
function isHidden({ db }: PageContext, game: Game, session: StoredSummary): boolean {
  if (isSecret(db, session)) return true;
  // The full rule sets the game up, which is slow, so it is asked only when it might refuse.
  if (runningWithSeed(db, session).every(({ id }) => id === session.id)) return false;
  try {
    return visibilityOfStored(db, game, session).kind === "hidden";
  } catch (error) {
    // A session that cannot be set up has no page either, and must not spoil the whole list.
    if (error instanceof InputError) return true;
    throw error;
  }
}

function Row(
  { context, game, session, hidden, own, continues }: Style & {
    context: PageContext;
    game: Game;
    session: StoredSummary;
    hidden: boolean;
  },
): JSX.Element {
  const { db, visitor } = context;
  const { id, seats, startedMs } = session;
  const challenge = challengeOf(db, id);
  const result = progressText(db, session) ?? resultText(game, session);
  const isPlaying = statusOf(db, session) === "playing";
  const mayGiveUp = visitor && !isPlaying && !whyNotContinuable(db, session) &&
    seatToGiveUp(db, session, ownerOf(visitor)) !== undefined;
  const [action, href] = continues
    ? ["Continue", `${link(context, `play/${game.id}`)}?session=${id}`]
    : ["Watch", link(context, `sessions/${id}`)];
  // A screen reader may list the links without their rows, so each link's name describes its row.
  const label = escapeControls(
    [titleOf(game), versus(seats ?? [session]), localTime(startedMs), result, action].join(", "),
  );
  return (
    <li>
      <span class="what">
        <strong>{titleOf(game)}</strong>{" "}
        {(!own || seats) && <Players context={context} session={session} />}
        {challenge && (
          <>
            {!own && " in "}
            <a href={link(context, `challenges/${challenge.slug}`)}>
              <bdi>{challengeTitle(challenge)}</bdi>
            </a>
            {challenge.rounds > 1 &&
              `, round ${(challenge.bots ? contestRoundOf : roundOf)(db, id)}`}
          </>
        )}
      </span>
      <span class="result">
        <bdi dir="ltr" class={isPlaying ? "playing" : undefined}>{result}</bdi>
        {" · "}
        <Timestamp ms={startedMs} />
      </span>
      {hidden
        ? <span class="go result">Secret for now</span>
        : <a class="go" href={href} aria-label={label}>{action}</a>}
      {mayGiveUp && <GiveUp context={context} session={session} />}
    </li>
  );
}

/** A button that gives a session up. It is folded away, with a warning, so it takes two presses. */
function GiveUp(
  { context, session }: { context: PageContext; session: StoredSummary },
): JSX.Element {
  const query = new URLSearchParams(context.query as Record<string, string>);
  return (
    <details class="give-up">
      <summary>Give up</summary>
      <form class="actions" method="post" action={link(context, "sessions")}>
        <p>{giveUpWarning(context.db, session)}</p>
        <input type="hidden" name="route" value={context.route} />
        <input type="hidden" name="query" value={query.toString()} />
        <button type="submit" class="button" name="session" value={session.id}>
          Yes, give it up
        </button>
      </form>
    </details>
  );
}
