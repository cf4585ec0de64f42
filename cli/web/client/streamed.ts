// A real-time game, which runs in the page and sends its steps to the server.

import { InputError } from "../../../games/core/errors.ts";
import type { Frame } from "../../../games/core/frame.ts";
import { type Game, gameWithRules } from "../../../games/core/game.ts";
import { type End, endOf, frameOf } from "../../../replays/screen/picture.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { restore } from "../../../replays/session/restore.ts";
import { type GameConnection, SEND_INTERVAL_MS, sendFailure, streamSteps } from "./connection.ts";
import type { PageDisplay } from "./display.tsx";
import { playInPage } from "./local.tsx";
import { keepUnsent, playUnsent } from "./unsent-steps.ts";

/** Calls `showEnd` when the game ends, and again once the server has stored it. */
export async function playStreamed(
  display: PageDisplay,
  connection: GameConnection,
  game: Game,
  showEnd: (frame: Frame, end: End, saved: boolean) => void,
): Promise<void> {
  const log = connection.state!.log!;
  let session: SessionEngine | undefined;
  let stored: Promise<void> | undefined;
  try {
    session = restore(gameWithRules(game, log.rules), log);
    if (session.steps < log.steps || session.log.ending !== log.ending) {
      throw new InputError("the stored steps have another ending in this browser");
    }
    playUnsent(session);
    const stopKeeping = keepWhileUnsent(connection, session);
    stored = streamSteps(connection, session);
    const played = session.outcome ? Promise.resolve() : playInPage(display, session);
    await Promise.race([played, stored.then(() => played)]);
    if (!session.outcome) return;
    showEnd(frameOf(session, display.narrow), endOf(session)!, false);
    await stored;
    stopKeeping();
    showEnd(frameOf(session, display.narrow), connection.state!.end!, true);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // If only this browser's copy fails, the console is where the game's author can see why.
    console.error(error);
    display.halt("The game has met an error, and has stopped. The server is being told.");
    await stored?.catch(() => {});
    await sendFailure(connection, session?.log);
    await connection.ended;
  }
}

/** Keeps the steps that the server lacks in the browser, until the returned function is called. */
function keepWhileUnsent(connection: GameConnection, session: SessionEngine): () => void {
  const keep = (): void => keepUnsent(session, connection.state!.steps);
  const timer = setInterval(keep, SEND_INTERVAL_MS);
  const warn = (event: Event): void => session.outcome && event.preventDefault();
  addEventListener("pagehide", keep);
  addEventListener("beforeunload", warn);
  // Once this page is done with the game, the kept steps may be those of another tab.
  function stopKeeping(): void {
    clearInterval(timer);
    removeEventListener("pagehide", keep);
    removeEventListener("beforeunload", warn);
  }
  connection.ended.then(stopKeeping);
  return () => {
    stopKeeping();
    keep();
  };
}
