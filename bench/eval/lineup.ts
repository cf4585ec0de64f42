// Plays the games of one lineup in the fastest way that its bots allow. Each way gives the same
// games: a step at a time, many games at once, or ahead in the bot's sandbox.

import { InputError } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { WorkLimitError } from "../../games/work-limit.ts";
import { GameError } from "../../replays/errors.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { type Driver, Forfeit } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Session } from "../../replays/session.ts";
import { type Ahead, OutOfStep } from "../bots/ahead/runner.ts";
import { ProcessFailure } from "../bots/child.ts";
import type { OpenBot } from "../bots/spec.ts";
import type { Plan } from "./plan.ts";
import { Trail, TrailedDriver } from "./trail.ts";

/** A game to play. It has an id if it is to be recorded. */
export interface Fixture {
  seed: number;
  id: string | undefined;
}

export interface Played<F extends Fixture = Fixture> {
  fixture: F;
  session: Session;
  failure: Forfeit | undefined;
}

/** Who sits in a seat. */
export interface Sitter {
  player: string;
  open: OpenBot;
}

export class Lineup<F extends Fixture> {
  #ahead: Ahead | undefined;

  /** `done` gets each game as it ends. */
  constructor(
    readonly game: Game,
    readonly plan: Plan,
    readonly sitters: Sitter[],
    readonly done: (played: Played<F>) => void,
    ahead?: Ahead,
  ) {
    this.#ahead = ahead;
  }

  /** The games that it can play at once. Built-in bots take any number, and gain nothing by it. */
  get slots(): number {
    let slots = Infinity;
    for (const { open } of this.sitters) slots = Math.min(slots, open.process?.slots ?? Infinity);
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
    const doubted: [Played<F>, Trail][] = [];
    const fill = async (slot: number): Promise<void> => {
      while (left.length > 0 && doubted.length === 0 && slot < this.slots) {
        const trail = new Trail();
        const played = await this.#playInSlot(slot, left.pop()!, trail);
        if (played.failure instanceof ProcessFailure) doubted.push([played, trail]);
        else this.done(played);
      }
    };
    await Promise.all(Array.from({ length: this.slots }, (_, slot) => fill(slot)));
    for (const [first, earlier] of doubted) {
      const trail = new Trail(earlier);
      const second = await this.#playInSlot(0, first.fixture, trail);
      this.done(trail.repeats ? second : first);
    }
  }

  #playInSlot(slot: number, fixture: F, trail?: Trail): Promise<Played<F>> {
    const { reactionMs } = this.plan;
    return this.#play(fixture, (session) =>
      this.sitters.map(({ open }) => {
        const bot = open.process?.inSlot(slot) ?? open.bot;
        return trail
          ? new TrailedDriver(session, bot, reactionMs, trail)
          : new BotDriver(session, bot, reactionMs);
      }));
  }

  async #play(
    fixture: F,
    drivers: (session: Session) => Driver | Driver[],
  ): Promise<Played<F>> {
    const { game, plan: { options, maxSteps } } = this, { id, seed } = fixture;
    const seats = this.sitters.map(({ player }) => ({
      origin: "bot" as const,
      player,
      city: null,
    }));
    const { origin, player } = seats[0];
    let session: Session | undefined;
    try {
      const header = { id, origin, player, seats, options, seed, epochMs: 0 };
      session = new Session(game, header, { rows: id !== undefined });
      await playOn(session, drivers(session), { maxSteps });
      return { fixture, session, failure: undefined };
    } catch (error) {
      if (session && error instanceof Forfeit) return { fixture, session, failure: error };
      if (error instanceof WorkLimitError) throw error.at(`seed ${seed}`);
      throw error instanceof GameError ? new InputError(`seed ${seed}: ${error.message}`) : error;
    }
  }
}
