import { pathToFileURL } from "node:url";
import { at } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { digest } from "../../replays/session/digest.ts";
import { STEP_CAP } from "../../replays/session/log.ts";
import { restore } from "../../replays/session/restore.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { Database } from "../../replays/store/db/database.ts";
import {
  deleteSession,
  loadSession,
  SessionWriter,
} from "../../replays/store/sessions/sessions.ts";
import { Ahead } from "../bots/ahead/runner.ts";
import { withGame } from "../bots/sandbox.ts";
import { type BotSpec, type OpenBot, openBot } from "../bots/spec.ts";
import { MODULE } from "../load-game.ts";
import { hiddenSeed } from "./hidden.ts";
import { type Fixture, LineupRunner, type Played } from "./lineup.ts";
import type { Plan, Result } from "./plan.ts";

/** A bot could find a seed below this by trying them all. A larger one may be meant as a secret. */
const GUESSABLE = 2 ** 32;

/** A game, and its result once that is known. */
type Entry = Fixture & { result?: Result };

/** One thread's share of a batch: plays the seeds that it is given, unless their games are stored. */
export class SeedRunner {
  readonly #bots = new Map<string, OpenBot>();
  readonly #lineups: LineupRunner<Entry>[];
  readonly #writer: SessionWriter | undefined;

  constructor(readonly game: Game, readonly plan: Plan) {
    this.#lineups = plan.lineups.map((bots) => {
      const seated = bots.map((bot, seat) => {
        const nth = bots.slice(0, seat).filter((other) => other === bot).length;
        return { player: plan.bots[bot].player, open: this.#open(bot, nth) };
      });
      const ahead = this.#ahead(plan.bots[bots[0]]);
      return new LineupRunner(game, plan, seated, (played) => this.#keep(played), ahead);
    });
    this.#writer = plan.record && new SessionWriter(new Database(plan.record.db, "write"), game);
  }

  /** The most games that any lineup plays at once. */
  get slots(): number {
    return Math.max(...this.#lineups.map(({ slots }) => slots));
  }

  async play(from: number, count: number): Promise<Result[][]> {
    const { secret, lineups } = this.plan;
    const seeds = Array.from(
      { length: count },
      (_, i) => secret ? hiddenSeed(secret, from + i) : from + i,
    );
    // A bot that is named twice has one session.
    const byId = new Map<string, Entry>();
    const columns: Entry[][] = [];
    for (const [i, bots] of lineups.entries()) {
      const unplayed: Entry[] = [];
      columns.push(seeds.map((seed) => {
        const id = this.#sessionId(bots, seed);
        if (id && byId.has(id)) return byId.get(id)!;
        const entry = { seed, id, result: id ? this.#stored(id) : undefined };
        if (id) byId.set(id, entry);
        if (!entry.result) unplayed.push(entry);
        return entry;
      }));
      await this.#lineups[i].play(unplayed);
    }
    this.#writer?.flush();
    return seeds.map((_, i) => columns.map((entries) => entries[i].result!));
  }

  async close(): Promise<void> {
    await Promise.all([
      ...this.#lineups.map((lineup) => lineup.close()),
      ...this.#bots.values().map((bot) => bot[Symbol.asyncDispose]()),
    ]);
    using _db = this.#writer?.db;
    this.#writer?.flush();
  }

  /** A bot has a process for each seat that it fills in one game, so none sees another's view. */
  #open(bot: number, nth: number): OpenBot {
    const key = `${bot} ${nth}`, { bots, timeoutMs } = this.plan;
    if (!this.#bots.has(key)) this.#bots.set(key, openBot(this.game, bots[bot], timeoutMs));
    return this.#bots.get(key)!;
  }

  /** A bot file plays ahead where the game would tell it nothing that it could not work out. */
  #ahead({ command, allow }: BotSpec): Ahead | undefined {
    const { game, plan } = this, { options, maxSteps, reactionMs } = plan;
    if (!command || !allow || hasSeats(game) || plan.secret || plan.last >= GUESSABLE) return;
    const module = MODULE.test(plan.game) ? pathToFileURL(plan.game).href : undefined;
    const order = { game: game.id, options, maxSteps, reactionMs, limited: workLimit.on };
    return new Ahead(withGame(command, module), order, plan.timeoutMs);
  }

  /** It follows from all that decides the game, so any machine can tell that it was played. */
  #sessionId(bots: number[], seed: number): string | undefined {
    const { game, plan: { options, maxSteps, reactionMs, record } } = this;
    if (!record) return;
    const identities = bots.map((bot) => record.identities[bot]);
    return digest(game.id, game.rules, options, ...identities, seed, maxSteps, reactionMs)
      .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  }

  #stored(id: string): Result | undefined {
    const { db } = this.#writer!;
    const log = loadSession(db, id);
    if (!log) return;
    // A forfeit may have been the machine's or the time limit's, so that game is played again.
    if (log.ending === null && log.stopped !== STEP_CAP) return void deleteSession(db, id);
    at(`the stored session ${id}`, () => requireVerified(this.game, log));
    const score = log.score ?? restore(this.game, log).score;
    const { seed, steps, ending, scores } = log;
    return { seed, steps, ending: ending ?? STEP_CAP, score, scores, session: id, reused: true };
  }

  #keep({ fixture, session, failure }: Played<Entry>): void {
    const { log } = session;
    const score = at(`seed ${log.seed}`, () => session.score);
    this.#writer?.add(log);
    const result: Result = fixture.result = {
      seed: log.seed,
      steps: log.steps,
      ending: log.ending ?? log.stopped!,
      score: failure ? Math.min(0, score) : score,
    };
    // Fields that are left out cost nothing to send between threads.
    if (log.scores) result.scores = log.scores;
    if (fixture.id) result.session = fixture.id;
    if (failure) result.failure = { seat: session.ask.seat ?? 0, message: failure.message };
  }
}
