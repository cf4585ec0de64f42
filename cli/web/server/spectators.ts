// A spectator follows the database, and so can watch a game that is played in a terminal too.

import { messageOf } from "../../../games/core/errors.ts";
import { underRules } from "../../../games/core/game.ts";
import { renderFrames } from "../../../replays/screen/rendered-frames.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import { isDecided, rowsOf } from "../../../replays/session/log.ts";
import { verdictOf } from "../../../replays/session/seats.ts";
import { loadSession } from "../../../replays/store/sessions/sessions.ts";
import { progressOf } from "../../../replays/store/sessions/watchable.ts";
import { CLOSED, type SpectatorUpdate } from "../protocol.ts";
import type { GameRegistry } from "../registry.ts";
import { isRealTime, spectated, spectatedInputs, whyWithheld } from "../replay-data.ts";
import type { GameServices } from "./hosted-game.ts";
import type { Lobby } from "./lobby.ts";
import { send } from "./socket.ts";

const LOOK_MS = 150, LOBBY_MS = 400;
/** The most steps that are isRendered at one look, which keeps the server free for its players. */
const MAX_SHOTS = 50;

/** Sends an open socket the steps of session `id` that follow `after`, as they are stored. */
export function follow(
  socket: WebSocket,
  { db, complain }: Pick<GameServices, "db" | "complain">,
  registry: GameRegistry,
  id: string,
  after: number,
): void {
  const log = loadSession(db, id), entry = log && registry.find(log.game);
  if (!entry || whyWithheld(db, entry.game, log) || !(after >= 0 && after <= log.steps)) {
    return socket.close(CLOSED.refused, "This game cannot be watched.");
  }
  const isRendered = !entry.inPage || !isRealTime(entry.game, log);
  const shown = {
    ...log,
    steps: after,
    inputs: rowsOf(log.inputs, 1, after),
    draws: [],
    checkpoints: [],
  };
  const cursor = isRendered
    ? new Cursor(spectated(underRules(entry.game, log.rules), log), shown)
    : undefined;

  function look(): void {
    const stored = progressOf(db, id, shown.steps), first = shown.steps + 1;
    if (!stored) return socket.close(CLOSED.refused, "This game has been deleted.");
    // A forfeit decides a match without a step.
    if (stored.steps < first && !isDecided(stored)) return;
    const steps = isRendered ? Math.min(stored.steps, shown.steps + MAX_SHOTS) : stored.steps;
    const inputs = rowsOf(stored.inputs, first, steps), caughtUp = steps === stored.steps;
    const { ending, score } = caughtUp ? stored : { ending: null, score: null };
    const over = caughtUp && isDecided(stored);
    shown.steps = steps;
    if (cursor) shown.inputs.push(...inputs);
    const progress: SpectatorUpdate = {
      ...{ steps, ending, score, inputs: spectatedInputs(shown, inputs) },
      rendered: cursor && renderFrames(cursor, first),
      over: over ? verdictOf({ ...shown, ...stored }) ?? "The game has ended" : undefined,
    };
    send(socket, progress);
    if (over) clearInterval(timer);
  }

  const timer = setInterval(() => {
    try {
      look();
    } catch (error) {
      complain(`session ${id}: ${messageOf(error)}`);
      socket.close(CLOSED.refused, "This game cannot be watched any further.");
    }
  }, LOOK_MS);
  onlyWatch(socket, timer);
}

/** Sends an open socket the lobby's lists, whenever they have changed. */
export function followLobby(socket: WebSocket, lobby: Lobby): void {
  let sent = "";
  function look(): void {
    const listing = lobby.listing(), text = JSON.stringify(listing);
    if (text !== sent) send(socket, listing);
    sent = text;
  }
  look();
  onlyWatch(socket, setInterval(look, LOBBY_MS));
}

function onlyWatch(socket: WebSocket, timer: ReturnType<typeof setInterval>): void {
  socket.onmessage = () => socket.close(CLOSED.refused, "A spectator has nothing to send.");
  socket.addEventListener("close", () => clearInterval(timer));
}
