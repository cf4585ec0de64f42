// The bots of matches think in a thread of their own, so that a slow one holds up no person.

import { messageOf } from "../../../games/core/errors.ts";
import type { Log } from "../../../replays/session/log.ts";
import { StrictDriver } from "../../../replays/play/bot.ts";
import { DEFAULT_REACTION_MS } from "../../../replays/play/defaults.ts";
import { type Driver, Forfeit, type Reply } from "../../../replays/play/driver.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { inputsOnly } from "../replay-data.ts";
import type { GameRegistry } from "../registry.ts";
import { Thread } from "./thread.ts";

/** The next answer in a match of the game that is loaded as `module`; or that a match is over. */
export type Job = { module: string; log: Log } | { forget: string };

export class Bots implements Disposable {
  /** Started when a bot is first needed. */
  #thread: Thread<Job> | undefined;

  constructor(readonly registry: GameRegistry) {}

  /** Answers for whichever bot's turn it is. */
  driverOf(session: SessionEngine): Driver {
    this.#thread ??= new Thread(import.meta.resolve("./bots-worker.ts"));
    return new ThreadDriver(session, this.#thread, this.registry.find(session.game.id)!.name);
  }

  forget(id: string): void {
    this.#thread?.ask({ forget: id });
  }

  [Symbol.dispose](): void {
    this.#thread?.[Symbol.dispose]();
  }
}

class ThreadDriver extends StrictDriver {
  constructor(session: SessionEngine, readonly thread: Thread<Job>, readonly module: string) {
    super(session, DEFAULT_REACTION_MS);
  }

  async reply(): Promise<Reply> {
    const job = { module: this.module, log: inputsOnly(this.session.log) };
    return this.accept(
      await this.thread.ask(job).catch((error) => {
        throw new Forfeit("bot_threw", messageOf(error));
      }),
    );
  }
}
