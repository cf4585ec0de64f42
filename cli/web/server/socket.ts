// The server's end of a socket: sending, checking what arrives, and closing it on an error.

import * as v from "valibot";
import { KnownError, messageOf } from "../../../games/core/errors.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import { MAX_STEPS } from "../../../replays/session/log.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { type Answers, CLOSED, MAX_BATCH, type Opening } from "../protocol.ts";
import type { Visitor } from "../visitor.ts";
import { MAX_MESSAGE, MAX_MESSAGES, RateLimiter } from "./limits.ts";

/** Tells the server's organiser of a problem. */
export type Complain = (message: string) => void;

/** The socket of a page that has a seat in a game, or wants one. */
export interface SeatConnection {
  socket: WebSocket;
  visitor: Visitor;
  opening: Partial<Opening>;
  /** Whether the page is as narrow as a phone. */
  narrow: boolean;
}

/** A page asked for what it may not have. The message is a sentence for the player. */
export class Refused extends KnownError {}

const count = (most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(most));
const ANSWERS: v.GenericSchema<unknown, Answers> = v.pipe(
  v.string(),
  v.maxLength(MAX_MESSAGE),
  v.parseJson(),
  v.object({
    from: count(MAX_STEPS),
    to: count(MAX_STEPS),
    inputs: v.array(v.tuple([count(MAX_STEPS), v.string(), v.nullable(count(2 ** 40))])),
    narrow: v.optional(v.boolean()),
  }),
  v.check(({ from, to }) => from < to && to <= from + MAX_BATCH),
);

/** The most bytes that may wait to be sent. A client that never reads must not fill the memory. */
const MAX_UNSENT = 2 ** 22;

export function send(socket: WebSocket, message: unknown): void {
  if (socket.bufferedAmount > MAX_UNSENT) socket.close(CLOSED.later, "The connection is too slow.");
  else if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** Passes a socket's messages on, and closes it if they come too fast. */
export function listen(socket: WebSocket, take: (data: unknown) => void): void {
  const messages = new RateLimiter(MAX_MESSAGES);
  socket.onmessage = ({ data }) => {
    if (messages.take()) take(data);
    else socket.close(CLOSED.later, "This page sends too much.");
  };
}

/** Throws unless `data` is a page's answers, from a visitor who is still who they were. */
export function readAnswers(db: Database, { login }: Visitor, data: unknown): Answers {
  const { success, output } = v.safeParse(ANSWERS, data, { abortEarly: true });
  if (!success) throw new Refused("The server did not understand this page. Reload it.");
  if (login && !loggedIn(db, login)) throw new Refused("You have been logged out.");
  return output;
}

/**
 * Closes the sockets of session `id`, and returns whether its game is at fault. The cause goes to
 * the organiser alone, as a game's error may hold its secrets.
 */
export function closeFor(
  error: unknown,
  sockets: WebSocket[],
  complain: Complain,
  id?: string,
): boolean {
  const close = (code: number, why: string): void =>
    sockets.forEach((socket) => socket.close(code, why));
  if (error instanceof Refused) {
    close(CLOSED.refused, error.message);
    return false;
  }
  complain(`${id ? `session ${id}: ` : ""}${messageOf(error)}`);
  if (error instanceof StorageError) close(CLOSED.later, "The server cannot store games just now.");
  else close(CLOSED.refused, "The game has met an error, and has stopped.");
  return !(error instanceof StorageError);
}
