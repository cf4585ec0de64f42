// Players' attempts at the rounds of challenges, and the tables that they add up to.

import { InputError } from "../../../games/core/errors.ts";
import { type Game, underRules } from "../../../games/core/game.ts";
import { changedOptions } from "../../../games/core/options.ts";
import { SessionEngine } from "../../session/engine.ts";
import { fullName, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { saveSession } from "../sessions/sessions.ts";
import { CAN_CONTINUE } from "../sessions/unfinished.ts";
import { type Challenge, findChallenge, storeChallenge } from "./challenges.ts";
import { findAccount } from "./players.ts";

export interface Attempt extends Player {
  /** From 1. */
  round: number;
  /** The session's id, or null if it has been deleted. */
  session: string | null;
  /** Null unless it was finished before the challenge closed. */
  score: number | null;
  /** Whether its game has not ended, and could go on. */
  unfinished: boolean;
  begunMs: number;
  finishedMs: number | null;
}

/** The attempts at a challenge, of one player or of all, in the order of their rounds. */
export function attemptsAt(db: Database, { slug }: Challenge, player?: Player): Attempt[] {
  return db.all<Omit<Attempt, "unfinished"> & { unfinished: number }>(
    `SELECT p.name, p.city, round, s.id session,
       iif(finished_ms <= coalesce(closes_ms, finished_ms), score, NULL) score,
       s.id IS NOT NULL AND ${CAN_CONTINUE} unfinished,
       begun_ms begunMs, finished_ms finishedMs
     FROM challenges c JOIN attempts a ON challenge = c.key JOIN players p ON p.key = a.player
       LEFT JOIN sessions s ON s.key = a.session
     WHERE slug = ? AND coalesce(a.player = ?, 1) ORDER BY round`,
    ...[slug, player ? playerKey(player) : null],
  ).map((row) => ({ ...row, unfinished: row.unfinished === 1 }));
}

/** The round that a player would play now: one that they left, or else the first not begun. */
export function nextRound(
  db: Database,
  challenge: Challenge,
  player: Player,
): { round: number; session: string | null } | undefined {
  if (!challenge.open) return;
  const attempts = attemptsAt(db, challenge, player);
  const left = attempts.find(({ unfinished }) => unfinished);
  if (left) return { round: left.round, session: left.session };
  for (let round = 1; round <= challenge.rounds; round++) {
    if (!attempts.some((attempt) => attempt.round === round)) return { round, session: null };
  }
}

/**
 * The stored session of a player's next round, which is begun if need be. Two calls at once give the
 * same one, which only one of them can then hold. Throws if there is nothing that they may play.
 * `looks` are the player's own free options, which hold where the organiser has chosen none.
 */
export function openAttempt(
  db: Database,
  latest: Game,
  given: Challenge,
  player: Player,
  looks?: object,
): { round: number; session: string } {
  if (given.game !== latest.id) {
    throw new InputError(`${given.name} is a challenge of ${given.game}, not of ${latest.id}`);
  }
  return db.transaction(() => {
    if (given.daily) storeChallenge(db, given);
    const challenge = findChallenge(db, given.slug)!, account = findAccount(db, player);
    if (!account) throw new InputError(`${fullName(player)} is not registered`);
    if (!challenge.open) throw new InputError(`${challenge.name} has closed`);
    const next = nextRound(db, challenge, account);
    if (!next) {
      throw new InputError(`${fullName(account)} has played every round of ${challenge.name}`);
    }
    const { round, session } = next;
    if (session) return { round, session };
    const game = underRules(latest, challenge.rules);
    const options = looks
      ? { ...looks, ...changedOptions(game, challenge.options) }
      : challenge.options;
    return { round, session: begin(db, game, { ...challenge, options }, account, round) };
  });
}

function begin(
  db: Database,
  game: Game,
  { slug, options, opensMs }: Challenge,
  player: Player,
  round: number,
): string {
  const { key, seed } = db.get<{ key: number; seed: number }>(
    "SELECT key, seed FROM challenges JOIN rounds ON challenge = key WHERE slug = ? AND round = ?",
    ...[slug, round],
  )!;
  const who = { origin: "live", player: player.name, city: player.city } as const;
  // A game may read the time, so everyone's is told the same.
  const setup = { seed, options, epochMs: opensMs };
  const { log } = new SessionEngine(game, { ...who, ...setup });
  saveSession(db, game, log);
  db.run("UPDATE sessions SET unranked = 'challenge' WHERE id = ?", log.id);
  db.run(
    "INSERT INTO attempts SELECT ?, player_key, ?, key, started_ms, NULL FROM sessions WHERE id = ?",
    ...[key, round, log.id],
  );
  return log.id;
}

/** A player's line in the table of a challenge, or of a season of several. */
export interface Total extends Player {
  /** A tie goes to whoever finished first. */
  rank: number;
  score: number;
  /** The rounds that count. */
  rounds: number;
  /** The score of each round or, in a season, of each challenge. Null where nothing counts. */
  scores: (number | null)[];
  /** The session of each round. A season has none. */
  sessions: (string | null)[];
}

/** Everyone who has begun one of `challenges`, by the sum of their scores. */
export function challengeTable(
  db: Database,
  challenges: readonly Challenge[],
  { sinceMs = -Infinity, untilMs = Infinity } = {},
): Total[] {
  const isSeason = challenges.length !== 1;
  const width = isSeason ? challenges.length : challenges[0].rounds;
  const attempts = challenges.flatMap((challenge, i) =>
    attemptsAt(db, challenge).filter(({ begunMs }) => begunMs >= sinceMs && begunMs < untilMs)
      .map((attempt) => ({ ...attempt, column: isSeason ? i : attempt.round - 1 }))
  );
  const sum = (some: Attempt[]): number => some.reduce((sum, { score }) => sum + score!, 0);
  const lines = [...Map.groupBy(attempts, playerKey).values()].map((own) => {
    const counted = own.filter(({ score }) => score !== null);
    const columns = Array.from({ length: width }, (_, i) => counted.filter((a) => a.column === i));
    const total = {
      name: own[0].name,
      city: own[0].city,
      score: sum(counted),
      rounds: counted.length,
      scores: columns.map((column) => column.length ? sum(column) : null),
      sessions: isSeason ? [] : columns.map((column) => column[0]?.session ?? null),
    };
    return { total, reached: Math.max(own[0].begunMs, ...counted.map((a) => a.finishedMs!)) };
  });
  // Those with no round that counts come last, even where scores can be below 0.
  return lines.sort((a, b) =>
    Math.sign(b.total.rounds) - Math.sign(a.total.rounds) || b.total.score - a.total.score ||
    a.reached - b.reached
  ).map(({ total }, i) => ({ rank: i + 1, ...total }));
}
