import type { JSX } from "preact";
import { InputError } from "../../../games/core/errors.ts";
import { type Game, titleOf } from "../../../games/core/game.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import {
  canContinue,
  hasCrashed,
  isDecided,
  type Log,
  shortId,
  type Summary,
} from "../../../replays/session/log.ts";
import { verdictAndReason, versus } from "../../../replays/session/seats.ts";
import { challengeOf } from "../../../replays/store/club/challenges.ts";
import { contestRoundOf } from "../../../replays/store/contests/entry-games.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { isLocked } from "../../../replays/store/sessions/locks.ts";
import { loadSession, summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { GIVEN_UP, statusOf } from "../../../replays/store/sessions/status.ts";
import { HttpError } from "../errors.ts";
import type { GameEntry } from "../registry.ts";
import { cachedFrames, cachedReplay } from "../replay-cache.ts";
import { packReplayData } from "../replay-data.ts";
import { visibilityOfStored } from "../secrets.ts";
import { Stage } from "./document.tsx";
import { type Content, link, type PageContext } from "./layout.tsx";
import { Players, resultText, Timestamp } from "./lists.tsx";

export const NO_SESSION = "No game has that id. It may have been deleted, or the link cut short.";

export function sessionTitle(game: Game, log: Summary): string {
  return escapeControls(`${titleOf(game)}, played by ${versus(log.seats ?? [log])}`);
}

/** Says how a session ended, or that it has not. */
export function statusText(game: Game, session: Summary): string {
  if (canContinue(session)) return "Unfinished";
  const verdict = verdictAndReason(game, session);
  if (verdict) return escapeControls(verdict);
  if (isDecided(session)) return resultText(game, session);
  if (hasCrashed(session)) return "Stopped by an error in the game";
  return session.stopped === GIVEN_UP ? "Given up" : "Stopped before its end";
}

/** Says whether anyone is playing a session that can be continued. Only a server knows that. */
export function liveStatusText(isBeingPlayed: boolean): string {
  return isBeingPlayed ? "Being played" : "Left unfinished";
}

/** A game that counts in a contest is over, even if it stopped at the step cap. */
function mayGoOn(db: Database, session: Summary): boolean {
  return canContinue(session) && contestRoundOf(db, session.id) === undefined;
}

interface ReplayProps {
  db: Database;
  /** Absent in an exported page, which has nothing to link to. */
  context?: PageContext;
  game: Game;
  log: Summary;
}

/** A session's heading, above the element that the replay viewer draws in. */
export function Replay(props: ReplayProps): JSX.Element {
  const { db, context, game, log } = props;
  const isFollowed = context?.visitor && mayGoOn(db, log);
  const isLive = !!isFollowed && isLocked(db, log.id);
  return (
    <>
      <div class="bar replay-heading">
        <h1>
          {titleOf(game)}, played by <Players context={context} session={log} />
        </h1>
        <p class="facts">
          <span id="result" class={isLive ? "live" : undefined} aria-live="polite">
            {isFollowed ? liveStatusText(isLive) : statusText(game, log)}
          </span>
          <Parent {...props} />
          <ContestRound {...props} />
          <Timestamp ms={log.startedMs} />
          <span class="session-id">session {shortId(log.id)}</span>
        </p>
      </div>
      <Stage />
    </>
  );
}

/** Names the contest that a session counts in, if any. */
function ContestRound({ db, context, log }: ReplayProps): JSX.Element | null {
  const contest = challengeOf(db, log.id);
  if (!contest?.bots) return null;
  const name = <bdi>{escapeControls(contest.name)}</bdi>;
  return (
    <span>
      {context ? <a href={link(context, `challenges/${contest.slug}`)}>{name}</a> : name}
      {`, round ${contestRoundOf(db, log.id)}`}
    </span>
  );
}

/** Names a branch's parent. It has only an id if it is not stored here, or may not be seen. */
function Parent({ db, context, game, log }: ReplayProps): JSX.Element | null {
  if (log.parent === null) return null;
  const stored = summaryOf(db, log.parent);
  const isShown = stored?.game === game.id &&
    visibilityOfStored(db, game, stored).kind !== "hidden";
  const name = isShown
    ? (
      <>
        <bdi>{escapeControls(versus(stored.seats ?? [stored]))}</bdi> ({shortId(stored.id)})
      </>
    )
    : `session ${shortId(log.parent)}`;
  return (
    <span>
      Taken over at step {log.parentStep} from {isShown && context
        ? <a href={`${link(context, `sessions/${stored.id}`)}#step=${log.parentStep}`}>{name}</a>
        : name}
    </span>
  );
}

export async function sessionPage(
  context: PageContext,
  entry: GameEntry,
  session: Summary,
): Promise<Content> {
  const { game } = entry;
  const served = context.visitor !== undefined;
  function load(): Log {
    const log = loadSession(context.db, session.id);
    if (!log) throw new HttpError(404, NO_SESSION);
    return log;
  }
  const replay = await ifWatchable(context, game, session, (sealed) => {
    if (served) return cachedReplay(entry, session, sealed, load);
    return packReplayData(entry, load(), sealed);
  });
  const data = {
    kind: "replay",
    replay,
    play: served ? link(context, `play/${game.id}`) : undefined,
    live: served && mayGoOn(context.db, session),
    isBeingPlayed: served && statusOf(context.db, session) === "playing",
  } as const;
  return {
    title: sessionTitle(game, session),
    script: { game: entry, data },
    body: <Replay db={context.db} context={context} game={game} log={session} />,
  };
}

/** Returns the frames that a session's page has asked for, from the step `from`, as JSON. */
export function sessionFrames(
  context: PageContext,
  entry: GameEntry,
  session: Summary,
  from: string,
): Promise<string> {
  return ifWatchable(context, entry.game, session, (sealed) => {
    if (!/^\d+$/.test(from) || Number(from) > session.steps) {
      throw new HttpError(404, "This game has no such step.");
    }
    return cachedFrames(context.db, entry, session, sealed, Number(from));
  });
}

/** Returns what `show` makes of a session. Throws if the session is hidden or cannot be played. */
async function ifWatchable(
  { db }: PageContext,
  game: Game,
  session: Summary,
  show: (sealed: boolean) => string | Promise<string>,
): Promise<string> {
  const visibility = visibilityOfStored(db, game, session);
  if (visibility.kind === "hidden") throw new HttpError(403, visibility.reason);
  try {
    return await show(visibility.kind === "sealed");
  } catch (error) {
    // The error's message may reveal a draw, so the visitor is not shown it.
    if (!(error instanceof InputError)) throw error;
    throw new HttpError(
      409,
      "This game cannot be played back. `reprise verify` tells its organiser why.",
    );
  }
}
