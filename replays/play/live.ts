import type { Frame } from "../../games/core/frame.ts";
import type { SessionEngine } from "../session/engine.ts";
import { type Display, hold } from "./display.ts";
import type { Driver } from "./driver.ts";
import { playOn, type Stop } from "./loop.ts";
import { Person } from "./person.ts";
import { TakeOver } from "./take-over.ts";
import { Ticker } from "./ticker.ts";
import { watchReply } from "./watch.ts";

export interface LiveOptions {
  maxSteps?: number;
  /** A script or a bot to watch. Without one, the person at the display plays. */
  driver?: Driver;
  /** Draws the game, where there is more to show than its own frame. */
  frame?: () => Frame;
  /**
   * A person's real-time game stands still until their first key. A branch does so only if it
   * `waits`. Otherwise it is a take-over, with a countdown, slow motion and undo.
   */
  waits?: boolean;
  /** Called whenever the game is about to wait at a prompt. */
  atPrompt?: () => void;
}

/** How long the last frame stays after a race for a key, so that late presses do nothing. */
const LINGER_MS = 600;

/** Plays a session on a display, at a human pace, until it stops. */
export async function playLive(
  display: Display,
  session: SessionEngine,
  { maxSteps, driver, frame = () => session.frame(), waits, atPrompt }: LiveOptions = {},
): Promise<Stop> {
  const draw = oncePerStep(session, frame), first = session.ask;
  const isTakeOver = !driver && !waits && session.log.parent !== null;
  const takeOver = isTakeOver ? new TakeOver(display, session, draw) : undefined;
  const person = takeOver?.person ?? new Person(new Ticker(display, draw, driver !== undefined));
  const { ticker } = person;
  if (!driver && first.kind === "tick" && !await (takeOver?.begin() ?? ticker.waitForKey(first))) {
    return "left";
  }

  let timed = false, stop: Stop;
  do {
    stop = await playOn(session, driver ?? takeOver ?? person, {
      maxSteps,
      watch: driver && ((reply) => watchReply(ticker, session, reply)),
      beforeAsk({ kind }): void {
        timed = kind === "tick" || kind === "reaction";
        if (kind === "tick") return;
        ticker.restart();
        atPrompt?.();
      },
    });
  } while (stop === "ended" && await takeOver?.undoesEnding());
  if (stop === "ended") await person.unfold();
  if (timed && stop !== "left") await hold(display, { kind: "over", frame: draw() }, LINGER_MS);
  return stop;
}

/** A frame is shown again at each key, and need not be drawn again. */
function oncePerStep(session: SessionEngine, draw: () => Frame): () => Frame {
  let drawn: { step: number; frame: Frame } | undefined;
  return () => {
    if (drawn?.step !== session.steps) drawn = { step: session.steps, frame: draw() };
    return drawn.frame;
  };
}
