// Where a stored session leaves its player: on a board, in a league or a challenge, or in the ratings.

import type { Game } from "../../games/game.ts";
import { isDecided, type Log } from "../../replays/log.ts";
import { type Player, playerKey } from "../../replays/names.ts";
import { registeredIn } from "../../replays/seats.ts";
import type { Session } from "../../replays/session.ts";
import { attemptsAt, challengeTable } from "../../replays/store/attempts.ts";
import { type Challenge, challengeOf } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import { UNRANKED, whyUnranked } from "../../replays/store/ranking.ts";
import defer * as rated from "../../replays/store/ratings.ts";
import { highScores, placeOf, type Standing, standings } from "../../replays/store/scores.ts";
import { loadSession } from "../../replays/store/sessions.ts";

type Played = Pick<Session, "game" | "log">;

export const NOT_RECORDED = "It does not count: not recorded.";

/** A line or two, which hold the players' names as they were typed. */
export function standingAfter(db: Database, session: Played): string[] {
  const { game, log } = session, challenge = challengeOf(db, log.id);
  if (challenge) return [attemptVerdict(db, challenge, log)];
  if (!isDecided(log)) return [];
  if (log.seats) return [verdict(db, session)];
  const best = bestSoFar(db, game, log);
  if (game.league && log.origin === "live") return [...best ? [best] : [], verdict(db, session)];
  const unranked = whyUnranked(game, log), place = placeOf(db, log);
  const rank = place && `Rank ${place.rank} of ${place.of}.`;
  const line = [rank, best, unranked && `Unranked: ${UNRANKED[unranked]}.`].filter(Boolean);
  return line.length ? [line.join(" ")] : [];
}

function bestSoFar(db: Database, game: Game, log: Log): string | undefined {
  const [best] = highScores(db, log.game, { all: whyUnranked(game, log) !== null, limit: 1 });
  if (!best) return;
  const holder = best.session === log.id ? "this game" : `by ${best.name}`;
  return `Best so far${game.league ? " in one battle" : ""}: ${best.score} (${holder}).`;
}

/** What a finished game with a league or with seats did for its players. */
export function verdict(db: Database, { game, log }: Played): string {
  const challenge = challengeOf(db, log.id), unranked = whyUnranked(game, log);
  if (challenge) return attemptVerdict(db, challenge, log);
  if (log.seats && unranked && ["bot", "script", "guest"].includes(unranked)) {
    return "It does not count: only a match between registered people is rated.";
  }
  if (unranked === "guest") {
    return "It does not count for a guest. Register, and your battles will.";
  }
  if (unranked) return `It does not count: ${UNRANKED[unranked]}.`;
  // A player may have been renamed during the game.
  const stored = loadSession(db, log.id) ?? log;
  if (log.seats) return ratingsAfter(db, stored);
  const { score, rank } = lineOf(standings(db, game.id, game.league!), registeredIn(stored)[0]);
  return `Your total is now ${score}, which is rank ${rank}.`;
}

/** A player's line on a board that has one for them. */
export function lineOf<Line extends Pick<Standing, keyof Player>>(
  board: readonly Line[],
  player: Player,
): Line {
  return board.find((line) => playerKey(line) === playerKey(player))!;
}

function ratingsAfter(db: Database, log: Log): string {
  const table = rated.ratings(db, log.game);
  const each = registeredIn(log).flatMap((player) => lineOf(table, player) ?? [])
    .map(({ name, rating, rank }) => `${name} ${rating} (rank ${rank})`);
  return `Ratings now: ${each.join(", ")}.`;
}

function attemptVerdict(db: Database, challenge: Challenge, log: Log): string {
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
