// Playing a match on one display: choosing whose view to show, and passing the keyboard between
// people.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { seatsDiffer, turnLine } from "../screen/picture.ts";
import type { SessionEngine } from "../session/engine.ts";
import { seatNames } from "../session/seats.ts";
import type { Display } from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { playOn, type StopReason } from "./loop.ts";
import { Person } from "./person.ts";
import { Ticker } from "./ticker.ts";
import { awaitReply, watchReply } from "./watch.ts";

export interface SeatedOptions {
  maxSteps?: number;
  /** Aborting it stops play at once, even in a bot's turn. */
  signal?: AbortSignal;
  /** Renders a seat's view, in place of `session.frame`. */
  frame?: (seat?: number) => Frame;
  /** Called whenever the game is about to wait at a prompt. */
  atPrompt?: () => void;
  /**
   * Whether bots' and scripts' moves are shown at a human pace. Pass false for a display that
   * cannot redraw.
   */
  paced?: boolean;
}

/** How long a person sees the result of their move before a bot's or a script's reply is played. */
const OPPONENT_DELAY_MS = 400;

/**
 * Returns the seat whose view is safe to show at any time, which exists only if exactly one seat is
 * a person's. Otherwise returns undefined, for a spectator's view.
 */
export function visibleSeat(drivers: readonly (Driver | undefined)[]): number | undefined {
  const people = [...drivers.keys()].filter((seat) => !drivers[seat]);
  return people.length === 1 ? people[0] : undefined;
}

/** Plays a match until it stops. A seat without a driver is played by a person at the display. */
export async function playSeated(
  display: Display,
  session: SessionEngine,
  drivers: readonly (Driver | undefined)[],
  { maxSteps, signal, frame: render = (seat) => session.frame(seat), atPrompt, paced = true }:
    SeatedOptions = {},
): Promise<StopReason> {
  const names = seatNames(session.log.seats!);
  const watching = drivers.every((driver) => driver);
  let side = visibleSeat(drivers);
  const frame = (): Frame => [
    ...render(side),
    turnLine(session.log, session.outcome ? undefined : session.ask.seat),
  ];
  const ticker = new Ticker(display, frame, watching);
  const person = new Person(ticker);

  const sharedKeyboard: Driver = {
    async reply(ask: Ask): Promise<Reply | undefined> {
      // At the start, the first person already has the keyboard.
      const seatAtKeyboard = session.steps === 0 ? side ?? drivers.indexOf(undefined) : side;
      if (seatAtKeyboard !== ask.seat && seatsDiffer(session)) {
        // Both people can see the display during the handover, so show the spectator's view.
        side = undefined;
        const prompt = `Pass the keyboard to ${names[ask.seat!]}, who presses Enter`;
        const pass: Ask = { id: "pass", prompt, kind: "text", candidates: [] };
        if (await display.ask({ frame: frame(), ask: pass }) === undefined) return;
      }
      side = ask.seat;
      return await person.reply(ask);
    },
    refused: (refusal) => person.refused(refusal),
  };

  const stop = await playOn(session, drivers.map((driver) => driver ?? sharedKeyboard), {
    maxSteps,
    signal,
    beforeAsk: atPrompt,
    async watch(pending): Promise<Reply | undefined> {
      const { ask } = session;
      if (!paced || !drivers[ask.seat!]) return pending;
      if (watching) return watchReply(ticker, session, pending);
      // An opponent's ask and answer may be secret, so only the resulting frame is shown.
      const reply = await awaitReply(ticker, ask, Promise.resolve(pending), "");
      display.show({ kind: "thinking", frame: frame(), line: "" });
      // Sleep without reading events, so that the rest of a paste stays in the queue.
      await new Promise((resolve) => setTimeout(resolve, OPPONENT_DELAY_MS));
      return reply;
    },
  });
  if (stop === "ended") await person.unfold();
  return stop;
}
