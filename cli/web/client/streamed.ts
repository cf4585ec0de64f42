// A real-time game, which runs in the page and sends its steps to the server.

import type { Frame } from "../../../games/core/frame.ts";
import { type Game, gameWithRules } from "../../../games/core/game.ts";
import { type End, endOf, frameOf } from "../../../replays/screen/picture.ts";
import { restore } from "../../../replays/session/restore.ts";
import { type GameConnection, SEND_INTERVAL_MS, streamSteps } from "./connection.ts";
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
  const session = restore(gameWithRules(game, log.rules), log);
  playUnsent(session);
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

  const stored = streamSteps(connection, session);
  if (!session.outcome) await playInPage(display, session);
  if (!session.outcome) return;
  showEnd(frameOf(session, display.narrow), endOf(session)!, false);
  await stored;
  stopKeeping();
  keep();
  showEnd(frameOf(session, display.narrow), connection.state!.end!, true);
}
