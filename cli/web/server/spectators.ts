// Sockets that only watch a session or the lobby. A session is followed by polling the database, so
// a game that is played in a terminal can be watched too.

import { messageOf } from "../../../games/core/errors.ts";
import { gameWithRules } from "../../../games/core/game.ts";
import { renderFrames } from "../../../replays/screen/rendered-frames.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import { isDecided, rowsOf } from "../../../replays/session/log.ts";
import { verdictOf } from "../../../replays/session/seats.ts";
import { loadSession } from "../../../replays/store/sessions/sessions.ts";
import { progressOf } from "../../../replays/store/sessions/watchable.ts";
import { CLOSED } from "../protocol.ts";
import type { GameRegistry } from "../registry.ts";
import { spectated, spectatedInputs } from "../replay-data.ts";
import type { SpectatorUpdate } from "../replay-protocol.ts";
import { isRealTime, whyWithheld } from "../secrets.ts";
import type { GameServices } from "./hosted-game.ts";
import type { Lobby } from "./lobby.ts";
import { send } from "./socket.ts";

const SESSION_POLL_MS = 150;
const LOBBY_POLL_MS = 400;
/** The most steps rendered in one poll, so that a spectator cannot block the server's players. */
const MAX_RENDERED_STEPS = 50;

/** Sends `socket` the steps of session `id` that come after step `after`, as they are stored. */
export function followSession(
  socket: WebSocket,
  { db, reportError }: Pick<GameServices, "db" | "reportError">,
  registry: GameRegistry,
  id: string,
  after: number,
): void {
  const log = loadSession(db, id);
  const entry = log && registry.find(log.game);
  if (!entry || whyWithheld(db, entry.game, log) || !(after >= 0 && after <= log.steps)) {
    return socket.close(CLOSED.refused, "This game cannot be watched.");
  }
  const isRendered = !entry.runsInBrowser || !isRealTime(entry.game, log);
  const sentLog = {
    ...log,
    steps: after,
    inputs: rowsOf(log.inputs, 1, after),
    draws: [],
    checkpoints: [],
  };
  const cursor = isRendered
    ? new Cursor(spectated(gameWithRules(entry.game, log.rules), log), sentLog)
    : undefined;

  function poll(): void {
    const stored = progressOf(db, id, sentLog.steps);
    const first = sentLog.steps + 1;
    if (!stored) return socket.close(CLOSED.refused, "This game has been deleted.");
    // A forfeit decides a match without a step.
    if (stored.steps < first && !isDecided(stored)) return;
    const steps = isRendered
      ? Math.min(stored.steps, sentLog.steps + MAX_RENDERED_STEPS)
      : stored.steps;
    const inputs = rowsOf(stored.inputs, first, steps);
    const caughtUp = steps === stored.steps;
    const { ending, score } = caughtUp ? stored : { ending: null, score: null };
    const over = caughtUp && isDecided(stored);
    sentLog.steps = steps;
    if (cursor) sentLog.inputs.push(...inputs);
    const progress: SpectatorUpdate = {
      steps,
      ending,
      score,
      inputs: spectatedInputs(sentLog, inputs),
      rendered: cursor && renderFrames(cursor, first),
      over: over ? verdictOf({ ...sentLog, ...stored }) ?? "The game has ended" : undefined,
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
  makeReadOnly(socket, timer);
}

/** Sends `socket` the lobby's lists, now and whenever they change. */
export function followLobby(socket: WebSocket, lobby: Lobby): void {
  let sent = "";
  function poll(): void {
    const listing = lobby.listing();
    const text = JSON.stringify(listing);
    if (text !== sent) send(socket, listing);
    sent = text;
  }
  poll();
  makeReadOnly(socket, setInterval(poll, LOBBY_POLL_MS));
}

function makeReadOnly(socket: WebSocket, timer: ReturnType<typeof setInterval>): void {
  socket.onmessage = () => socket.close(CLOSED.refused, "A spectator has nothing to send.");
  socket.addEventListener("close", () => clearInterval(timer));
}
