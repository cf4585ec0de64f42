import { pathToFileURL } from "node:url";
import { InputError, messageOf, withErrorPlace } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { crashedSession } from "../../replays/session/crash.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import { type Log, shortId, STEP_CAP } from "../../replays/session/log.ts";
import { requireVerified, verify } from "../../replays/session/verify.ts";
import {
  deleteUnlessAllEnded,
  isImported,
  saveAttempt,
} from "../../replays/store/sessions/attempts.ts";
import {
  deleteSession,
  loadSession,
  type SessionWriter,
  writeCost,
} from "../../replays/store/sessions/sessions.ts";
import { withGame } from "../bots/sandbox.ts";
import { type BotSpec, launchOptions, type OpenBot, openBot } from "../bots/spec.ts";
import { AnswerStream } from "../bots/streaming/answer-stream.ts";
import { MODULE } from "../load-game.ts";
import { continuesMidGame } from "./batch-driver.ts";
import { addGames } from "./game-counter.ts";
import {
  GameScheduler,
  type PlayedGame,
  type ScheduledGame,
  type SeatedBot,
} from "./game-scheduler.ts";
import { hasSecretSeeds, mayBeSecret, seedAt } from "./hidden.ts";
import type { GameResult, Plan } from "./plan.ts";
import { sessionId } from "./session-id.ts";
import { isGameOf, slipsIn, storedResult } from "./stored-result.ts";

/** A game, and its result once that is known. */
type Entry = ScheduledGame & {
  result?: GameResult;
  /** Whether some of the game is in the database before it has ended. */
  isPartlyStored?: boolean;
};

/** The most unknown fields that are reported for one bot. */
const MAX_UNKNOWN_FIELDS = 10;

/** A unit with more rows than this is stored in several pieces, which bounds memory use. */
const MAX_HELD_ROWS = 500_000;

/** Plays the seeds that one thread of a batch is given, reusing games that are already stored. */
export class SeedRunner {
  readonly #bots = new Map<string, OpenBot>();
  readonly #schedulers: GameScheduler<Entry>[];
  readonly #writer: SessionWriter | undefined;
  /** A contest's games are stored when their unit ends, since half a unit is of no use. */
  readonly #held: Log[] = [];
  #heldRows = 0;
  /** Unknown fields of the bots' replies that are still to be sent with a result. */
  readonly #newFields: [bot: number, field: string][] = [];
  /** For each bot, the unknown fields that have been seen. */
  readonly #seenFields: Set<string>[];

  /** `writer` is given if the plan is recorded. */
  constructor(readonly game: Game, readonly plan: Plan, writer?: SessionWriter) {
    this.#seenFields = plan.bots.map(() => new Set());
    this.#schedulers = plan.lineups.map((bots) => {
      const seated = bots.map((bot, seat) => {
        const nth = bots.slice(0, seat).filter((other) => other === bot).length;
        return this.#seat(bot, this.#open(bot, nth));
      });
      const stream = this.#createStream(plan.bots[bots[0]]);
      return new GameScheduler(game, plan, seated, (played) => this.#saveResult(played), stream);
    });
    this.#writer = writer;
  }

  /** The most games that any lineup plays at once. */
  get slots(): number {
    return Math.max(...this.#schedulers.map(({ slots }) => slots));
  }

  async play(from: number, count: number): Promise<GameResult[][]> {
    const { game, plan } = this;
    const seeds = Array.from({ length: count }, (_, i) => seedAt(plan, from + i));
    // If a bot is named twice, its identical games share one session.
    const byId = new Map<string, Entry>();
    const columns: Entry[][] = [];
    for (const [i, bots] of plan.lineups.entries()) {
      const identities = plan.record && bots.map((bot) => plan.record!.identities[bot]);
      const ids = identities && seeds.map((seed) => sessionId(game, plan, identities, seed));
      if (ids && plan.contestSeeds) deleteUnlessAllEnded(this.#writer!.db, ids);
      const unplayed: Entry[] = [];
      columns.push(seeds.map((seed, index) => {
        const id = ids?.[index];
        if (id && byId.has(id)) return byId.get(id)!;
        const entry: Entry = id
          ? this.#recordedEntry(seed, id, this.#schedulers[i].seated)
          : { seed, id };
        if (id) byId.set(id, entry);
        if (!entry.result) unplayed.push(entry);
        return entry;
      }));
      addGames(plan.counter, "reused", count - unplayed.length);
      await this.#schedulers[i].play(unplayed).catch((error) => this.#keepCrash(error));
    }
    this.#storeHeld();
    this.#writer?.flush();
    return seeds.map((_, i) => columns.map((entries) => entries[i].result!));
  }

  async close(): Promise<void> {
    await Promise.all([
      ...this.#schedulers.map((scheduler) => scheduler.close()),
      ...this.#bots.values().map((bot) => bot[Symbol.asyncDispose]()),
    ]);
    this.#writer?.flush();
  }

  /**
   * Returns the `nth` copy of a bot, opening it on first use. A bot that fills several seats of one
   * game has a process for each, so no process sees another seat's view.
   */
  #open(bot: number, nth: number): OpenBot {
    const key = `${bot} ${nth}`;
    const { bots, timeoutMs, gameTimeMs } = this.plan;
    if (!this.#bots.has(key)) {
      this.#bots.set(key, openBot(this.game, bots[bot], timeoutMs, { blocking: true, gameTimeMs }));
    }
    return this.#bots.get(key)!;
  }

  #seat(bot: number, open: OpenBot): SeatedBot {
    const { bots, reactionMs, retries, record } = this.plan;
    const { process } = open;
    const seen = this.#seenFields[bot];
    const onUnknownField = (field: string): void => {
      if (seen.has(field) || seen.size === MAX_UNKNOWN_FIELDS) return;
      seen.add(field);
      this.#newFields.push([bot, field]);
    };
    if (process) process.onUnknownField = onUnknownField;
    // The built-in games' own bots read only the view, so no screen is rendered for them.
    const text = this.plan.text && (process !== undefined || !isBuiltIn(this.game));
    const options = { reactionMs, text, retries, dropsNotes: !record, onUnknownField, process };
    return { player: bots[bot].player, open, options };
  }

  /**
   * Returns a stream that runs the games inside a bot file's sandbox, or undefined if that is not
   * allowed. The sandbox learns the seeds, so they must be public, and the game must have no seats.
   */
  #createStream(bot: BotSpec): AnswerStream | undefined {
    const { command, allow } = bot;
    const { game, plan } = this;
    const { options, maxSteps, reactionMs, text, retries } = plan;
    if (!command || !allow || hasSeats(game) || bot.sandbox || plan.gameTimeMs !== undefined) {
      return;
    }
    if (hasSecretSeeds(plan) || mayBeSecret(plan.last)) return;
    const module = MODULE.test(plan.game) ? pathToFileURL(plan.game).href : undefined;
    const settings = {
      game: game.id,
      options,
      maxSteps,
      reactionMs,
      text,
      retries,
      limited: workLimit.on,
    };
    return new AnswerStream(
      withGame(command, module),
      settings,
      plan.timeoutMs,
      launchOptions(bot),
    );
  }

  /** Returns a recorded game's entry, with its stored result or the stored steps to go on from. */
  #recordedEntry(seed: number, id: string, seated: SeatedBot[]): Entry {
    const { db } = this.#writer!;
    const save = (log: Log): void => {
      entry.isPartlyStored = true;
      // A game that has just ended is stored with its result.
      if (log.ending === null) saveAttempt(db, this.game, log);
    };
    // A contest never continues a game, so it has no use for a part of one.
    const entry: Entry = { seed, id, save: this.plan.contestSeeds ? undefined : save };
    const log = loadSession(db, id);
    if (!log) return entry;
    if (!isGameOf(log, this.game, this.plan, seed)) {
      throw new InputError(
        `the stored session ${id} is not the game that its id stands for; delete it`,
      );
    }
    const continues = seated.map(({ options }, seat) => continuesMidGame(log, seat, options));
    // A forfeit may have been caused by the machine or the timeout, so that game is played again,
    // unless it is a contest's or another machine's. A bot that would go on from its illegal answer
    // must not get more tries by that.
    const isIllegal = log.stopped === "bot_illegal" && log.error && continues[log.error.seat ?? 0];
    const stands = log.stopped?.startsWith("bot_") &&
      (isIllegal || this.plan.contestSeeds || isImported(db, id));
    if (log.ending !== null || log.stopped === STEP_CAP || stands) {
      withErrorPlace(`the stored session ${id}`, () => requireVerified(this.game, log));
      entry.result = storedResult(this.game, log);
    } else if (continues.includes(true) && !verify(this.game, log)) {
      Object.assign(entry, { earlier: log, isPartlyStored: true });
    } else deleteSession(db, id);
    return entry;
  }

  /** Stores the session that crashed, if that is what `error` means, and rethrows. */
  #keepCrash(error: unknown): never {
    const log = crashedSession(error)?.log;
    if (!log || !this.#writer) throw error;
    this.#writer.flush();
    saveAttempt(this.#writer.db, this.game, log);
    throw new InputError(`${messageOf(error)}; it is stored as session ${shortId(log.id)}`);
  }

  #hold(log: Log): void {
    this.#held.push(log);
    if ((this.#heldRows += writeCost(log)) > MAX_HELD_ROWS) this.#storeHeld();
  }

  #storeHeld(): void {
    for (const log of this.#held.splice(0)) this.#writer!.add(log);
    this.#heldRows = 0;
  }

  #saveResult({ scheduled, session, failure }: PlayedGame<Entry>): void {
    const { log } = session;
    const score = withErrorPlace(`seed ${log.seed}`, () => session.score);
    if (scheduled.isPartlyStored) saveAttempt(this.#writer!.db, this.game, log);
    else if (this.#writer && this.plan.contestSeeds) this.#hold(log);
    else this.#writer?.add(log);
    addGames(this.plan.counter, "played", 1);
    scheduled.earlier = undefined;
    const result: GameResult = scheduled.result = {
      seed: log.seed,
      steps: log.steps,
      ending: log.ending ?? log.stopped!,
      score: failure ? Math.min(0, score) : score,
    };
    // Absent fields are omitted, which makes results cheaper to send between threads.
    if (log.scores) result.scores = log.scores;
    if (scheduled.id) result.session = scheduled.id;
    if (failure) result.failure = { seat: session.ask.seat ?? 0, message: failure.message };
    if (log.notes) Object.assign(result, slipsIn(log));
    if (this.#newFields.length > 0) result.unknownFields = this.#newFields.splice(0);
  }
}
