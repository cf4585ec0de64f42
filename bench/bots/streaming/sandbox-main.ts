// The entry point of a sandbox that runs both the game and the bot, and streams the bot's answers.
// The first argument is the bot file. The second is the game's module, unless the game is built in.

import { setImmediate } from "node:timers/promises";
import { builtInGame } from "../../../games/catalog.ts";
import { type Ask, copyAsk, type Refusal } from "../../../games/core/ask.ts";
import type { BotContext } from "../../../games/core/bot.ts";
import type { Game } from "../../../games/core/game.ts";
import { workLimit } from "../../../games/core/work-limit.ts";
import { NOT_AN_ANSWER } from "../../../replays/play/bot.ts";
import { viewCopier } from "../../../replays/play/copy-view.ts";
import { type Driver, Forfeit, type PendingReply } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { textFields } from "../../../replays/play/text.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import {
  type BotInstance,
  createInstance,
  errorReply,
  loadBotFile,
  serveRequests,
} from "../bot-file.ts";
import { replyOf } from "../reply.ts";
import { fingerprint, type PlayRequest } from "./messages.ts";
import { flush, queueAnswer, queueJson, startFlushThread } from "./send-buffer.ts";

/** Whether the bot is computing an answer, and no notice has been sent for that answer yet. */
let noticeNeeded = false;

/**
 * Tells the runner that the bot is about to print or exit, and blocks until the runner has caught
 * up. Does so at most once for each answer.
 */
function sendNotice(): void {
  if (!noticeNeeded) return;
  noticeNeeded = false;
  queueJson('{"notice":true}');
  flush();
  Deno.stdin.readSync(new Uint8Array(1));
}

/**
 * Asks the bot for each answer, and queues the answer or error for the runner. The runner decides
 * on any forfeit, and keeps the notes; here, a failure only ends the game.
 */
class SandboxDriver implements Driver {
  readonly reactionMs: number;
  readonly #copyView: ReturnType<typeof viewCopier>;
  #instance: BotInstance | undefined;
  /** The latest refusal: its step, its reason, and how many that step has had. */
  #refusal = { step: -1, reason: "", count: 0 };

  constructor(
    readonly session: SessionEngine,
    readonly botSeed: number,
    readonly request: PlayRequest,
  ) {
    this.reactionMs = request.reactionMs;
    // Copy through JSON, to match the view that a bot is sent when it plays step by step.
    this.#copyView = viewCopier(session.game, (value) => JSON.parse(JSON.stringify([value]))[0]);
  }

  reply(asked: Ask): PendingReply {
    const { session } = this;
    const view = this.#copyView(session.view());
    const ask = copyAsk(asked);
    let context: BotContext | undefined;
    if (this.request.text) context = textFields(session, undefined, !this.#instance);
    if (this.#refusal.step === session.steps) {
      context = { ...context, refused: this.#refusal.reason };
    }
    let answer: unknown;
    noticeNeeded = true;
    try {
      answer = this.#instance
        ? this.#instance(view, ask, context)
        : this.#firstAnswer(view, ask, context);
    } catch (error) {
      this.#queueError(error);
    }
    if (typeof answer === "string" || typeof answer === "number") return this.#queueAnswer(answer);
    return Promise.resolve(answer).then(
      (given) => this.#queueAnswer(given),
      (error) => this.#queueError(error),
    );
  }

  refused({ refused: reason }: Refusal): void {
    const step = this.session.steps;
    const count = this.#refusal.step === step ? this.#refusal.count + 1 : 1;
    if (count > (this.request.retries ?? 0)) throw new Forfeit("bot", "the bot has lost");
    this.#refusal = { step, reason, count };
  }

  async #firstAnswer(view: unknown, ask: Ask, context?: BotContext): Promise<unknown> {
    this.#instance = await createInstance(botModule, this.botSeed);
    return this.#instance(view, ask, context);
  }

  #queueAnswer(answer: unknown): PendingReply {
    if (typeof answer !== "string" && !Number.isFinite(answer)) return this.#queueReply(answer);
    noticeNeeded = false;
    queueAnswer(answer as string | number);
    return { typed: typeof answer === "string" ? answer : String(answer) };
  }

  /** Queues an answer that has a note, or is neither a string nor a number. */
  #queueReply(answer: unknown): PendingReply {
    let json: string;
    try {
      json = JSON.stringify(replyOf(answer));
    } catch (error) {
      this.#queueError(error);
    }
    noticeNeeded = false;
    queueJson(json);
    // An object with a toJSON method may serialise to a string or a number.
    const { input } = JSON.parse(json);
    if (typeof input === "string" || typeof input === "number") return { typed: String(input) };
    this.refused(NOT_AN_ANSWER);
    return this.reply(this.session.ask);
  }

  #queueError(error: unknown): never {
    queueJson(errorReply(error));
    noticeNeeded = false;
    throw new Forfeit("bot", "the bot has lost");
  }
}

/** Plays one game and returns its fingerprint, or null if the game threw. */
async function play(request: PlayRequest, seed: number, botSeed: number): Promise<string | null> {
  const { options, maxSteps } = request;
  try {
    const game = module
      ? [module.default, ...Object.values(module)].find((game) =>
        game?.start && game.id === request.game
      )
      : builtInGame(request.game);
    const header = { id: "", origin: "bot", player: "", options, seed, epochMs: 0 } as const;
    const session = new SessionEngine(game as Game, header, { rows: false });
    await playOn(session, new SandboxDriver(session, botSeed, request), { maxSteps }).catch(
      (error) => {
        if (!(error instanceof Forfeit)) throw error;
      },
    );
    return fingerprint(session);
  } catch {
    return null;
  }
}

for (const stream of [Deno.stdout, Deno.stderr]) {
  const { write, writeSync } = stream;
  stream.write = (bytes) => (sendNotice(), write.call(stream, bytes));
  stream.writeSync = (bytes) => (sendNotice(), writeSync.call(stream, bytes));
}
for (const ending of ["unload", "error", "unhandledrejection"]) {
  addEventListener(ending, sendNotice);
}

const module: Record<string, Partial<Game> | undefined> | undefined = Deno.args[1]
  ? await import(Deno.args[1])
  : undefined;
const botModule = await loadBotFile(sendNotice);
await startFlushThread();

serveRequests(async (line) => {
  const request: PlayRequest = JSON.parse(line);
  workLimit.on = request.limited;
  for (const [seed, botSeed] of request.games) {
    const over = await play(request, seed, botSeed);
    // Yield, so that an unhandled error from the bot ends the process here and not in a later game.
    await setImmediate();
    queueJson(JSON.stringify({ over }));
  }
  flush();
});
