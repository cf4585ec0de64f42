// Whether a visitor may still play an open game, and what its page says about who plays and why.

import { titleOf } from "../../../games/core/game.ts";
import { presetOf } from "../../../games/core/options.ts";
import { describeDeadline } from "../../../replays/reports/times.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided, type Summary } from "../../../replays/session/log.ts";
import { roundOf } from "../../../replays/store/club/attempts.ts";
import { type Challenge, challengeOf } from "../../../replays/store/club/challenges.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { challengeTitle } from "../challenge-title.ts";
import { type GameContext, playTitle } from "../game-context.ts";
import { hasJustLoggedIn, requireIdentity } from "./identity.ts";
import { DisconnectError, type SeatConnection } from "./socket.ts";

/**
 * Throws a `DisconnectError` if the page may no longer play the session. It is called before every
 * answer, and whenever the open games are refreshed, so it must be fast.
 */
export function requireAccess(
  db: Database,
  { log }: SessionEngine,
  { visitor }: SeatConnection,
): void {
  requireIdentity(db, visitor, `play/${log.game}?session=${log.id}`);
  requireOpenChallenge(db, log);
}

/** Throws if the session is an unfinished round of a challenge that has closed. */
export function requireOpenChallenge(db: Database, session: Summary): void {
  const { id, steps, game } = session;
  const challenge = isDecided(session) ? undefined : challengeOf(db, id);
  if (challenge?.open !== false) return;
  const name = challenge.daily ? "That day's challenge" : challengeTitle(challenge);
  throw new DisconnectError(
    `${name} has closed, so this unfinished round does not count. The game is kept.`,
    [
      { label: "Play on, unranked", href: `${game}?from=${id}&step=${steps}` },
      { label: "Watch it", href: `../sessions/${id}` },
      { label: "The table", href: `../challenges/${challenge.slug}` },
      ...challenge.daily
        ? [{ label: "Today's challenge", href: `../challenges/daily-${game}` }]
        : [],
    ],
  );
}

/** Called when a page connects, and whenever the open games are refreshed. */
export function contextFor(
  db: Database,
  { game, log }: SessionEngine,
  seat: number,
  connection: SeatConnection,
): GameContext {
  const { visitor, context: previous } = connection;
  const { player: storedName, city: storedCity } = log.seats?.[seat] ?? log;
  // The log in memory keeps the name that the player had when the game was opened.
  const account = storedCity !== null && visitor.login ? loggedIn(db, visitor.login) : undefined;
  const { name, city } = account ?? previous?.player ?? { name: storedName, city: storedCity };
  const player = { name: escapeControls(name), city: city && escapeControls(city) };
  const challenge = challengeOf(db, log.id);
  return {
    title: challenge
      ? `${titleOf(game)}: ${describeRound(db, challenge, log.id)}`
      : playTitle(game, log),
    player,
    challenge: challenge?.slug,
    deadline: challenge?.open ? deadlineOf(challenge) : previous?.deadline,
    preset: previous ? previous.preset : presetOf(game, log.options),
    notice: noticeFor(player, connection) ?? previous?.notice,
  };
}

function deadlineOf(challenge: Challenge): string {
  return describeDeadline({ ...challenge, name: challengeTitle(challenge) });
}

function describeRound(db: Database, challenge: Challenge, id: string): string {
  const { rounds } = challenge;
  return challengeTitle(challenge) + (rounds > 1 ? `, round ${roundOf(db, id)} of ${rounds}` : "");
}

function noticeFor(
  { name, city }: GameContext["player"],
  { visitor, context: previous }: SeatConnection,
): string | undefined {
  if (city === null) {
    if (!visitor.player && !hasJustLoggedIn(visitor)) return;
    return "This game began before the login on this browser, so it stays a guest's game.";
  }
  if (!previous || (previous.player.name === name && previous.player.city === city)) return;
  return `The organiser has renamed you ${name} of ${city}. This game goes on under that name.`;
}
