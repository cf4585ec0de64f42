// What a player and the organiser are told of a game that has crashed, or that has played
// differently in its page and on the server.

import { hasSeats } from "../../../games/core/game.ts";
import { errorPlace } from "../../../replays/session/crash.ts";
import { hasCrashed, isDecided, shortId, type Summary } from "../../../replays/session/log.ts";
import { challengeOf } from "../../../replays/store/club/challenges.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { Link } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { visibilityOfStored } from "../secrets.ts";
import { DisconnectError } from "./socket.ts";

/** The value of `stopped` for a session whose page and server disagreed about its state. */
export const DIVERGED = "diverged";

const LIKELY_CAUSE = "The usual cause is Math.sin, Math.pow or a similar function, " +
  "whose results differ between browsers";

/** Whether a session has crashed or diverged. */
export function hasFailed(session: Summary): boolean {
  return hasCrashed(session) || session.stopped === DIVERGED;
}

/**
 * Tells the player that a stored session has failed, and how to report it. The error's message is
 * left out, as it may hold a secret.
 */
export function failureNotice(db: Database, entry: GameEntry, session: Summary): DisconnectError {
  const { id, game } = session;
  const what = describeFailure(session);
  const slug = challengeOf(db, id)?.slug;
  const wayOn: Link = slug
    ? { label: "Back to the challenge", href: `../challenges/${slug}` }
    : hasSeats(entry.game)
    ? { label: "Back to the lobby", href: "../lobby" }
    : { label: "Start a new game", href: "?new=1" };
  if (visibilityOfStored(db, entry.game, session).kind !== "open") {
    return new DisconnectError(`${what} ${secretAdvice(id)}`, [wayOn]);
  }
  return new DisconnectError(
    `${what} To report it, send the recording to the game's author. It is session ${shortId(id)}.`,
    [{
      label: "Download the recording",
      href: `../sessions/${id}?recording`,
      download: `reprise-${game}-${shortId(id)}.jsonl`,
    }, wayOn],
  );
}

function describeFailure(session: Summary): string {
  const { stopped, error, steps } = session;
  if (stopped === DIVERGED) {
    return "This game has played differently in your browser and on the server, so it has " +
      `stopped, with no score. That is a fault in the game. ${LIKELY_CAUSE}.`;
  }
  if (isDecided(session)) {
    return "The game is over and its result is stored, but it crashed while drawing its end.";
  }
  const place = error?.source === "start" ? "while setting up" : `at step ${error?.step ?? steps}`;
  return `The game has met an error, and has stopped. It crashed ${place}.`;
}

export function secretAdvice(id: string): string {
  return `The recording is secret for now. To report it, give the organiser this id: ${id}`;
}

/** Tells the organiser what happened to a failed session. `replayCommand` is one to paste. */
export function failureReport(session: Summary, replayCommand: string): string {
  const { id, game, error, steps } = session;
  const place = error?.trace ? `, ${error.trace.split("\n")[0]}` : "";
  const what = error
    ? `crashed ${errorPlace(error)}: ${error.message}${place}`
    : `played differently in a player's browser by about step ${steps}, so the session has ` +
      `stopped, with no score. ${LIKELY_CAUSE}; \`reprise check\` looks for those`;
  return `session ${id}: ${game} ${what}. Replay it: ${replayCommand}`;
}
