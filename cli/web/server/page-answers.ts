// Playing the answers that a page sends, without trusting them.

import type { Driver } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided } from "../../../replays/session/log.ts";
import type { Answers } from "../protocol.ts";
import { isRealTime } from "../replay-data.ts";
import { Refused } from "./socket.ts";

/** A page's timers may run a little faster than the server's clock. */
const SLACK_MS = 1000, SLACK_SHARE = 0.01;

/** Whether the game waits for `seat`. In a game for one, the player has seat 0. */
export function isTurnOf(session: SessionEngine, seat: number): boolean {
  return !isDecided(session.log) && (!session.log.seats || session.ask.seat === seat);
}

export class PageAnswers {
  /** Whether the page runs the game too, and so needs no pictures. */
  readonly runsInPage: boolean;
  /** The total length of the ticks that have been played in this session. */
  #ticksMs = 0;

  constructor(readonly session: SessionEngine, canRunInPage: boolean) {
    const { game, log } = session;
    this.runsInPage = canRunInPage && isRealTime(game, log);
    const cursor = new Cursor(game, log).seek(log.parentStep ?? 0);
    for (; !cursor.atEnd; cursor.forward()) {
      const { ask } = cursor.session;
      if (ask.kind === "tick") this.#ticksMs += ask.micros / 1000;
    }
  }

  /**
   * Plays those of the steps that are new, for as long as it is `seat`'s turn. Returns why an answer
   * was not accepted, if one was not.
   */
  async play(seat: number, { from, to, inputs }: Answers): Promise<string | undefined> {
    const { session } = this, rows = new Map(inputs.map((row) => [row[0], row]));
    if (from > session.steps) {
      throw new Refused("Some of this game's steps never reached the server.");
    }
    const elapsedMs = Date.now() - session.log.startedMs;
    let refusal: string | undefined;
    const page: Driver = {
      reply: (ask) => {
        if (session.steps >= to || refusal !== undefined || !isTurnOf(session, seat)) return;
        const [, typed, ms] = rows.get(session.steps + 1) ?? [];
        if (ask.kind === "tick") {
          const ticksMs = this.#ticksMs + ask.micros / 1000;
          if (ticksMs > elapsedMs * (1 + SLACK_SHARE) + SLACK_MS) {
            throw new Refused("This game ran ahead of the clock.");
          }
          this.#ticksMs = ticksMs;
          return { typed: typed ?? ask.idle };
        }
        if (typed === undefined) throw new Refused("An answer is missing.");
        return { typed, ms: ms ?? undefined };
      },
      refused: ({ refused }) => void (refusal = refused),
    };
    await playOn(session, page);
    // A page that runs the game would have refused it too, so the two no longer agree.
    if (refusal !== undefined && this.runsInPage) {
      throw new Refused("The server could not follow this game.");
    }
    return refusal;
  }
}
