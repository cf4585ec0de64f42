// Plays the games of one lineup in the fastest way that its bots allow. Each way gives the same
// games: a step at a time, many games at once, or ahead in the bot's sandbox.

import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { GameError } from "../../replays/session/errors.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { type Driver, Forfeit } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { type Ahead, OutOfStep } from "../bots/ahead/runner.ts";
import { ProcessFailure } from "../bots/child.ts";
import type { OpenBot } from "../bots/spec.ts";
import type { Plan } from "./plan.ts";
import { AnswerHistory, HistoryDriver } from "./answer-history.ts";

/** A game to play. It has an id if it is to be recorded. */
export interface Fixture {
  seed: number;
  id: string | undefined;
}

export interface Played<F extends Fixture = Fixture> {
  fixture: F;
  session: SessionEngine;
  failure: Forfeit | undefined;
}

/** Who sits in a seat. */
export interface SeatedBot {
  player: string;
  open: OpenBot;
}

export class LineupRunner<F extends Fixture> {
  #ahead: Ahead | undefined;

  /** `done` gets each game as it ends. */
  constructor(
    readonly game: Game,
    readonly plan: Plan,
    readonly seated: SeatedBot[],
    readonly done: (played: Played<F>) => void,
    ahead?: Ahead,
  ) {
    this.#ahead = ahead;
  }

  /** The games that it can play at once. Built-in bots take any number, and gain nothing by it. */
  get slots(): number {
    let slots = Infinity;
    for (const { open } of this.seated) slots = Math.min(slots, open.process?.slots ?? Infinity);
    return slots === Infinity ? 1 : slots;
  }

  async play(fixtures: F[]): Promise<void> {
    const left = fixtures.toReversed();
    if (this.#ahead) await this.#playAhead(this.#ahead, left);
    while (left.length > 0) {
      if (this.slots > 1) await this.#playTogether(left);
      else this.done(await this.#playInSlot(0, left.pop()!));
    }
  }

  async close(): Promise<void> {
    await this.#ahead?.close();
  }

  /** If the sandbox falls out of step, that game stays in `left`, and it plays ahead no more. */
  async #playAhead(ahead: Ahead, left: F[]): Promise<void> {
    ahead.expect(left.map(({ seed }) => seed).reverse());
    try {
      for (; left.length > 0; left.pop()) {
        const played = await this.#play(left.at(-1)!, (session) => ahead.begin(session));
        await ahead.end(played.session);
        this.done(played);
      }
    } catch (error) {
      if (!(error instanceof OutOfStep)) throw error;
      await ahead.close();
      this.#ahead = undefined;
    }
  }

  /**
   * Keeps every slot busy until a process fails. Nothing shows which of its games was the cause, so
   * each is played again alone. A bot must then repeat its answers, or it would gain a second try.
   */
  async #playTogether(left: F[]): Promise<void> {
    const doubted: [Played<F>, AnswerHistory][] = [];
    const fill = async (slot: number): Promise<void> => {
      while (left.length > 0 && doubted.length === 0 && slot < this.slots) {
        const history = new AnswerHistory();
        const played = await this.#playInSlot(slot, left.pop()!, history);
        if (played.failure instanceof ProcessFailure) doubted.push([played, history]);
        else this.done(played);
      }
    };
    await Promise.all(Array.from({ length: this.slots }, (_, slot) => fill(slot)));
    for (const [first, earlier] of doubted) {
      const history = new AnswerHistory(earlier);
      const second = await this.#playInSlot(0, first.fixture, history);
      this.done(history.repeats ? second : first);
    }
  }

  #playInSlot(slot: number, fixture: F, history?: AnswerHistory): Promise<Played<F>> {
    const { reactionMs } = this.plan;
    return this.#play(fixture, (session) =>
      this.seated.map(({ open }) => {
        const bot = open.process?.inSlot(slot) ?? open.bot;
        return history
          ? new HistoryDriver(session, bot, reactionMs, history)
          : new BotDriver(session, bot, reactionMs);
      }));
  }

  async #play(
    fixture: F,
    drivers: (session: SessionEngine) => Driver | Driver[],
  ): Promise<Played<F>> {
    const { game, plan: { options, maxSteps } } = this, { id, seed } = fixture;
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
      return { fixture, session, failure: undefined };
    } catch (error) {
      if (session && error instanceof Forfeit) return { fixture, session, failure: error };
      if (error instanceof WorkLimitError) throw error.at(`seed ${seed}`);
      throw error instanceof GameError ? new InputError(`seed ${seed}: ${error.message}`) : error;
    }
  }
}
