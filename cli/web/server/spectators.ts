// A spectator follows the database, and so can watch a game that is played in a terminal too.

import { messageOf } from "../../../games/errors.ts";
import { underRules } from "../../../games/game.ts";
import { Cursor } from "../../../replays/cursor.ts";
import { shoot } from "../../../replays/film.ts";
import { rowsOf } from "../../../replays/log.ts";
import type { Database } from "../../../replays/store/database.ts";
import { progressOf } from "../../../replays/store/served.ts";
import { loadSession } from "../../../replays/store/sessions.ts";
import { complain } from "../../output.ts";
import { CLOSED, type Progress } from "../protocol.ts";
import { isRealTime, whyWithheld } from "../reel.ts";
import type { Shelf } from "../shelf.ts";
import { send } from "./send.ts";

const LOOK_MS = 150;
/** The most steps that are filmed at one look, which keeps the server free for its players. */
const MAX_SHOTS = 50;

/** Sends an open socket the steps of session `id` that follow `after`, as they are stored. */
export function follow(
  socket: WebSocket,
  db: Database,
  shelf: Shelf,
  id: string,
  after: number,
): void {
  const log = loadSession(db, id), shelved = log && shelf.find(log.game);
  if (!shelved || whyWithheld(db, shelved.game, log) || !(after >= 0 && after <= log.steps)) {
    return socket.close(CLOSED.refused, "This game cannot be watched.");
  }
  const filmed = !shelved.inPage || !isRealTime(shelved.game, log);
  const shown = {
    ...log,
    steps: after,
    inputs: rowsOf(log.inputs, 1, after),
    draws: [],
    checkpoints: [],
  };
  const cursor = filmed ? new Cursor(underRules(shelved.game, log.rules), shown) : undefined;

  function look(): void {
    const stored = progressOf(db, id, shown.steps), first = shown.steps + 1;
    if (!stored) return socket.close(CLOSED.refused, "This game has been deleted.");
    if (stored.steps < first) return;
    const steps = filmed ? Math.min(stored.steps, shown.steps + MAX_SHOTS) : stored.steps;
    const progress: Progress = steps === stored.steps
      ? stored
      : { steps, ending: null, score: null, inputs: rowsOf(stored.inputs, first, steps) };
    shown.steps = steps;
    if (cursor) {
      shown.inputs.push(...progress.inputs);
      progress.film = shoot(cursor, first);
    }
    send(socket, progress);
  }

  const timer = setInterval(() => {
    try {
      look();
    } catch (error) {
      complain(`session ${id}: ${messageOf(error)}`);
      socket.close(CLOSED.refused, "This game cannot be watched any further.");
    }
  }, LOOK_MS);
  socket.onmessage = () => socket.close(CLOSED.refused, "A spectator has nothing to send.");
  socket.addEventListener("close", () => clearInterval(timer));
}
