// Sockets that only watch a session. A session is followed by polling the database, so
// a game that is played in a terminal can be watched too.

import { messageOf } from "../../../games/core/errors.ts";
import { gameWithRules } from "../../../games/core/game.ts";
import { renderFrames } from "../../../replays/screen/rendered-frames.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import { canContinue, rowsOf } from "../../../replays/session/log.ts";
import { loadSession } from "../../../replays/store/sessions/sessions.ts";
import { progressOf } from "../../../replays/store/sessions/watchable.ts";
import type { MatchFields } from "../match-protocol.ts";
import { statusText } from "../pages/session.tsx";
import { CLOSED } from "../protocol.ts";
import type { GameRegistry } from "../registry.ts";
import { spectated, spectatedInputs } from "../replay-data.ts";
import type { SpectatorUpdate } from "../replay-protocol.ts";
import { isRealTime, visibilityOf } from "../secrets.ts";
import type { GameServices } from "./hosted-game.ts";
import type { HostedGames } from "./hosted-games.ts";
import { send } from "./socket.ts";

const SESSION_POLL_MS = 150;
/** The most steps rendered in one poll, so that a spectator cannot block the server's players. */
const MAX_RENDERED_STEPS = 50;
/** A spectator's clock is set again once it is this far from the server's. */
const MAX_CLOCK_DRIFT_MS = 1000;

/**
 * Sends `socket` the steps of session `id` that come after step `after`, as they are stored, and
 * each change in a match's players, turn or clock.
 */
export function followSession(
  socket: WebSocket,
  { db, reportError, games }: Pick<GameServices, "db" | "reportError"> & { games: HostedGames },
  registry: GameRegistry,
  id: string,
  after: number,
): void {
  const log = loadSession(db, id);
  const entry = log && registry.find(log.game);
  if (
    !entry || visibilityOf(db, entry.game, log).kind === "hidden" ||
    !(after >= 0 && after <= log.steps)
  ) {
    return socket.close(CLOSED.refused, "This game cannot be watched.");
  }
  const game = gameWithRules(entry.game, log.rules);
  const isRendered = !entry.runsInBrowser || !isRealTime(entry.game, log);
  const sentLog = {
    ...log,
    steps: after,
    inputs: rowsOf(log.inputs, 1, after),
    draws: [],
    checkpoints: [],
  };
  const cursor = isRendered ? new Cursor(spectated(game, log), sentLog) : undefined;
  const hasChanged = matchChangeDetector();

  function poll(): void {
    const stored = progressOf(db, id, sentLog.steps);
    const first = sentLog.steps + 1;
    if (!stored) return socket.close(CLOSED.refused, "This game has been deleted.");
    const match = canContinue(stored) ? games.get(id)?.match?.fieldsFor() : undefined;
    // A forfeit or an error ends a session without a step.
    if (!hasChanged(match) && stored.steps < first && canContinue(stored)) return;
    const steps = isRendered
      ? Math.min(stored.steps, sentLog.steps + MAX_RENDERED_STEPS)
      : stored.steps;
    const inputs = rowsOf(stored.inputs, first, steps);
    const caughtUp = steps === stored.steps;
    const { ending, score } = caughtUp ? stored : { ending: null, score: null };
    const over = caughtUp && !canContinue(stored);
    sentLog.steps = steps;
    if (cursor) sentLog.inputs.push(...inputs);
    const progress: SpectatorUpdate = {
      steps,
      ending,
      score,
      inputs: spectatedInputs(sentLog, inputs),
      rendered: cursor && renderFrames(cursor, first),
      match,
      over: over ? statusText(game, { ...sentLog, ...stored }) : undefined,
    };
    send(socket, progress);
    if (over) clearInterval(timer);
  }

  const timer = setInterval(() => {
    try {
      poll();
    } catch (error) {
      reportError(`session ${id}: ${messageOf(error)}`);
      socket.close(CLOSED.refused, "This game cannot be watched any further.");
    }
  }, SESSION_POLL_MS);
  socket.onmessage = () => socket.close(CLOSED.refused, "A spectator has nothing to send.");
  socket.addEventListener("close", () => clearInterval(timer));
}

/**
 * Returns a function that tells whether a match differs from when it last said so. A clock that has
 * only run on is no change.
 */
function matchChangeDetector(): (match: MatchFields | undefined) => boolean {
  let last = { text: "{}", endsAt: 0 };
  return (match) => {
    const text = JSON.stringify({ ...match, leftMs: undefined });
    const endsAt = match?.leftMs === undefined ? 0 : performance.now() + match.leftMs;
    if (text === last.text && Math.abs(endsAt - last.endsAt) < MAX_CLOCK_DRIFT_MS) return false;
    last = { text, endsAt };
    return true;
  };
}
