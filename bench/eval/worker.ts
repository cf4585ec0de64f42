// One job of a batch: plays the seeds that it is sent.

import { at, InputError, messageOf } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { workLimit, WorkLimitError } from "../../games/work-limit.ts";
import { Cursor } from "../../replays/cursor.ts";
import { digest } from "../../replays/digest.ts";
import { GameError } from "../../replays/errors.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { Forfeit } from "../../replays/play/driver.ts";
import { playOn, STEP_CAP } from "../../replays/play/loop.ts";
import { Session } from "../../replays/session.ts";
import { Database } from "../../replays/store/database.ts";
import { deleteSession, loadSession, SessionWriter } from "../../replays/store/sessions.ts";
import { requireVerified } from "../../replays/verify.ts";
import { type OpenBot, openBot } from "../bots/spec.ts";
import { loadGame } from "../load-game.ts";
import { hiddenSeed } from "./hidden.ts";
import { ERRORS, type Plan, type Reply, type Request, type Result } from "./plan.ts";

class Job {
  readonly #bots: OpenBot[];
  readonly #writer: SessionWriter | undefined;

  constructor(readonly game: Game, readonly plan: Plan) {
    this.#bots = plan.bots.map((spec) => openBot(game, spec, plan.timeoutMs));
    this.#writer = plan.record && new SessionWriter(new Database(plan.record.db, "write"), game);
  }

  async play(from: number, count: number): Promise<Result[][]> {
    const { secret, bots, record } = this.plan;
    const chunk: Result[][] = [];
    for (let i = 0; i < count; i++) {
      const seed = secret ? hiddenSeed(secret, from + i) : from + i;
      const results: Result[] = [];
      for (let bot = 0; bot < bots.length; bot++) {
        const id = record && this.#sessionId(record.identities[bot], seed);
        // A bot that is named twice has one session.
        const known = id && (results.find(({ session }) => session === id) ?? this.#stored(id));
        results.push(known || await this.#playOne(bot, seed, id));
      }
      chunk.push(results);
    }
    this.#writer?.flush();
    return chunk;
  }

  /** It follows from all that decides the game, so any machine can tell that it was played. */
  #sessionId(bot: string, seed: number): string {
    const { game, plan: { options, maxSteps, reactionMs } } = this;
    return digest(game.id, game.rules, options, bot, seed, maxSteps, reactionMs)
      .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  }

  #stored(id: string): Result | undefined {
    const { db } = this.#writer!;
    const log = loadSession(db, id);
    if (!log) return;
    // A forfeit may have been the machine's or the time limit's, so that game is played again.
    if (log.ending === null && log.stopped !== STEP_CAP) return void deleteSession(db, id);
    at(`the stored session ${id}`, () => requireVerified(this.game, log));
    const score = log.score ?? new Cursor(this.game, log).seek(Infinity).session.score;
    const { seed, steps, ending } = log;
    return { seed, steps, ending: ending ?? STEP_CAP, score, session: id, reused: true };
  }

  async #playOne(bot: number, seed: number, id: string | undefined): Promise<Result> {
    const { game, plan: { bots, options, maxSteps, reactionMs } } = this;
    try {
      const header = { id, origin: "bot", player: bots[bot].player, options, seed } as const;
      const session = new Session(game, { ...header, epochMs: 0 }, { rows: id !== undefined });
      const driver = new BotDriver(session, this.#bots[bot].bot, reactionMs);
      let failure: Forfeit | undefined;
      await playOn(session, driver, { maxSteps }).catch((error) => {
        if (!(error instanceof Forfeit)) throw error;
        failure = error;
      });
      const { log } = session;
      this.#writer?.add(log);
      return {
        seed,
        steps: log.steps,
        ending: log.ending ?? log.stopped!,
        score: failure ? Math.min(0, session.score) : session.score,
        session: id,
        failure: failure?.message,
      };
    } catch (error) {
      if (error instanceof WorkLimitError) throw error.at(`seed ${seed}`);
      throw error instanceof GameError ? new InputError(`seed ${seed}: ${error.message}`) : error;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#bots.map((bot) => bot[Symbol.asyncDispose]()));
    using _db = this.#writer?.db;
    this.#writer?.flush();
  }
}

let job: Promise<Job> | undefined;

async function answer(request: Request): Promise<Reply> {
  if (request === "stop") {
    await job?.then((open) => open.close(), () => {});
    return "stopped";
  }
  workLimit.on = request.limited;
  try {
    job ??= loadGame(request.plan.game).then((game) => new Job(game, request.plan));
    return { results: await (await job).play(request.from, request.count) };
  } catch (error) {
    return { error: messageOf(error), kind: ERRORS.findIndex((Kind) => error instanceof Kind) };
  }
}

const port = self as unknown as Worker;
port.onmessage = async ({ data }: MessageEvent<Request>) => port.postMessage(await answer(data));
