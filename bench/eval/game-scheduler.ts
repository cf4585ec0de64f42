// Plays the games of one lineup (an assignment of bots to seats) in the fastest mode that its bots
// allow: step by step, many games at once, or inside the bot's sandbox. Every mode gives the same
// games.

import type { Game } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import type { AgentOptions } from "../../replays/play/agent.ts";
import { type Driver, Forfeit } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import { ProcessFailure } from "../bots/failure.ts";
import type { OpenBot } from "../bots/spec.ts";
import { type AnswerStream, DesyncError } from "../bots/streaming/answer-stream.ts";
import { FLUSH_INTERVAL_MS } from "../bots/streaming/messages.ts";
import { AnswerHistory } from "./answer-history.ts";
import { BatchDriver, StreamDriver } from "./batch-driver.ts";
import { hasSecretSeeds } from "./hidden.ts";
import type { Plan } from "./plan.ts";

/**
 * An answer that takes this long, and a millisecond more for each game that shares its message, is
 * stored at once. Storing a step takes a small part of that.
 */
const SLOW_MS = 5;

/** A game to play. It has an id if it is to be recorded. */
export interface ScheduledGame {
  seed: number;
  id: string | undefined;
  /** An earlier attempt that was stored, and that the game is to continue. */
  earlier?: Log;
  /** Stores the steps so far, if the game is recorded. */
  save?: (log: Log) => void;
}

export interface PlayedGame<F extends ScheduledGame = ScheduledGame> {
  scheduled: F;
  session: SessionEngine;
  failure: Forfeit | undefined;
}

/** The bot in one seat. */
export interface SeatedBot {
  player: string;
  open: OpenBot;
  options: AgentOptions;
}

export class GameScheduler<F extends ScheduledGame> {
  #stream: AnswerStream | undefined;

  /** `done` is called with each game as it ends. With `stream`, games run in the bot's sandbox. */
  constructor(
    readonly game: Game,
    readonly plan: Plan,
    readonly seated: SeatedBot[],
    readonly done: (played: PlayedGame<F>) => void,
    stream?: AnswerStream,
  ) {
    this.#stream = stream;
  }

  /**
   * How many games can be played at once. Built-in bots set no limit, but gain nothing from
   * concurrency, so a lineup of only built-in bots has one slot.
   */
  get slots(): number {
    let slots = Infinity;
    for (const { open } of this.seated) slots = Math.min(slots, open.process?.slots ?? Infinity);
    return slots === Infinity ? 1 : slots;
  }

  async play(games: F[]): Promise<void> {
    // The sandbox plays each game from its start, so it cannot continue one.
    const queue = games.filter(({ earlier }) => !earlier).reverse();
    if (this.#stream && queue.length > 0) await this.#playStreamed(this.#stream, queue);
    queue.push(...games.filter(({ earlier }) => earlier).reverse());
    while (queue.length > 0) {
      if (this.slots > 1) await this.#playConcurrently(queue);
      else this.done(await this.#playInSlot(0, queue.pop()!));
    }
  }

  async close(): Promise<void> {
    await this.#stream?.close();
  }

  /**
   * Plays the games in the bot's sandbox. After a {@link DesyncError}, the current game stays in
   * `queue`, and the stream is not used again.
   */
  async #playStreamed(stream: AnswerStream, queue: F[]): Promise<void> {
    stream.setSeeds(queue.map(({ seed }) => seed).reverse());
    try {
      for (; queue.length > 0; queue.pop()) {
        const scheduled = queue.at(-1)!;
        const played = await this.#play(scheduled, (session) => {
          stream.begin();
          const game = { save: scheduled.save, slowMs: SLOW_MS + FLUSH_INTERVAL_MS };
          return new StreamDriver(session, stream, this.seated[0], game);
        });
        await stream.end(played.session);
        this.done(played);
      }
    } catch (error) {
      if (!(error instanceof DesyncError)) throw error;
      await stream.close();
      this.#stream = undefined;
    }
  }

  /**
   * Keeps every slot busy until a process fails. The game that caused the failure is unknown, so
   * each affected game is played again alone. The retry counts only if the bot repeats its earlier
   * answers, since otherwise failing would give it a second try.
   */
  async #playConcurrently(queue: F[]): Promise<void> {
    const toRetry: [PlayedGame<F>, AnswerHistory][] = [];
    const runSlot = async (slot: number): Promise<void> => {
      while (queue.length > 0 && toRetry.length === 0 && slot < this.slots) {
        const history = new AnswerHistory();
        const played = await this.#playInSlot(slot, queue.pop()!, history);
        if (played.failure instanceof ProcessFailure) toRetry.push([played, history]);
        else this.done(played);
      }
    };
    await Promise.all(Array.from({ length: this.slots }, (_, slot) => runSlot(slot)));
    // The other seats' processes have seen these games too.
    if (toRetry.length > 0 && hasSecretSeeds(this.plan)) {
      await Promise.all(this.seated.map(({ open }) => open.process?.restart()));
    }
    for (const [first, earlier] of toRetry) {
      const history = new AnswerHistory(earlier);
      // Only a game that is stored as it is played lets a bot go on from the middle.
      const attempt = first.scheduled.save ? first.session.log : undefined;
      const second = await this.#playInSlot(0, first.scheduled, history, attempt);
      this.done(history.repeats ? second : first);
    }
  }

  #playInSlot(
    slot: number,
    scheduled: F,
    answers?: AnswerHistory,
    earlier = scheduled.earlier,
  ): Promise<PlayedGame<F>> {
    const game = { earlier, answers, save: scheduled.save, slowMs: SLOW_MS + this.slots - 1 };
    return this.#play(
      scheduled,
      (session) =>
        this.seated.map(({ open, options }, seat) =>
          new BatchDriver(session, open.process?.inSlot(slot) ?? open.bot, options, seat, game)
        ),
    );
  }

  async #play(
    scheduled: F,
    drivers: (session: SessionEngine) => Driver | Driver[],
  ): Promise<PlayedGame<F>> {
    const { game, plan: { options, maxSteps } } = this;
    const { id, seed } = scheduled;
    const seats = this.seated.map(({ player }) => ({
      origin: "bot" as const,
      player,
      city: null,
    }));
    const { origin, player } = seats[0];
    let session: SessionEngine | undefined;
    try {
      const header = { id, origin, player, seats, options, seed, epochMs: 0 };
      session = new SessionEngine(game, header, { rows: id !== undefined });
      await playOn(session, drivers(session), { maxSteps });
      return { scheduled, session, failure: undefined };
    } catch (error) {
      if (session && error instanceof Forfeit) return { scheduled, session, failure: error };
      const isGames = error instanceof WorkLimitError || error instanceof GameError;
      throw isGames ? error.at(`seed ${seed}`) : error;
    }
  }
}
