// The messages that tell a player how a session affected their rank, total or rating.

import { type Game, hasSeats } from "../../games/core/game.ts";
import { isolate } from "../screen/bidi.ts";
import { isDecided, type Summary } from "../session/log.ts";
import { type Player, playerKey } from "../session/names.ts";
import { registeredPlayers } from "../session/seats.ts";
import { UNRANKED, type Unranked, whyUnranked } from "../store/boards/ranking.ts";
import defer * as rated from "../store/boards/ratings.ts";
import {
  highScores,
  rankedScores,
  rankOf,
  type Standing,
  standings,
} from "../store/boards/scores.ts";
import { attemptsAt, challengeTable } from "../store/club/attempts.ts";
import { type Challenge, challengeOf } from "../store/club/challenges.ts";
import type { Database } from "../store/db/database.ts";
import { summaryOf } from "../store/sessions/sessions.ts";

interface PlayedSession {
  game: Game;
  log: Summary;
}

export const NOT_RECORDED = "It does not count: not recorded.";

/** Fills the caches that {@link standingAfter} reads, so that no player has to wait for them. */
export function warmStandings(db: Database, games: readonly Game[]): void {
  for (const game of games) {
    if (hasSeats(game)) rated.rankedRatings(db, game.id, []);
    else if (game.league) standings(db, game.id, game.league);
    else rankedScores(db, game.id);
  }
}

/**
 * Returns up to two lines on how a session affected its player's standing. Players' names in them
 * are not escaped.
 */
export function standingAfter(db: Database, session: PlayedSession): string[] {
  const { game, log } = session;
  const challenge = challengeOf(db, log.id);
  if (challenge && !challenge.bots) return [attemptVerdict(db, challenge, log)];
  if (!isDecided(log)) return [];
  if (log.seats) return [describeEffect(db, session)];
  const unranked = unrankedReason(db, session);
  const best = bestSoFar(db, game, log, unranked !== null);
  if (game.league && log.origin === "live") {
    return [...best ? [best] : [], describeEffect(db, session)];
  }
  const place = rankOf(db, log);
  const rank = place && `Rank ${place.rank} of ${place.of}.`;
  const line = [rank, best, unranked && `Unranked: ${UNRANKED[unranked]}.`].filter(Boolean);
  return line.length ? [line.join(" ")] : [];
}

/**
 * Returns why a session is unranked, or null if it is ranked. The stored reason is preferred,
 * because some reasons, such as `duplicate`, can be found only in the database.
 */
function unrankedReason(db: Database, { game, log }: PlayedSession): Unranked | null {
  const stored = summaryOf(db, log.id);
  return stored ? stored.unranked : whyUnranked(game, log);
}

/** Describes the game's best ranked score. With `all`, unranked scores count too. */
function bestSoFar(db: Database, game: Game, log: Summary, all: boolean): string | undefined {
  const [best] = highScores(db, log.game, { all, limit: 1 });
  if (!best) return;
  const scoredBy = best.session === log.id ? "this game" : `by ${isolate(best.name)}`;
  return `Best so far${game.league ? " in one battle" : ""}: ${best.score} (${scoredBy}).`;
}

/**
 * Returns a sentence on how a finished session changed its players' totals or ratings, or why it
 * does not count. For a game with a league or with seats, or an attempt at a challenge.
 */
export function describeEffect(db: Database, { game, log }: PlayedSession): string {
  const challenge = challengeOf(db, log.id);
  const unranked = unrankedReason(db, { game, log });
  if (challenge && !challenge.bots) return attemptVerdict(db, challenge, log);
  if (log.seats && unranked && ["bot", "script", "guest"].includes(unranked)) {
    return "It does not count: only a match between registered people is rated.";
  }
  if (unranked === "guest") {
    return "It does not count for a guest. Register, and your battles will.";
  }
  if (unranked) return `It does not count: ${UNRANKED[unranked]}.`;
  // A player may have been renamed during the game.
  const stored = summaryOf(db, log.id) ?? log;
  if (log.seats) return ratingsAfter(db, stored);
  const { score, rank } = lineOf(
    standings(db, game.id, game.league!),
    registeredPlayers(stored)[0],
  );
  return `Your total is now ${score}, which is rank ${rank}.`;
}

/** Returns a player's row of a board. The caller must know that the board has one. */
export function lineOf<Line extends Pick<Standing, keyof Player>>(
  board: readonly Line[],
  player: Player,
): Line {
  // Folding every name is slow, and the spelling is nearly always the same.
  return board.find(({ name, city }) => name === player.name && city === player.city) ??
    board.find((line) => playerKey(line) === playerKey(player))!;
}

function ratingsAfter(db: Database, log: Summary): string {
  const lines = rated.rankedRatings(db, log.game, registeredPlayers(log));
  const entries = lines.map(({ name, rating, rank }) =>
    `${isolate(name)} ${rating} (rank ${rank})`
  );
  const provisional = lines.filter((line) => line.provisional).map(({ name }) => isolate(name));
  const whose = provisional.length === lines.length ? "" : ` for ${provisional.join(", ")}`;
  return `Ratings now: ${entries.join(", ")}.${
    provisional.length ? ` Still provisional${whose}.` : ""
  }`;
}

function attemptVerdict(db: Database, challenge: Challenge, log: Summary): string {
  const attempt = attemptsAt(db, challenge).find(({ session }) => session === log.id)!;
  const { score, rank } = lineOf(challengeTable(db, [challenge]), attempt);
  const { name, daily, rounds } = challenge;
  const round = (daily ? "The daily challenge" : name) +
    (rounds > 1 ? `, round ${attempt.round} of ${rounds}` : "");
  if (attempt.score !== null) return `${round}. Your total is ${score}, which is rank ${rank}.`;
  return `${round}. ${
    challenge.open ? "It counts once it ends" : "It has closed, so this does not count"
  }.`;
}
