// Players' attempts at the rounds of challenges, and the results tables computed from them.

import { InputError } from "../../../games/core/errors.ts";
import { type Game, gameWithRules } from "../../../games/core/game.ts";
import { changedOptions } from "../../../games/core/options.ts";
import { SessionEngine } from "../../session/engine.ts";
import { fullName, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { saveSession } from "../sessions/sessions.ts";
import { CAN_CONTINUE } from "../sessions/unfinished.ts";
import { type Challenge, findChallenge, requireForPeople, storeChallenge } from "./challenges.ts";
import { findAccount } from "./players.ts";

export interface Attempt extends Player {
  /** The round's number, starting at 1. */
  round: number;
  /** The session's id, or null if it has been deleted. */
  session: string | null;
  /** The score, or null unless the attempt was finished before the challenge closed. */
  score: number | null;
  /** Whether the session has not ended and can be continued. */
  unfinished: boolean;
  begunMs: number;
  finishedMs: number | null;
}

/**
 * An attempt's score, which counts only if the attempt was finished before the challenge closed.
 */
const SCORE = "iif(finished_ms <= coalesce(closes_ms, finished_ms), score, NULL)";

/** Returns the attempts at a challenge in round order: those of `player`, or else everyone's. */
export function attemptsAt(db: Database, { slug }: Challenge, player?: Player): Attempt[] {
  return db.all<Omit<Attempt, "unfinished"> & { unfinished: number }>(
    `SELECT p.name, p.city, round, s.id session, ${SCORE} score,
       s.id IS NOT NULL AND ${CAN_CONTINUE} unfinished,
       begun_ms begunMs, finished_ms finishedMs
     FROM challenges c JOIN attempts a ON challenge = c.key JOIN players p ON p.key = a.player
       LEFT JOIN sessions s ON s.key = a.session
     WHERE slug = ? AND coalesce(a.player = ?, 1) ORDER BY round`,
    slug,
    player ? playerKey(player) : null,
  ).map((row) => ({ ...row, unfinished: row.unfinished === 1 }));
}

/** Returns the number of the round that the session `id` is an attempt at, if any. */
export function roundOf(db: Database, id: string): number | undefined {
  const sql = "SELECT round FROM attempts JOIN sessions s ON s.key = session WHERE id = ?";
  return db.get<{ round: number }>(sql, id)?.round;
}

/**
 * Returns the player's next round: an unfinished one, or else the first not yet started, whose
 * `session` is null. Returns undefined if the challenge is closed or no round is left.
 */
export function nextRound(
  db: Database,
  challenge: Challenge,
  player: Player,
): { round: number; session: string | null } | undefined {
  if (!challenge.open || challenge.bots) return;
  const attempts = attemptsAt(db, challenge, player);
  const unfinished = attempts.find((attempt) => attempt.unfinished);
  if (unfinished) return { round: unfinished.round, session: unfinished.session };
  for (let round = 1; round <= challenge.rounds; round++) {
    if (!attempts.some((attempt) => attempt.round === round)) return { round, session: null };
  }
}

/**
 * Returns the stored session for a player's next round, and creates it if needed. Concurrent calls
 * get the same session, and only one caller can then lock it. Throws if the player has no round to
 * play. `freeOptions` are the player's own, such as a skin, and apply unless the organiser set
 * them.
 */
export function openAttempt(
  db: Database,
  latest: Game,
  given: Challenge,
  player: Player,
  freeOptions?: object,
): { round: number; session: string } {
  requireForPeople(given);
  if (given.game !== latest.id) {
    throw new InputError(`${given.name} is a challenge of ${given.game}, not of ${latest.id}`);
  }
  return db.transaction(() => {
    if (given.daily) storeChallenge(db, given);
    const challenge = findChallenge(db, given.slug)!;
    const account = findAccount(db, player);
    if (!account) throw new InputError(`${fullName(player)} is not registered`);
    if (!challenge.open) throw new InputError(`${challenge.name} has closed`);
    const next = nextRound(db, challenge, account);
    if (!next) {
      throw new InputError(`${fullName(account)} has played every round of ${challenge.name}`);
    }
    const { round, session } = next;
    if (session) return { round, session };
    const game = gameWithRules(latest, challenge.rules);
    const options = freeOptions
      ? { ...freeOptions, ...changedOptions(game, challenge.options) }
      : challenge.options;
    return { round, session: startAttempt(db, game, { ...challenge, options }, account, round) };
  });
}

function startAttempt(
  db: Database,
  game: Game,
  { slug, options, opensMs }: Challenge,
  player: Player,
  round: number,
): string {
  const { key, seed } = db.get<{ key: number; seed: number }>(
    "SELECT key, seed FROM challenges JOIN rounds ON challenge = key WHERE slug = ? AND round = ?",
    slug,
    round,
  )!;
  const who = { origin: "live", player: player.name, city: player.city } as const;
  // A game may read the time, so every player is given the same start time.
  const setup = { seed, options, epochMs: opensMs };
  const { log } = new SessionEngine(game, { ...who, ...setup });
  saveSession(db, game, log);
  db.run("UPDATE sessions SET unranked = 'challenge' WHERE id = ?", log.id);
  db.run(
    `INSERT INTO attempts
     SELECT ?, player_key, ?, key, started_ms, NULL FROM sessions WHERE id = ?`,
    key,
    round,
    log.id,
  );
  return log.id;
}

/** A player's line in the table of a challenge, or of a season of several. */
export interface ChallengeStanding extends Player {
  /** 1 for the leader. A tie goes to whoever finished first. */
  rank: number;
  score: number;
  /** The number of rounds that have a score. */
  rounds: number;
  /** The score of each round or, in a season, of each challenge. Null where there is no score. */
  scores: (number | null)[];
  /** The session id of each round that has a score, or else null. Empty for a season. */
  sessions: (string | null)[];
}

/** What a player has in one column of a table: a round or, in a season, a challenge. */
interface TableCell {
  player: string;
  column: number;
  score: number | null;
  rounds: number;
  session: string | null;
  begunMs: number;
  /** When the last round that has a score was finished. */
  finishedMs: number | null;
}

/** Ranks everyone who has started any of `challenges` by total score. */
export function challengeTable(
  db: Database,
  challenges: readonly Challenge[],
  { sinceMs = -Infinity, untilMs = Infinity } = {},
): ChallengeStanding[] {
  const isSeason = challenges.length !== 1;
  const width = isSeason ? challenges.length : challenges[0].rounds;
  const cells = challenges.flatMap(({ slug }, i) =>
    db.all<TableCell>(
      `SELECT a.player, ${isSeason ? "?4" : "round - 1"} "column", sum(${SCORE}) score,
         count(${SCORE}) rounds, ${isSeason ? "NULL" : "s.id"} session, min(begun_ms) begunMs,
         max(finished_ms) FILTER (WHERE ${SCORE} IS NOT NULL) finishedMs
       FROM attempts a JOIN challenges c ON c.key = challenge
         LEFT JOIN sessions s ON s.key = a.session
       WHERE slug = ?1 AND begun_ms >= ?2 AND begun_ms < ?3
       GROUP BY a.player ${isSeason ? "" : ", round"}`,
      slug,
      sinceMs,
      untilMs,
      ...isSeason ? [i] : [],
    )
  );
  const byPlayer = Map.groupBy(cells, ({ player }) => player);
  const players = db.all<Player & { key: string }>("SELECT key, name, city FROM players");
  const lines = players.filter(({ key }) => byPlayer.has(key)).map(({ key, name, city }) => {
    const own = byPlayer.get(key)!;
    const counted = own.filter(({ score }) => score !== null);
    const byColumn = new Map(counted.map((cell) => [cell.column, cell]));
    const columns = Array.from({ length: width }, (_, i) => byColumn.get(i));
    const total = {
      name,
      city,
      score: counted.reduce((sum, { score }) => sum + score!, 0),
      rounds: counted.reduce((sum, { rounds }) => sum + rounds, 0),
      scores: columns.map((cell) => cell?.score ?? null),
      sessions: isSeason ? [] : columns.map((cell) => cell?.session ?? null),
    };
    return { total, reachedMs: Math.max(own[0].begunMs, ...counted.map((a) => a.finishedMs!)) };
  });
  // Players with no scored round come last, even if other players' totals are negative.
  return lines.sort((a, b) =>
    Math.sign(b.total.rounds) - Math.sign(a.total.rounds) || b.total.score - a.total.score ||
    a.reachedMs - b.reachedMs
  ).map(({ total }, i) => ({ rank: i + 1, ...total }));
}
