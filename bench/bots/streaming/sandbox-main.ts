// The entry point of a sandbox that runs both the game and the bot, and streams the bot's answers.
// The first argument is the bot file. The second is the game's module, unless the game is built in.

import { setImmediate } from "node:timers/promises";
import { builtInGame } from "../../../games/catalog.ts";
import { type Ask, copyAsk } from "../../../games/core/ask.ts";
import type { Game } from "../../../games/core/game.ts";
import { workLimit } from "../../../games/core/work-limit.ts";
import { viewCopier } from "../../../replays/play/copy-view.ts";
import {
  type Driver,
  Forfeit,
  type PendingReply,
  type Reply,
} from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import {
  type BotInstance,
  createInstance,
  errorReply,
  loadBotFile,
  serveRequests,
} from "../bot-file.ts";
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
 * on any forfeit; here, a failure only ends the game.
 */
class SandboxDriver implements Driver {
  readonly #copyView: ReturnType<typeof viewCopier>;
  #instance: BotInstance | undefined;

  constructor(
    readonly session: SessionEngine,
    readonly botSeed: number,
    readonly reactionMs: number,
  ) {
    // Copy through JSON, to match the view that a bot is sent when it plays step by step.
    this.#copyView = viewCopier(session.game, (value) => JSON.parse(JSON.stringify([value]))[0]);
  }

  reply(asked: Ask): PendingReply {
    const view = this.#copyView(this.session.view());
    const ask = copyAsk(asked);
    let answer: unknown;
    noticeNeeded = true;
    try {
      answer = this.#instance ? this.#instance(view, ask) : this.#firstAnswer(view, ask);
    } catch (error) {
      this.#queueError(error);
    }
    if (typeof answer === "string" || typeof answer === "number") return this.#queueAnswer(answer);
    return Promise.resolve(answer).then(
      (given) => this.#queueAnswer(given),
      (error) => this.#queueError(error),
    );
  }

  refused(): never {
    noticeNeeded = false;
    throw new Forfeit("bot", "the bot has lost");
  }

  async #firstAnswer(view: unknown, ask: Ask): Promise<unknown> {
    this.#instance = await createInstance(botModule, this.botSeed);
    return this.#instance(view, ask);
  }

  #queueAnswer(answer: unknown): Reply {
    if (typeof answer !== "string" && !Number.isFinite(answer)) {
      let json: string;
      try {
        json = JSON.stringify({ input: answer ?? null });
      } catch (error) {
        this.#queueError(error);
      }
      // An object with a toJSON method may serialise to a string or a number.
      const { input } = JSON.parse(json);
      if (typeof input === "string" || typeof input === "number") return this.#queueAnswer(input);
      queueJson(json);
      this.refused();
    }
    noticeNeeded = false;
    queueAnswer(answer as string | number);
    return { typed: typeof answer === "string" ? answer : String(answer) };
  }

  #queueError(error: unknown): never {
    queueJson(errorReply(error));
    this.refused();
  }
}

/** Plays one game and returns its fingerprint, or null if the game threw. */
async function play(request: PlayRequest, seed: number, botSeed: number): Promise<string | null> {
  const { options, maxSteps, reactionMs } = request;
  try {
    const game = module
      ? [module.default, ...Object.values(module)].find((game) =>
        game?.start && game.id === request.game
      )
      : builtInGame(request.game);
    const header = { id: "", origin: "bot", player: "", options, seed, epochMs: 0 } as const;
    const session = new SessionEngine(game as Game, header, { rows: false });
    await playOn(session, new SandboxDriver(session, botSeed, reactionMs), { maxSteps }).catch(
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
