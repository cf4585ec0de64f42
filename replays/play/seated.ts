// A game with seats on one display: whose side it shows, and handing it from person to person.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { seatsDiffer, turnLine } from "../screen/picture.ts";
import { seatNames } from "../session/seats.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { Display } from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { playOn, type Stop } from "./loop.ts";
import { Person } from "./person.ts";
import { Ticker } from "./ticker.ts";
import { think, watchReply } from "./watch.ts";

export interface SeatedOptions {
  maxSteps?: number;
  /** Draws a side of the game, if not in its usual frame. */
  frame?: (seat?: number) => Frame;
  /** Called whenever the game is about to wait at a prompt. */
  atPrompt?: () => void;
  /** False for a display that cannot redraw, where bots and scripts play unseen. */
  paced?: boolean;
}

/** How long a person sees their own move before a bot or a script answers it. */
const ANSWER_MS = 400;

/** The side that a display may show at any time: its only person's, or else a spectator's. */
export function openSide(drivers: readonly (Driver | undefined)[]): number | undefined {
  const people = [...drivers.keys()].filter((seat) => !drivers[seat]);
  return people.length === 1 ? people[0] : undefined;
}

/** Plays a game with seats until it stops. A seat without a driver is a person at the display. */
export async function playSeated(
  display: Display,
  session: SessionEngine,
  drivers: readonly (Driver | undefined)[],
  { maxSteps, frame: draw = (seat) => session.frame(seat), atPrompt, paced = true }: SeatedOptions =
    {},
): Promise<Stop> {
  const names = seatNames(session.log.seats!), watching = drivers.every((driver) => driver);
  let side = openSide(drivers);
  const frame = (): Frame => [
    ...draw(side),
    turnLine(session.log, session.outcome ? undefined : session.ask.seat),
  ];
  const ticker = new Ticker(display, frame, watching), typist = new Person(ticker);

  const person: Driver = {
    async reply(ask: Ask): Promise<Reply | undefined> {
      // Whoever began the game has the keyboard already.
      const holder = session.steps === 0 ? side ?? drivers.indexOf(undefined) : side;
      if (holder !== ask.seat && seatsDiffer(session)) {
        // Both can see the display now, so it shows what anyone may know.
        side = undefined;
        const prompt = `Pass the keyboard to ${names[ask.seat!]}, who presses Enter`;
        const pass: Ask = { id: "pass", prompt, kind: "text", candidates: [] };
        if (await display.ask({ frame: frame(), ask: pass }) === undefined) return;
      }
      side = ask.seat;
      return await typist.reply(ask);
    },
    refused: (refusal) => typist.refused(refusal),
  };

  const stop = await playOn(session, drivers.map((driver) => driver ?? person), {
    maxSteps,
    beforeAsk: atPrompt,
    async watch(pending): Promise<Reply | undefined> {
      const { ask } = session;
      if (!paced || !drivers[ask.seat!]) return pending;
      if (watching) return watchReply(ticker, session, pending);
      // An opponent's question and answer may be secrets. The frame tells what came of them.
      const reply = await think(ticker, ask, Promise.resolve(pending), "");
      display.show({ kind: "thinking", frame: frame(), line: "" });
      // No event is taken meanwhile, so what a quick player types ahead is kept.
      await new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
      return reply;
    },
  });
  if (stop === "ended") await typist.unfold();
  return stop;
}
