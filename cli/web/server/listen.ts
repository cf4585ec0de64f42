// What a player's socket may send, and how it is closed when something goes wrong.

import * as v from "valibot";
import { KnownError, messageOf } from "../../../games/core/errors.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import { MAX_STEPS } from "../../../replays/session/log.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import { complain } from "../../process/output.ts";
import { type Answers, CLOSED, MAX_BATCH } from "../protocol.ts";
import type { Visitor } from "../visitor.ts";
import { MAX_MESSAGE, MAX_MESSAGES, RateLimiter } from "./limits.ts";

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
export function closeFor(error: unknown, sockets: WebSocket[], id?: string): boolean {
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
