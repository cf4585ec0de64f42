// One job of a batch: plays the seeds that it is sent.

import { at, messageOf, StorageError } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { Cursor } from "../../replays/cursor.ts";
import { playOut } from "../../replays/play.ts";
import { type Session, startSession } from "../../replays/session.ts";
import { Database } from "../../replays/store/database.ts";
import { deleteSession, loadSession, saveSession } from "../../replays/store/sessions.ts";
import { requireVerified } from "../../replays/verify.ts";
import { BotFailure } from "../bot.ts";
import { type OpenBot, openBot, playerName } from "../bots/spec.ts";
import { derivedSeed, digest } from "../digest.ts";
import { loadGame } from "../games.ts";
import { botSource } from "../source.ts";
import type { Plan, Reply, Request, Result } from "./plan.ts";

class Job {
  readonly #bots: OpenBot[];
  readonly #db: Database | undefined;

  constructor(readonly game: Game, readonly plan: Plan) {
    this.#bots = plan.bots.map((spec) => openBot(game, spec, plan.timeoutMs));
    this.#db = plan.record && new Database(plan.record.db, "write");
  }

  async play(from: number, count: number): Promise<Result[][]> {
    const { secret, bots } = this.plan;
    const results: Result[][] = [];
    for (let i = 0; i < count; i++) {
      const seed = secret ? derivedSeed(secret, from + i) : from + i;
      results.push([]);
      for (let bot = 0; bot < bots.length; bot++) results[i].push(await this.#playOne(bot, seed));
    }
    return results;
  }

  async #playOne(bot: number, seed: number): Promise<Result> {
    const { game, plan } = this;
    const { options, maxSteps, reactionMs } = plan;
    const db = this.#db;
    // The id follows from all that decides the game, so any machine can tell that it was played.
    const id = db &&
      digest(game.id, game.rules, options, plan.record!.identities[bot], seed, maxSteps, reactionMs)
        .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
    const stored = db && loadSession(db, id!);
    // A failure may have been the machine's or the time limit's, so that game is played again.
    if (stored && (stored.ending !== null || stored.stopped === "step_cap")) {
      at(`the stored session ${stored.id}`, () => requireVerified(game, stored));
      const { session } = new Cursor(game, stored).seek(Infinity);
      return { ...resultOf(session, stored.stopped), session: id, reused: true };
    }
    if (stored) deleteSession(db, stored.id);

    const player = playerName(plan.bots[bot]);
    const session = startSession(game, { id, origin: "bot", player, options, seed, epochMs: 0 });
    let failure: BotFailure | undefined;
    try {
      await playOut(session, botSource(session, this.#bots[bot].bot, reactionMs), maxSteps);
    } catch (error) {
      if (!(error instanceof BotFailure)) throw new Error(`seed ${seed}: ${messageOf(error)}`);
      failure = error;
    }
    session.log.stopped = failure?.reason ?? (session.outcome ? null : "step_cap");
    if (db) saveSession(db, game, session.log);
    return { ...resultOf(session, session.log.stopped), session: id, failure: failure?.message };
  }

  async close(): Promise<void> {
    await Promise.all(this.#bots.map((bot) => bot[Symbol.asyncDispose]()));
    this.#db?.[Symbol.dispose]();
  }
}

function resultOf(session: Session, stopped: string | null): Result {
  const { seed, steps, ending } = session.log;
  const score = stopped?.startsWith("bot_") ? Math.min(0, session.score) : session.score;
  return { seed, steps, ending: ending ?? stopped!, score };
}

let job: Promise<Job> | undefined;

async function answer(request: Request): Promise<Reply> {
  if (request === "stop") {
    await job?.then((open) => open.close(), () => {});
    return "stopped";
  }
  try {
    job ??= loadGame(request.plan.game).then((game) => new Job(game, request.plan));
    return { results: await (await job).play(request.from, request.count) };
  } catch (error) {
    return { error: messageOf(error), storage: error instanceof StorageError };
  }
}

const port = self as unknown as Worker;
port.onmessage = async ({ data }: MessageEvent<Request>) => port.postMessage(await answer(data));
