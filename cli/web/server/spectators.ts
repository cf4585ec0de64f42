// Sockets that only watch a session. A session is followed by polling the database, so a game that
// is played in a terminal can be watched too. All its spectators share one poll, and a worker
// thread makes their messages, so nothing here grows with the session's length.

import { setTimeout as delay } from "node:timers/promises";
import { ThreadError } from "../../../bench/thread.ts";
import { messageOf } from "../../../games/core/errors.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import { canContinue } from "../../../replays/session/log.ts";
import { isLocked } from "../../../replays/store/sessions/locks.ts";
import { progressOf } from "../../../replays/store/sessions/watchable.ts";
import { liveStatusText } from "../pages/session.tsx";
import { CLOSED } from "../protocol.ts";
import type { SpectatorUpdate } from "../replay-protocol.ts";
import type { GameServices } from "./hosted-game.ts";
import type { HostedGames } from "./hosted-games.ts";
import type { PageWorker } from "./pages.ts";

const SESSION_POLL_MS = 150;
/** A spectator with this much still unsent is left out of a poll, and catches up in a later one. */
const MAX_UNSENT_BYTES = 2 ** 16;
/** A spectator's clock is set again once it is this far from the server's. */
const MAX_CLOCK_DRIFT_MS = 1000;
const CANNOT_WATCH = "This game cannot be watched.";

interface Services extends Pick<GameServices, "db" | "reportError"> {
  games: Pick<HostedGames, "get">;
  pages: Pick<PageWorker, "progress">;
}

/** What can change without a step: whether anyone is playing, and a match's players and clock. */
type Heading = Pick<SpectatorUpdate, "status" | "isBeingPlayed" | "match">;

interface Spectator {
  socket: WebSocket;
  /** The number of steps that the page has. */
  steps: number;
  /** How many of the heading's changes the page has been told of. 0 until its first message. */
  changes: number;
}

export class Spectators {
  /** The spectators of each session that is being polled, by its id. */
  readonly #watching = new Map<string, Set<Spectator>>();

  constructor(readonly services: Services) {}

  /**
   * Sends `socket` the steps of session `id` that come after step `after`, as they are stored, and
   * each change in its {@link Heading}.
   */
  add(socket: WebSocket, id: string, after: number): void {
    if (!Number.isInteger(after) || after < 0) return socket.close(CLOSED.refused, CANNOT_WATCH);
    const spectator = { socket, steps: after, changes: 0 };
    const spectators = (this.#watching.get(id) ?? new Set()).add(spectator);
    socket.onmessage = () => socket.close(CLOSED.refused, "A spectator has nothing to send.");
    socket.addEventListener("close", () => spectators.delete(spectator));
    if (!this.#watching.has(id)) this.#follow(id, spectators);
  }

  async #follow(id: string, spectators: Set<Spectator>): Promise<void> {
    this.#watching.set(id, spectators);
    const countChanges = changeCounter();
    try {
      while (spectators.size > 0) {
        await this.#poll(id, spectators, countChanges);
        await delay(SESSION_POLL_MS);
      }
    } catch (error) {
      // A server that is stopping has closed its sockets, and then its threads and its database.
      const isWatched = spectators.values().some(({ socket }) =>
        socket.readyState === WebSocket.OPEN
      );
      if (isWatched) this.services.reportError(`session ${id}: ${messageOf(error)}`);
      const mayPass = error instanceof ThreadError || error instanceof StorageError;
      for (const { socket } of spectators) {
        if (mayPass) socket.close(CLOSED.later, "This game cannot be watched just now.");
        else socket.close(CLOSED.refused, "This game cannot be watched any further.");
      }
    }
    this.#watching.delete(id);
  }

  async #poll(id: string, spectators: Set<Spectator>, countChanges: ChangeCounter): Promise<void> {
    const { db, games, pages } = this.services;
    const refuse = (spectator: Spectator, why: string): void => {
      spectators.delete(spectator);
      spectator.socket.close(CLOSED.refused, spectator.changes > 0 ? why : CANNOT_WATCH);
    };
    const stored = progressOf(db, id);
    if (!stored) return spectators.forEach((one) => refuse(one, "This game has been deleted."));
    // A forfeit or an error ends a session without a step.
    const isOver = !canContinue(stored);
    const headingNow = (): Heading => {
      const isBeingPlayed = isLocked(db, id);
      const match = isOver ? undefined : games.get(id)?.match?.fieldsFor();
      return { status: liveStatusText(isBeingPlayed), isBeingPlayed, match };
    };
    let changes = countChanges(headingNow());
    const due = [...spectators].filter((one) =>
      one.socket.bufferedAmount <= MAX_UNSENT_BYTES &&
      (isOver || one.steps !== stored.steps || one.changes < changes)
    );
    if (due.length === 0) return;

    const progress = await pages.progress(id, [...new Set(due.map(({ steps }) => steps))]);
    // The clock has run on while the thread worked.
    const heading = headingNow();
    changes = countChanges(heading);
    for (const spectator of due) {
      const update = progress?.get(spectator.steps);
      if (!update) {
        refuse(spectator, "This game cannot be watched any further.");
        continue;
      }
      const { steps, isLast, json } = update;
      if (isLast || steps > spectator.steps || spectator.changes < changes) {
        spectator.socket.send(isLast ? json : withHeading(json, heading));
      }
      Object.assign(spectator, { steps, changes });
      if (isLast) spectators.delete(spectator);
    }
  }
}

/** Adds a heading's fields to an update's JSON, which may be too long to parse on this thread. */
function withHeading(json: string, heading: Heading): string {
  return `${json.slice(0, -1)},${JSON.stringify(heading).slice(1)}`;
}

type ChangeCounter = (heading: Heading) => number;

/**
 * Returns a function that counts how often the heading that it is given has changed. The first
 * counts too, since a page's own may be out of date. A clock that has only run on is no change.
 */
function changeCounter(): ChangeCounter {
  let last: { text: string; endsAt: number } | undefined;
  let count = 0;
  return ({ status, match }) => {
    const text = JSON.stringify({ status, ...match, leftMs: undefined });
    const endsAt = match?.leftMs === undefined ? 0 : performance.now() + match.leftMs;
    if (text !== last?.text || Math.abs(endsAt - last.endsAt) >= MAX_CLOCK_DRIFT_MS) {
      last = { text, endsAt };
      count++;
    }
    return count;
  };
}
