import type { Frame } from "../../games/core/frame.ts";
import type { SessionEngine } from "../session/engine.ts";
import { type Display, showFor } from "./display.ts";
import type { Driver } from "./driver.ts";
import { playOn, type StopReason } from "./loop.ts";
import { Person } from "./person.ts";
import { TakeOver } from "./take-over.ts";
import { Ticker } from "./ticker.ts";
import { watchReply } from "./watch.ts";

export interface LiveOptions {
  maxSteps?: number;
  /** A script or a bot to watch. Without a driver, the person at the display plays. */
  driver?: Driver;
  /** Renders the frame, for a caller that shows more than the game's own frame. */
  frame?: () => Frame;
  /**
   * Whether a branch starts like a new session, in which a real-time game waits for the person's
   * first key. By default a branch starts as a take-over, with a countdown, slow motion and undo.
   */
  waitsForKey?: boolean;
  /** Called whenever the game is about to wait at a prompt. */
  atPrompt?: () => void;
}

/** How long the last frame stays up after a tick or a reaction ask, to absorb late key presses. */
const LAST_FRAME_MS = 600;

/** Plays a session on a display, at a human pace, until it stops. */
export async function playLive(
  display: Display,
  session: SessionEngine,
  { maxSteps, driver, frame = () => session.frame(), waitsForKey, atPrompt }: LiveOptions = {},
): Promise<StopReason> {
  const render = cachePerStep(session, frame);
  const firstAsk = session.ask;
  const isTakeOver = !driver && !waitsForKey && session.log.parent !== null;
  const takeOver = isTakeOver ? new TakeOver(display, session, render) : undefined;
  const person = takeOver?.person ?? new Person(new Ticker(display, render, driver !== undefined));
  const { ticker } = person;
  if (
    !driver && firstAsk.kind === "tick" && !await (takeOver?.begin() ?? ticker.waitForKey(firstAsk))
  ) {
    return "left";
  }

  let lastAskWasTimed = false;
  let stop: StopReason;
  do {
    stop = await playOn(session, driver ?? takeOver ?? person, {
      maxSteps,
      watch: driver && ((reply) => watchReply(ticker, session, reply)),
      beforeAsk({ kind }): void {
        lastAskWasTimed = kind === "tick" || kind === "reaction";
        if (kind === "tick") return;
        ticker.restart();
        atPrompt?.();
      },
    });
  } while (stop === "ended" && await takeOver?.offerUndo());
  if (stop === "ended") await person.unfold();
  if (lastAskWasTimed && stop !== "left") {
    await showFor(display, { kind: "over", frame: render() }, LAST_FRAME_MS);
  }
  return stop;
}

/** Caches the rendered frame until the next step, because the frame is shown again at each key. */
function cachePerStep(session: SessionEngine, render: () => Frame): () => Frame {
  let cached: { step: number; frame: Frame } | undefined;
  return () => {
    if (cached?.step !== session.steps) cached = { step: session.steps, frame: render() };
    return cached.frame;
  };
}
