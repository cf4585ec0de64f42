// Challenges: a game with the same secret seeds for everyone, until a closing time.

import { InputError, quote } from "../../../games/core/errors.ts";
import { type Game, hasSeats } from "../../../games/core/game.ts";
import { freshSeed } from "../../session/header.ts";
import { foldName, readName } from "../../session/names.ts";
import type { Database } from "../db/database.ts";

/** A challenge's public details. The seeds are not included, so every field is safe to show. */
export interface Challenge {
  name: string;
  /** The name reduced to `a-z`, `0-9` and `-`, for URLs, file names and look-ups. */
  slug: string;
  game: string;
  rules: number;
  options: unknown;
  rounds: number;
  opensMs: number;
  /** Null if it is open until the organiser closes it. */
  closesMs: number | null;
  open: boolean;
  daily: boolean;
  /** Whether it is a contest: a challenge whose entrants are bots. */
  bots: boolean;
}

const MAX_NAME_LENGTH = 40;
const DAILY = /^daily(-|$)/;

/** An SQL expression for the key of the challenge whose slug is the parameter. */
export const KEY_OF_SLUG = "(SELECT key FROM challenges WHERE slug = ?)";

/** A condition on a row of `challenges`: the challenge has not closed. */
export const OPEN = "coalesce(closes_ms > unixepoch('subsec') * 1000, 1)";

/**
 * A condition on a row of `sessions`: the session uses the seed of a round of an open challenge.
 * This matches attempts, and also their branches and copies.
 */
export const SECRET: string = seedOfChallenge(OPEN);

/**
 * Returns a condition on a row of `sessions`: its seed is a round's, in a challenge that meets
 * `condition`. It costs one look-up, however many rounds there are.
 */
export function seedOfChallenge(condition: string): string {
  return `(EXISTS (
    SELECT 1 FROM (SELECT seed round_seed, challenge FROM rounds)
      CROSS JOIN challenges c ON c.key = challenge
    WHERE round_seed = seed AND ${condition}))`;
}

/** Whether a session must be hidden from everyone except its player. See {@link SECRET}. */
export function isSecret(db: Database, { seed }: { seed: number }): boolean {
  return db.get(`SELECT 1 FROM (SELECT ? seed) WHERE ${SECRET}`, seed) !== undefined;
}

function slugOf(name: string): string {
  return foldName(name).normalize("NFD").replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "").replace(/[^a-z0-9-]/gu, (letter) => letter.codePointAt(0)!.toString(36));
}

function challengesWhere(
  db: Database,
  condition: string,
  ...values: (string | number)[]
): Challenge[] {
  return db.all<Omit<Challenge, "open" | "bots"> & { options: string; open: number; bots: number }>(
    `SELECT name, slug, game, rules, options,
       (SELECT coalesce(max(round), 0) FROM rounds WHERE challenge = key) rounds,
       key IN (SELECT challenge FROM contests) bots,
       opens_ms opensMs, closes_ms closesMs, ${OPEN} open
     FROM challenges WHERE ${condition} ORDER BY key DESC`,
    ...values,
  ).map((row) => ({
    ...row,
    options: JSON.parse(row.options),
    open: row.open === 1,
    daily: DAILY.test(row.slug),
    bots: row.bots === 1,
  }));
}

/** Returns the stored challenges, latest first. A daily one is stored once someone starts it. */
export function listChallenges(db: Database): Challenge[] {
  return challengesWhere(db, "1");
}

/**
 * Returns the challenge that the session `id` is an attempt at, or the contest that it counts in.
 */
export function challengeOf(db: Database, id: string): Challenge | undefined {
  const session = "session = (SELECT key FROM sessions WHERE id = ?)";
  const keys = `SELECT challenge FROM attempts WHERE ${session}
    UNION ALL SELECT challenge FROM entry_games JOIN entries e ON e.key = entry WHERE ${session}`;
  return challengesWhere(db, `key IN (${keys})`, id, id)[0];
}

/** Returns the contest that has a round with this seed, if any. */
export function contestWithSeed(db: Database, seed: number): Challenge | undefined {
  const keys = "SELECT challenge FROM rounds JOIN contests USING (challenge) WHERE seed = ?";
  return challengesWhere(db, `key IN (${keys})`, seed)[0];
}

/** Returns a game's daily challenge for a day, in local time. It may not be stored. */
export function dailyOf(db: Database, game: Game, when = new Date()): Challenge {
  const year = when.getFullYear();
  const month = when.getMonth();
  const day = when.getDate();
  const closesMs = new Date(year, month, day + 1).getTime();
  const date = new Date(Date.UTC(year, month, day)).toJSON().slice(0, 10);
  const name = `daily-${game.id}-${date}`;
  const slug = slugOf(name);
  return challengesWhere(db, "slug = ?", slug)[0] ?? {
    name,
    slug,
    game: game.id,
    rules: game.rules,
    options: game.options({}),
    rounds: 1,
    opensMs: new Date(year, month, day).getTime(),
    closesMs,
    open: closesMs > Date.now(),
    daily: true,
    bots: false,
  };
}

/** Finds the daily challenge of an earlier day by its slug, even if nobody played it. */
export function findPastDaily(
  db: Database,
  slug: string,
  games: readonly Game[],
): Challenge | undefined {
  const day = new Date(`${slug.slice(-10)}T12:00`);
  if (!/-\d{4}-\d\d-\d\d$/.test(slug) || Number.isNaN(day.getTime())) return;
  return games.filter((game) => !hasSeats(game)).map((game) => dailyOf(db, game, day))
    .find((daily) => daily.slug === slug && !daily.open);
}

/**
 * Finds a challenge by name or slug. Today's daily challenge for any of `games` is also found as
 * `daily-GAME`, or as `daily` if `games` has only one game.
 */
export function findChallenge(
  db: Database,
  name: string,
  games: readonly Game[] = [],
): Challenge | undefined {
  const slug = slugOf(name);
  const [stored] = challengesWhere(db, "slug = ?", slug);
  if (stored || !DAILY.test(slug)) return stored;
  const dailies = games.filter((game) => !hasSeats(game)).map((game) => dailyOf(db, game));
  if (slug === "daily" && games.length === 1) return dailies[0];
  return dailies.find((daily) => slug === daily.slug || slug === slugOf(`daily-${daily.game}`));
}

/** Stores a challenge and draws its seeds. Returns false if its name is taken. */
export function storeChallenge(
  db: Database,
  challenge: Omit<Challenge, "open" | "daily" | "bots">,
): boolean {
  const { slug, name, game, rules, options, rounds, opensMs, closesMs } = challenge;
  return db.transaction(() => {
    if (db.get("SELECT 1 FROM challenges WHERE slug = ?", slug)) return false;
    const key = db.insert(
      "INSERT INTO challenges VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
      slug,
      name,
      game,
      rules,
      JSON.stringify(options ?? {}),
      opensMs,
      closesMs,
    );
    const seeds = new Set<number>();
    // A spreadsheet keeps 15 digits.
    while (seeds.size < rounds) seeds.add(freshSeed() % 1e15);
    const sql = "INSERT INTO rounds SELECT ?, key + 1, value FROM json_each(?)";
    db.run(sql, key, JSON.stringify([...seeds]));
    return true;
  });
}

export function requireSolo(game: Game, advice = ""): void {
  if (hasSeats(game)) {
    throw new InputError(`a challenge is for one player, and ${game.id} has seats${advice}`);
  }
}

/** Throws if `challenge` is a contest, which no person may play. */
export function requireForPeople({ bots, name }: Challenge): void {
  if (bots) throw new InputError(`${name} is a contest for bots, so people cannot play it`);
}

/** Returns whether the challenges are contests. Throws if only some are. */
export function areContests(challenges: readonly Challenge[]): boolean {
  const contest = challenges.find(({ bots }) => bots);
  const other = challenges.find(({ bots }) => !bots);
  if (!contest || !other) return contest !== undefined;
  throw new InputError(
    `${contest.name} is for bots and ${other.name} is for people, so they cannot be added up`,
  );
}

export function createChallenge(
  db: Database,
  typed: string,
  game: Game,
  { options = {}, rounds = 1, closesMs = null, bots = false }: Partial<Challenge> = {},
): Challenge {
  if (!bots) requireSolo(game, "; --bots makes a contest for bots");
  const name = readName(typed, MAX_NAME_LENGTH);
  const slug = slugOf(name);
  if (!slug) throw new InputError("it must have a letter or a digit");
  if (DAILY.test(slug)) throw new InputError('"daily" begins the names of the daily challenges');
  const setup = { game: game.id, rules: game.rules, options: game.options(options), rounds };
  return db.transaction(() => {
    if (!storeChallenge(db, { name, slug, ...setup, opensMs: Date.now(), closesMs })) {
      const taken = findChallenge(db, slug)!.name;
      throw new InputError(`there is a challenge called ${quote(taken)} already`);
    }
    if (bots) {
      const sql = `INSERT INTO contests VALUES (${KEY_OF_SLUG}, ?, NULL)`;
      db.run(sql, slug, hasSeats(game) ? game.seats : 1);
    }
    return findChallenge(db, slug)!;
  });
}

/** Closes a challenge unless it is already closed, and returns the updated challenge. */
export function closeChallenge(db: Database, challenge: Challenge): Challenge {
  db.transaction(() => {
    storeChallenge(db, challenge);
    const sql = `UPDATE challenges SET closes_ms = ? WHERE slug = ? AND ${OPEN}`;
    db.run(sql, Date.now(), challenge.slug);
  });
  return findChallenge(db, challenge.slug)!;
}

/**
 * Moves the deadline of an open challenge, or removes it if `closesMs` is null, and returns the
 * updated challenge.
 */
export function moveDeadline(
  db: Database,
  challenge: Challenge,
  closesMs: number | null,
): Challenge {
  const { name, slug, daily } = challenge;
  if (daily) throw new InputError(`${name} is a daily challenge, which always closes at midnight`);
  if (!db.run(`UPDATE challenges SET closes_ms = ? WHERE slug = ? AND ${OPEN}`, closesMs, slug)) {
    throw new InputError(
      `${name} has closed and cannot open again, because its seeds and replays are public now; ` +
        "`reprise challenge create` makes a new one",
    );
  }
  return findChallenge(db, slug)!;
}

/** Counts the players who have begun a round of a challenge, or the entries of a contest. */
export function countEntrants(db: Database, { slug, bots }: Challenge): number {
  const entrants = bots
    ? "count(*) count FROM entries"
    : "count(DISTINCT player) count FROM attempts";
  return db.get<{ count: number }>(
    `SELECT ${entrants} WHERE challenge = ${KEY_OF_SLUG}`,
    slug,
  )!.count;
}
