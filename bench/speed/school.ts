// Builds the database of a school that has played for a year. A few of its games are really played.
// The rest are copies of those under other ids, players and dates, so every session verifies.

import { builtInBots } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { HeaderInit, Seat } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import type { Player } from "../../replays/session/names.ts";
import { storeChallenge } from "../../replays/store/club/challenges.ts";
import {
  addAttempt,
  copySession,
  roundsOf,
  sessionKey,
  setOwner,
  writeInBulk,
} from "../../replays/store/club/made-up.ts";
import { hashPassword } from "../../replays/store/club/passwords.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { saveSession } from "../../replays/store/sessions/sessions.ts";

export interface SchoolSize {
  players: number;
  challenges: number;
  /** Single-player sessions, including the attempts at challenges. */
  sessions: number;
  matches: number;
  /** One in this many sessions is really played. */
  copies: number;
  /** The length of the one long flight, in ticks. With 0 there is none. */
  longFlight: number;
}

export const YEAR: SchoolSize = {
  players: 600,
  challenges: 40,
  sessions: 200_000,
  matches: 20_000,
  copies: 25,
  longFlight: 720_000,
};
export const TENTH: SchoolSize = {
  ...YEAR,
  players: 60,
  challenges: 4,
  sessions: 20_000,
  matches: 2000,
};

export const CLASS_SIZE = 30;
/** Every pupil's password. */
export const PASSWORD = "kodu-rime-tavo";
/** The id of the long flight. It is unfinished, and belongs to the first pupil. */
export const LONG_FLIGHT = "f1f1f1f1-0000-4000-8000-000000000000";

const DAY_MS = 86_400_000;
const YEAR_MS = 280 * DAY_MS;
const ROUNDS = 3;
/** One in this many pupils plays each challenge. */
const PUPILS_PER_ENTRANT = 4;

/** Returns the pupil with this index. A pupil's city is their class. */
export function pupil(index: number): Player {
  return { name: `Pupil ${index + 1}`, city: `Class ${Math.floor(index / CLASS_SIZE) + 1}` };
}

interface Kind {
  game: Game;
  bot: string;
  who: "pupil" | "guest" | "bot";
  /** The game is left unfinished after this many steps. */
  leftAfter?: number;
}

/** The kinds of single-player session, each with its share in per cent. */
const SHARES: [number, Kind][] = [
  [58, { game: flappy, bot: "simple", who: "pupil" }],
  [18, { game: fury, bot: "best", who: "pupil" }],
  [8, { game: oregon, bot: "best", who: "pupil" }],
  [1, { game: fury, bot: "best", who: "pupil", leftAfter: 2 }],
  [2, { game: oregon, bot: "best", who: "pupil", leftAfter: 12 }],
  [5, { game: flappy, bot: "simple", who: "guest" }],
  [3, { game: fury, bot: "random", who: "guest" }],
  [3, { game: flappy, bot: "simple", who: "bot" }],
  [2, { game: fury, bot: "best", who: "bot" }],
];
const KINDS = SHARES.flatMap(([share, kind]) => Array<Kind>(share).fill(kind));
const MATCH: Kind = { game: duel, bot: "best", who: "pupil" };
const CHALLENGE_KINDS = SHARES.slice(0, 3).map(([, kind]) => kind);

/** Lets a bot play at most `maxSteps` steps, and leaves the session as a person would leave it. */
async function playSteps(session: SessionEngine, bot: string, maxSteps?: number): Promise<void> {
  await playOn(session, new BotDriver(session, builtInBots(session.game).get(bot)!), { maxSteps });
  session.log.stopped = null;
}

/** Adds a session that starts at the given time. */
type AddSession = (startedMs: number) => Promise<unknown>;

class SchoolBuilder {
  readonly #rng = new SeededRng(1);
  /** The keys of the sessions that were really played, by kind or by a round's seed. */
  readonly #originals = new Map<Kind | number, number[]>();

  constructor(readonly db: Database, readonly size: SchoolSize) {}

  /** Adds one challenge, and the sessions from its opening to the next one's. */
  async addPeriod(index: number, opensMs: number, lengthMs: number): Promise<void> {
    const { players, challenges, sessions, matches } = this.size;
    const attempts = this.#addChallenge(index, opensMs, lengthMs);
    const games = Math.round(sessions / challenges) - attempts.length;
    const duels = Math.round(matches / challenges);
    const jobs = [
      ...attempts,
      ...Array.from({ length: games }, () => (startedMs: number) => {
        const kind = KINDS[this.#below(KINDS.length)];
        return this.#add(kind, [this.#seat(kind, this.#below(players))], { startedMs });
      }),
      ...Array.from({ length: duels }, () => (startedMs: number) => {
        const first = this.#below(players);
        const pair = [first, (first + 1 + this.#below(players - 1)) % players];
        return this.#add(MATCH, pair.map((i) => this.#seat(MATCH, i)), { startedMs });
      }),
    ];
    const shuffled = jobs.map((job) => ({ job, order: this.#below(2 ** 32) }))
      .sort((a, b) => a.order - b.order);
    for (const [i, { job }] of shuffled.entries()) {
      await job(Math.round(opensMs + i / jobs.length * lengthMs));
    }
  }

  /** Stores a challenge that lasts two periods. Returns a function to add each attempt at it. */
  #addChallenge(index: number, opensMs: number, lengthMs: number): AddSession[] {
    const { db, size } = this;
    const kind = CHALLENGE_KINDS[index % CHALLENGE_KINDS.length];
    const { game } = kind;
    const slug = `week-${index + 1}`;
    storeChallenge(db, {
      name: `Week ${index + 1}`,
      slug,
      game: game.id,
      rules: game.rules,
      options: game.options({}),
      rounds: ROUNDS,
      opensMs,
      closesMs: opensMs + 2 * lengthMs,
    });
    const rounds = roundsOf(db, slug);
    const entrants = Array.from({ length: size.players }, (_, i) => i)
      .filter((i) => (i + index) % PUPILS_PER_ENTRANT === 0);
    return entrants.flatMap((entrant) =>
      rounds.map((round) => async (startedMs: number) => {
        const header = { startedMs, seed: round.seed, epochMs: opensMs };
        const session = await this.#add(kind, [this.#seat(kind, entrant)], header);
        addAttempt(db, round, pupil(entrant), session);
      })
    );
  }

  /** Plays or copies one session, and returns its key. */
  async #add(
    kind: Kind,
    seats: Seat[],
    header: Partial<HeaderInit> & { startedMs: number },
  ): Promise<number> {
    const { db, size: { copies } } = this;
    const originals = this.#originals.get(header.seed ?? kind) ?? [];
    this.#originals.set(header.seed ?? kind, originals);
    let key: number;
    if (originals.length > 0 && this.#below(copies) > 0) {
      const recent = originals.at(-1 - this.#below(Math.min(originals.length, copies)))!;
      key = copySession(db, recent, seats, header.startedMs);
    } else {
      const log = await this.#play(kind, { ...seats[0], seats, ...header });
      saveSession(db, kind.game, log);
      key = sessionKey(db, log.id);
      originals.push(key);
    }
    if (kind.who === "pupil") setOwner(db, key);
    if (kind.who === "guest") setOwner(db, key, `guest-${this.#below(this.size.players)}`);
    return key;
  }

  async #play({ game, bot, leftAfter }: Kind, header: HeaderInit): Promise<Log> {
    const session = new SessionEngine(game, header);
    await playSteps(session, bot, game === flappy ? 40 + this.#below(700) : leftAfter);
    // A flight ends because its player stops flapping.
    while (session.ask.kind === "tick" && !session.outcome) session.answer(session.ask.idle, null);
    return session.log;
  }

  #seat({ who, bot }: Kind, index: number): Seat {
    if (who === "bot") return { origin: "bot", player: bot, city: null };
    if (who === "guest") return { origin: "live", player: "guest", city: null };
    const { name, city } = pupil(index);
    return { origin: "live", player: name, city };
  }

  #below(limit: number): number {
    return this.#rng.int("school", 0, limit - 1);
  }
}

async function addLongFlight(db: Database, ticks: number, startedMs: number): Promise<void> {
  const { name, city } = pupil(0);
  // These gaps are so wide that the bot never crashes.
  const options = { roll_range: 100 };
  const header = { id: LONG_FLIGHT, player: name, city, options, startedMs };
  const session = new SessionEngine(flappy, { origin: "live", ...header });
  await playSteps(session, "simple", ticks);
  saveSession(db, flappy, session.log);
  setOwner(db, sessionKey(db, LONG_FLIGHT));
}

/** Creates a school's database at `path`. Its year ends now, and its last challenge is open. */
export async function buildSchool(path: string, size: SchoolSize): Promise<void> {
  using db = new Database(path, "write");
  const endMs = Date.now() - DAY_MS / 2;
  const startMs = endMs - YEAR_MS;
  const password = await hashPassword(PASSWORD);
  for (let i = 0; i < size.players; i++) register(db, { ...pupil(i), password });
  const builder = new SchoolBuilder(db, size);
  const lengthMs = Math.floor(YEAR_MS / size.challenges);
  for (let i = 0; i < size.challenges; i++) {
    await writeInBulk(db, () => builder.addPeriod(i, startMs + i * lengthMs, lengthMs));
  }
  if (size.longFlight > 0) await addLongFlight(db, size.longFlight, endMs);
}
