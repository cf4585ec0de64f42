// Runs in a process without permissions, where it plays games with the bot file that its first
// argument names. The second is the game's module, unless the game is built in.

import { setImmediate } from "node:timers/promises";
import { type Ask, copyAsk } from "../../../games/core/ask.ts";
import { builtInGame } from "../../../games/catalog.ts";
import type { Game } from "../../../games/core/game.ts";
import { workLimit } from "../../../games/core/work-limit.ts";
import { viewCopier } from "../../../replays/play/copies.ts";
import { type Driver, Forfeit, type Pending, type Reply } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import { errorReply, loadGuest, makePlayer, type Player, serve } from "../guest.ts";
import { type Order, tally } from "./messages.ts";
import { post, postAnswer, sendNow, startSending } from "./outbox.ts";

/** Whether the bot is working on an answer, and has given no notice during it. */
let owesNotice = false;

function giveNotice(): void {
  if (!owesNotice) return;
  owesNotice = false;
  post('{"notice":true}');
  sendNow();
  Deno.stdin.readSync(new Uint8Array(1));
}

/** Asks the bot, and posts what it does. The runner judges that; here a fault only ends the game. */
class Poster implements Driver {
  readonly #copyView: ReturnType<typeof viewCopier>;
  #player: Player | undefined;

  constructor(
    readonly session: SessionEngine,
    readonly botSeed: number,
    readonly reactionMs: number,
  ) {
    // Step by step, the view would arrive as JSON.
    this.#copyView = viewCopier(session.game, (value) => JSON.parse(JSON.stringify([value]))[0]);
  }

  reply(asked: Ask): Pending {
    const view = this.#copyView(this.session.view()), ask = copyAsk(asked);
    let answer: unknown;
    owesNotice = true;
    try {
      answer = this.#player ? this.#player(view, ask) : this.#begin(view, ask);
    } catch (error) {
      this.#threw(error);
    }
    if (typeof answer === "string" || typeof answer === "number") return this.#gave(answer);
    return Promise.resolve(answer).then(
      (given) => this.#gave(given),
      (error) => this.#threw(error),
    );
  }

  refused(): never {
    owesNotice = false;
    throw new Forfeit("bot", "the bot has lost");
  }

  async #begin(view: unknown, ask: Ask): Promise<unknown> {
    this.#player = await makePlayer(guest, this.botSeed);
    return this.#player(view, ask);
  }

  #gave(answer: unknown): Reply {
    if (typeof answer !== "string" && !Number.isFinite(answer)) {
      let json: string;
      try {
        json = JSON.stringify({ input: answer ?? null });
      } catch (error) {
        this.#threw(error);
      }
      // As JSON, an object may still turn out to be a string.
      const { input } = JSON.parse(json);
      if (typeof input === "string" || typeof input === "number") return this.#gave(input);
      post(json);
      this.refused();
    }
    owesNotice = false;
    postAnswer(answer as string | number);
    return { typed: typeof answer === "string" ? answer : String(answer) };
  }

  #threw(error: unknown): never {
    post(errorReply(error));
    this.refused();
  }
}

/** Returns the game's tally, or null if the game threw. */
async function play(order: Order, seed: number, botSeed: number): Promise<string | null> {
  const { options, maxSteps, reactionMs } = order;
  try {
    const game = module
      ? [module.default, ...Object.values(module)].find((game) =>
        game?.start && game.id === order.game
      )
      : builtInGame(order.game);
    const header = { id: "", origin: "bot", player: "", options, seed, epochMs: 0 } as const;
    const session = new SessionEngine(game as Game, header, { rows: false });
    await playOn(session, new Poster(session, botSeed, reactionMs), { maxSteps }).catch((error) => {
      if (!(error instanceof Forfeit)) throw error;
    });
    return tally(session);
  } catch {
    return null;
  }
}

for (const stream of [Deno.stdout, Deno.stderr]) {
  const { write, writeSync } = stream;
  stream.write = (bytes) => (giveNotice(), write.call(stream, bytes));
  stream.writeSync = (bytes) => (giveNotice(), writeSync.call(stream, bytes));
}
for (const ending of ["unload", "error", "unhandledrejection"]) {
  addEventListener(ending, giveNotice);
}

const module: Record<string, Partial<Game> | undefined> | undefined = Deno.args[1]
  ? await import(Deno.args[1])
  : undefined;
const guest = await loadGuest(giveNotice);
await startSending();

serve(async (line) => {
  const order: Order = JSON.parse(line);
  workLimit.on = order.limited;
  for (const [seed, botSeed] of order.games) {
    const over = await play(order, seed, botSeed);
    // An error that the bot has left behind ends the process here, and not in a later game.
    await setImmediate();
    post(JSON.stringify({ over }));
  }
  sendNow();
});
