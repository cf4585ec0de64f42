// Helpers for the server's sockets: sending, validating messages, and closing on an error.

import { Buffer } from "node:buffer";
import * as v from "valibot";
import { KnownError, messageOf } from "../../../games/core/errors.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import { MAX_STEPS } from "../../../replays/session/log.ts";
import type { GameContext } from "../game-context.ts";
import {
  type Action,
  type Answers,
  CLOSED,
  type ClosingMessage,
  type Link,
  MAX_BATCH,
  type SocketQuery,
} from "../protocol.ts";
import type { Visitor } from "../visitor.ts";
import { MAX_MESSAGES, RateLimiter } from "./limits.ts";
import { storageTrouble } from "./storage-trouble.ts";

/** Tells the server's organiser of a problem. */
export type ErrorReporter = (message: string) => void;

/** The connection of a page that has a seat in a game, or is waiting for one. */
export interface SeatConnection {
  socket: WebSocket;
  visitor: Visitor;
  query: Partial<SocketQuery>;
  /** Whether the page may show narrow frames, as a phone does. */
  narrow: boolean;
  /** Whether the page has been sent its first state, before which it is sent no other. */
  isGreeted?: boolean;
  /** What the page was last told about its game. Absent before its first state. */
  context?: GameContext;
}

/** A page's request is not allowed. The player is shown the message, followed by the `links`. */
export class DisconnectError extends KnownError {
  /** With no links, the page offers its usual way on, such as starting a new game. */
  constructor(message: string, readonly links: Link[] = []) {
    super(message);
  }
}

const integerUpTo = (max: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(max));
const ANSWERS = v.pipe(
  v.object({
    from: integerUpTo(MAX_STEPS),
    to: integerUpTo(MAX_STEPS),
    inputs: v.array(
      v.tuple([integerUpTo(MAX_STEPS), v.string(), v.nullable(integerUpTo(2 ** 40))]),
    ),
    narrow: v.optional(v.boolean()),
    digest: v.optional(v.string()),
  }),
  v.check(({ from, to, digest }) => (digest ? from <= to : from < to) && to <= from + MAX_BATCH),
);
const MESSAGE: v.GenericSchema<unknown, Answers | Action> = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([ANSWERS, v.object({ action: v.string() })]),
);

/** The limit on a socket's unsent data, so that a client that never reads cannot exhaust memory. */
const MAX_BUFFERED_BYTES = 2 ** 22;
/** The WebSocket protocol's limit on the reason in a close frame. */
const MAX_REASON_BYTES = 123;

export function send(socket: WebSocket, message: unknown): void {
  if (socket.bufferedAmount > MAX_BUFFERED_BYTES) {
    socket.close(CLOSED.later, "The connection is too slow.");
  } else if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/**
 * Passes a socket's messages to `onMessage`, and closes the socket if it exceeds the rate limit.
 */
export function listen(socket: WebSocket, onMessage: (data: unknown) => void): void {
  const messages = new RateLimiter(MAX_MESSAGES);
  socket.onmessage = ({ data }) => {
    if (messages.take()) onMessage(data);
    else socket.close(CLOSED.later, "This page sends too much.");
  };
}

/** Parses a page's message. Throws if it is invalid. */
export function readMessage(data: unknown): Answers | Action {
  const { success, output } = v.safeParse(MESSAGE, data, { abortEarly: true });
  if (!success) throw new DisconnectError("The server did not understand this page. Reload it.");
  return output;
}

/** Closes a socket for good, with a reason of any length and links to go on by. */
export function disconnect(socket: WebSocket, { message, links }: DisconnectError): void {
  const fitsCloseFrame = links.length === 0 && Buffer.byteLength(message) <= MAX_REASON_BYTES;
  if (!fitsCloseFrame) send(socket, { closing: message, links } satisfies ClosingMessage);
  socket.close(CLOSED.refused, fitsCloseFrame ? message : "");
}

/**
 * Closes `sockets` because of `error`, and returns whether the game's code is at fault. An
 * unexpected error is reported only to the organiser, as its message may contain the game's
 * secrets. `id` names the session in that report.
 */
export function closeOnError(
  error: unknown,
  sockets: WebSocket[],
  reportError: ErrorReporter,
  id?: string,
): boolean {
  const close = (code: number, why: string): void =>
    sockets.forEach((socket) => socket.close(code, why));
  if (error instanceof DisconnectError) {
    for (const socket of sockets) disconnect(socket, error);
    return false;
  }
  reportError(`${id ? `session ${id}: ` : ""}${messageOf(error)}`);
  if (error instanceof StorageError) {
    close(CLOSED.later, `${storageTrouble(error)}, so it cannot store games just now.`);
  } else close(CLOSED.refused, "The game has met an error, and has stopped.");
  return !(error instanceof StorageError);
}
