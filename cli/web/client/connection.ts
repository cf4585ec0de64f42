// The client's connection to a game on the server, with or without seats. It does not use the DOM.

import type { Display } from "../../../replays/play/display.ts";
import { Person } from "../../../replays/play/person.ts";
import { Ticker } from "../../../replays/play/ticker.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { type InputRow, type Log, rowsOf } from "../../../replays/session/log.ts";
import {
  type Answers,
  type GameMessage,
  type GameState,
  MAX_BATCH,
  PAGE_FAILED,
  SIGNAL_ACTION,
  type SocketQuery,
} from "../protocol.ts";
import { keepOpen, randomId, type SocketListener } from "./socket.ts";
import { stateDigest } from "./state-digest.ts";

export interface ConnectionListener extends Omit<SocketListener<GameMessage>, "message"> {
  message(message: GameMessage): void;
  /** Returns whether the page may show narrow frames, as a phone does. */
  isNarrow(): boolean;
  /** Called if a single-player game advanced elsewhere while disconnected. The page must reload. */
  outdated(): void;
  /** Called with false when the socket drops or a reply is late, and with true when all is well. */
  heard(isHeard: boolean): void;
}

/**
 * The page counts as unheard when a message has gone this long without a reply. This is also about
 * the most that a real-time game can run on without the server.
 */
const UNHEARD_MS = 1000;

/**
 * A reconnecting socket to a game. At most one message of answers is in flight, and it is resent
 * after each reconnection until the server replies.
 */
export class GameConnection {
  readonly #closeSocket: () => void;
  /** The latest state from the server. Undefined before the first, as while waiting for a match. */
  state: GameState | undefined;
  /**
   * The socket that delivered the latest message. A new socket is not used until it delivers one.
   */
  #socket: WebSocket | undefined;
  #unconfirmed: Answers | undefined;
  #unheardTimer: ReturnType<typeof setTimeout> | undefined;
  /** An action that is sent again on each new socket, until the game next changes. */
  #pendingAction: string | undefined;
  readonly #ended = Promise.withResolvers<void>();
  #change = Promise.withResolvers<GameState>();

  /**
   * `query` chooses the game. Once there is a state, a reconnection asks for that session instead.
   */
  constructor(query: Partial<SocketQuery>, readonly listener: ConnectionListener) {
    const tab = randomId();
    this.#closeSocket = keepOpen<GameMessage>(
      () => ({
        ...this.state ? { again: "1", session: this.state.id } : query,
        ...listener.isNarrow() && { narrow: "1" },
        tab,
      }),
      {
        opened: listener.opened,
        message: (message, socket) => this.#receive(message, socket),
        dropped: (why, code, links) => {
          listener.heard(false);
          if (code) {
            this.#unconfirmed = undefined;
            this.#ended.resolve();
          }
          listener.dropped(why, code, links);
        },
      },
    );
  }

  close(): void {
    clearTimeout(this.#unheardTimer);
    this.#closeSocket();
  }

  /** Resolves if the server closes the socket for good. */
  get ended(): Promise<void> {
    return this.#ended.promise;
  }

  /** Whether answers have been sent that the server has not confirmed. */
  get isSending(): boolean {
    return this.#unconfirmed !== undefined;
  }

  /** Resolves with the next state that is the first, or has a new step, a refusal or the end. */
  nextChange(): Promise<GameState> {
    return this.#change.promise;
  }

  /** Sends the inputs of the steps that follow the latest state, up to the step `to`. */
  send(to: number, inputs: InputRow[], digest?: string): void {
    const narrow = this.listener.isNarrow();
    this.#unconfirmed = { from: this.state!.steps, to, inputs, narrow, digest };
    clearTimeout(this.#unheardTimer);
    this.#unheardTimer = setTimeout(() => this.listener.heard(false), UNHEARD_MS);
    this.#transmit();
  }

  /** Asks for something other than an answer. Returns false if there is no connection to ask on. */
  act(action: string): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#pendingAction = action;
    this.#socket.send(JSON.stringify({ action }));
    return true;
  }

  /**
   * Returns whether the signal of a timed shot may be shown, which is once the server knows of it.
   * Until then, each call makes sure that the server is being told.
   */
  maySignal(): boolean {
    if (this.state!.isSignalled) return true;
    if (this.#pendingAction === undefined) this.act(SIGNAL_ACTION);
    return false;
  }

  #transmit(): void {
    if (!this.#unconfirmed || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(this.#unconfirmed));
  }

  #receive(message: GameMessage, socket: WebSocket): void {
    const previous = this.state;
    const isFirstMessage = socket !== this.#socket;
    this.#socket = socket;
    if (!("id" in message)) return this.listener.message(message);
    if (isFirstMessage && previous && !("seats" in message)) {
      const expectedSteps = [previous.steps, this.#unconfirmed?.to];
      if (message.id !== previous.id || !expectedSteps.includes(message.steps)) {
        return this.listener.outdated();
      }
    }
    this.state = message;
    const hasChanged = message.steps !== previous?.steps || message.refused !== undefined ||
      (message.end !== undefined && previous.end === undefined);
    if (hasChanged) {
      this.#unconfirmed = this.#pendingAction = undefined;
      clearTimeout(this.#unheardTimer);
    }
    if (!this.#unconfirmed) this.listener.heard(true);
    this.listener.message(message);
    if (hasChanged) {
      this.#change.resolve(message);
      this.#change = Promise.withResolvers();
    } else if (isFirstMessage) {
      // The last socket may have lost what was sent on it.
      if (this.#pendingAction) this.act(this.#pendingAction);
      this.#transmit();
    }
  }
}

/**
 * Lets the user play a game that the server runs. The connection must already have a state. Calls
 * `showWait` during another player's turn. Returns when the game ends or the display closes.
 */
export async function answerQuestions(
  display: Display,
  connection: GameConnection,
  showWait: (state: GameState) => void = () => {},
): Promise<void> {
  const ticker = new Ticker(display, () => connection.state!.picture!.frame, false);
  const person = new Person(ticker, () => connection.maySignal());
  const first = connection.state!.picture!.ask;
  if (first?.kind === "tick" && !await ticker.waitForKey(first)) return;
  while (!connection.state!.end) {
    const state = connection.state!;
    const { ask } = state.picture!;
    const change = connection.nextChange();
    if (ask?.kind !== "tick") ticker.restart();
    if (ask) {
      // A match can move on without an answer, when the turn's time runs out.
      const reply = await Promise.race([person.reply(ask), change]);
      if (!reply) return;
      const step = state.steps + 1;
      if ("typed" in reply) connection.send(step, [[step, reply.typed, reply.ms ?? null]]);
    } else showWait(state);
    const { refused } = await change;
    if (refused !== undefined) person.refused({ refused });
  }
}

/** The interval at which a real-time game's inputs are sent. */
export const SEND_INTERVAL_MS = 200;

/**
 * Sends the steps of a game that runs in the page, with its state for the server to compare.
 * Returns once the server has stored its end, or the page's copy has crashed.
 */
export async function streamSteps(
  connection: GameConnection,
  session: SessionEngine,
): Promise<void> {
  while (!connection.state!.end) {
    const from = connection.state!.steps;
    if (session.steps - from < MAX_BATCH) {
      await new Promise((resolve) => setTimeout(resolve, SEND_INTERVAL_MS));
    }
    if (session.log.error) return;
    const to = Math.min(session.steps, from + MAX_BATCH);
    if (to <= from) continue;
    const digest = to === session.steps ? stateDigest(session) : undefined;
    connection.send(to, rowsOf(session.log.inputs, from + 1, to), digest);
    await connection.nextChange();
  }
}

/** Returns the steps that were played, followed by the one that crashed the game, if one did. */
export function attemptedSteps({ steps, inputs, error }: Log): Pick<Log, "steps" | "inputs"> {
  if (error?.source !== "step") return { steps, inputs };
  return { steps: error.step, inputs: [...inputs, [error.step, error.input!, null]] };
}

/**
 * Tells the server that the page's copy of a game has failed, after sending the rest of `log`. The
 * server plays it in its own copy, and closes the socket with what it has found.
 */
export async function sendFailure(connection: GameConnection, log?: Log): Promise<void> {
  const { steps, inputs } = log ? attemptedSteps(log) : { steps: 0, inputs: [] };
  while (true) {
    const from = connection.state!.steps;
    const to = Math.max(from, Math.min(steps, from + MAX_BATCH));
    connection.send(to, rowsOf(inputs, from + 1, to), to < steps ? undefined : PAGE_FAILED);
    if (to >= steps) return;
    await connection.nextChange();
  }
}
