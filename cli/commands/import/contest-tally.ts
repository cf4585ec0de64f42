// Decides which imported games count in one contest, and why the others do not.

import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { sessionId } from "../../../bench/eval/session-id.ts";
import { type GameSetup, isGameOf, storedResult } from "../../../bench/eval/stored-result.ts";
import { blockSize } from "../../../bench/eval/units.ts";
import type { Game } from "../../../games/core/game.ts";
import { type Log, STEP_CAP } from "../../../replays/session/log.ts";
import { type Challenge, findChallenge } from "../../../replays/store/club/challenges.ts";
import {
  type ContestCopy,
  isCounted,
  latestSettings,
} from "../../../replays/store/contests/copies.ts";
import {
  entriesOf,
  type Entry,
  saveEntry,
  saveSettings,
  seedsOf,
} from "../../../replays/store/contests/entries.ts";
import { type ContestGame, countGames } from "../../../replays/store/contests/games.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { loadSession } from "../../../replays/store/sessions/sessions.ts";
import type { LongTask } from "../../process/long-task.ts";
import type { ContestSettings } from "../eval/contest-settings.ts";

const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const SETTINGS: v.GenericSchema<ContestSettings> = v.object({
  limits: v.object({
    maxSteps: whole,
    reaction: whole,
    timeout: whole,
    gameTime: whole,
    memory: whole,
    text: v.boolean(),
    retries: whole,
    allow: v.array(v.string()),
  }),
  sandbox: v.boolean(),
});

const CLOSED = "the contest has closed, and its seeds are public";
const HALF_BLOCK = "the rest of their block of rounds is missing, so eval plays it again";

/** What an import has done for one contest. */
export interface ContestSummary {
  challenge: string;
  /** The games that count now, and did not before. */
  counted: number;
  /** The games that counted already. */
  known: number;
  /** How many of the counted games were played with --no-sandbox. */
  unsandboxed: number;
  uncounted: { reason: string; games: number }[];
}

/** The imported games of one lineup on one block of rounds, which count together or not at all. */
interface Block {
  game: Game;
  lineup: Entry[];
  seeds: number[];
  /** How many of its games were imported. A game that came twice is two. */
  games: number;
  sandbox: boolean;
}

export class ContestTally {
  readonly summary: ContestSummary;
  readonly #seeds: number[];
  /** Each seed's index in `#seeds`. */
  readonly #rounds: Map<number, number>;
  readonly #entries: Map<string, Entry>;
  /** A contest takes entries from its parts only if it had none: a withdrawn one must stay out. */
  readonly #takesEntries: boolean;
  readonly #blocks = new Map<string, Block>();
  #settings: ContestSettings | undefined;
  /** The contest as the database that is being imported has it. */
  #source: { settings: ContestSettings; entries: Entry[] } | undefined;

  constructor(readonly db: Database, readonly contest: Challenge) {
    this.summary = { challenge: contest.name, counted: 0, known: 0, unsandboxed: 0, uncounted: [] };
    this.#seeds = seedsOf(db, contest);
    this.#rounds = new Map(this.#seeds.map((seed, index) => [seed, index]));
    this.#entries = new Map(entriesOf(db, contest).map((entry) => [entry.name, entry]));
    this.#takesEntries = this.#entries.size === 0 && contest.open;
    if (this.#entries.size > 0) this.#settings = latestSettings(db, contest);
  }

  /** Only a copy of this very contest has its secret seeds. */
  isCopy({ seeds }: ContestCopy): boolean {
    return isDeepStrictEqual(seeds, this.#seeds);
  }

  /** Says which copy the next games come from, if any, and takes its entries if they are wanted. */
  setSource(copy?: ContestCopy): void {
    const { db, contest } = this;
    const { success, output: settings } = v.safeParse(SETTINGS, copy?.settings);
    this.#source = copy && success ? { settings, entries: copy.entries } : undefined;
    if (!this.#source || !this.#takesEntries) return;
    if (!this.#settings) saveSettings(db, contest, this.#settings = this.#source.settings);
    if (!this.#hasSourceLimits()) return;
    for (const { name, identity, error } of this.#source.entries) {
      if (error !== null || this.#entries.has(name)) continue;
      // Its path is the other machine's, and nothing that an import brings is ever run.
      this.#entries.set(name, saveEntry(db, contest, { name, identity, source: null, error }));
    }
  }

  /** Notes a verified session on one of the contest's seeds, which has been stored. */
  add(game: Game, log: Log): void {
    if (isCounted(this.db, log.id)) return void this.summary.known++;
    const names = log.seats?.map(({ player }) => player) ?? [log.player];
    const reason = this.#whyNot(game, log, names);
    if (reason) return this.reject(reason, 1);
    const size = blockSize(this.#seeds.length);
    const from = size * Math.floor(this.#rounds.get(log.seed)! / size);
    const key = JSON.stringify([from, names]);
    const block = this.#blocks.get(key) ?? {
      game,
      lineup: names.map((name) => this.#entries.get(name)!),
      seeds: this.#seeds.slice(from, from + size),
      games: 0,
      sandbox: this.#source?.settings.sandbox ?? true,
    };
    block.games++;
    this.#blocks.set(key, block);
  }

  reject(reason: string, games: number): void {
    const earlier = this.summary.uncounted.find((other) => other.reason === reason);
    if (earlier) earlier.games += games;
    else this.summary.uncounted.push({ reason, games });
  }

  /** Counts each block that is whole now, whichever imports its games came with. */
  async countBlocks(task: LongTask): Promise<void> {
    const { db, contest, summary } = this;
    for (const block of this.#blocks.values()) {
      await task.pause();
      task.done += block.games;
      const games = block.seeds.map((seed) => this.#storedGame(block, seed));
      if (!games.every((game) => game !== undefined)) this.reject(HALF_BLOCK, block.games);
      else if (!findChallenge(db, contest.slug)?.open) this.reject(CLOSED, block.games);
      else {
        const counted = countGames(db, contest, games);
        summary.counted += counted;
        summary.known += Math.max(0, block.games - counted);
        if (block.sandbox) continue;
        summary.unsandboxed += counted;
        saveSettings(db, contest, { ...this.#settings, sandbox: false });
      }
    }
  }

  #whyNot(game: Game, log: Log, names: string[]): string | undefined {
    if (!this.contest.open) return CLOSED;
    if (this.#settings && !this.#hasSourceLimits()) {
      return "they were played under other limits than the contest has here";
    }
    const unknown = names.find((name) => this.#entries.get(name)?.error !== null);
    if (unknown !== undefined) return `${unknown} is not entered here`;
    const lineup = names.map((name) => this.#entries.get(name)!);
    if (log.id !== this.#idOf(game, lineup, log.seed)) {
      const changed = this.#source?.entries.find(({ name, identity }) =>
        names.includes(name) && identity !== this.#entries.get(name)!.identity
      );
      return changed
        ? `another version of ${changed.name} is entered here`
        : "they are not games of the entries as they are entered here";
    }
    if (!this.#isPlayedOut(game, log, log.seed)) return "they are not whole games of this contest";
  }

  #hasSourceLimits(): boolean {
    return !this.#source || isDeepStrictEqual(this.#source.settings.limits, this.#settings?.limits);
  }

  get #setup(): GameSetup {
    const { maxSteps, reaction } = this.#settings!.limits;
    return { options: this.contest.options, maxSteps, reactionMs: reaction };
  }

  #idOf(game: Game, lineup: Entry[], seed: number): string {
    return sessionId(game, this.#setup, lineup.map(({ identity }) => identity), seed);
  }

  #isPlayedOut(game: Game, log: Log, seed: number): boolean {
    const { ending, stopped } = log;
    const isOver = ending !== null || stopped === STEP_CAP || /^bot_/.test(stopped ?? "");
    return isOver && game.id === this.contest.game && isGameOf(log, game, this.#setup, seed);
  }

  #storedGame({ game, lineup }: Block, seed: number): ContestGame | undefined {
    const log = loadSession(this.db, this.#idOf(game, lineup, seed));
    if (!log || !this.#isPlayedOut(game, log, seed)) return;
    return { ...storedResult(game, log), session: log.id, lineup };
  }
}
