// The page's end of a game on the server, for one seat or several. It knows nothing of the DOM.

import type { Display } from "../../../replays/play/display.ts";
import { Person } from "../../../replays/play/person.ts";
import { Ticker } from "../../../replays/play/ticker.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { type InputRow, rowsOf } from "../../../replays/session/log.ts";
import {
  type Answers,
  type GameMessage,
  type GameState,
  MAX_BATCH,
  type Opening,
} from "../protocol.ts";
import { keepOpen, randomId, type SocketListener } from "./socket.ts";

export interface ConnectionListener extends Omit<SocketListener<GameMessage>, "message"> {
  message(message: GameMessage): void;
  /** Whether the page is as narrow as a phone just now. */
  isNarrow(): boolean;
  /** A game for one has been played on elsewhere, so the page must start again from there. */
  outdated(): void;
}

/** One message of answers is under way at a time, and is sent again until the server has replied. */
export class GameConnection {
  readonly close: () => void;
  /** The latest state. There is none while the player waits for a match. */
  state: GameState | undefined;
  /** The socket, once the server has greeted it. */
  #socket: WebSocket | undefined;
  #unconfirmed: Answers | undefined;
  #change = Promise.withResolvers<GameState>();

  /** `opening` says which game is wanted. After a drop, the connection asks for the one it has. */
  constructor(opening: Partial<Opening>, readonly listener: ConnectionListener) {
    const tab = randomId();
    this.close = keepOpen<GameMessage>(
      () => ({
        ...this.state ? { again: "1", session: this.state.id } : opening,
        ...listener.isNarrow() && { narrow: "1" },
        tab,
      }),
      { ...listener, message: (message, socket) => this.#receive(message, socket) },
    );
  }

  /** Resolves with the next state that is news: the first, a further step, a refusal or the end. */
  nextChange(): Promise<GameState> {
    return this.#change.promise;
  }

  /** Sends the inputs of the steps that follow the latest state, up to the step `to`. */
  send(to: number, inputs: InputRow[]): void {
    this.#unconfirmed = { from: this.state!.steps, to, inputs, narrow: this.listener.isNarrow() };
    this.#transmit();
  }

  #transmit(): void {
    if (!this.#unconfirmed || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(this.#unconfirmed));
  }

  #receive(message: GameMessage, socket: WebSocket): void {
    const known = this.state, isGreeting = socket !== this.#socket;
    this.#socket = socket;
    if (!("id" in message)) return this.listener.message(message);
    if (isGreeting && known && !("seats" in message)) {
      const expectedSteps = [known.steps, this.#unconfirmed?.to];
      if (message.id !== known.id || !expectedSteps.includes(message.steps)) {
        return this.listener.outdated();
      }
    }
    this.state = message;
    this.listener.message(message);
    const isNews = message.steps !== known?.steps || message.refused !== undefined ||
      (message.end !== undefined && known.end === undefined);
    if (!isNews) return void (isGreeting && this.#transmit());
    this.#unconfirmed = undefined;
    this.#change.resolve(message);
    this.#change = Promise.withResolvers();
  }
}

/**
 * Lets the person at the display play a game that the server runs, from its first state. `showWait`
 * is called in another player's turn. Returns when the game ends, or the display closes.
 */
export async function answerQuestions(
  display: Display,
  connection: GameConnection,
  showWait: (state: GameState) => void = () => {},
): Promise<void> {
  const ticker = new Ticker(display, () => connection.state!.picture!.frame, false);
  const person = new Person(ticker), first = connection.state!.picture!.ask;
  if (first?.kind === "tick" && !await ticker.waitForKey(first)) return;
  while (!connection.state!.end) {
    const state = connection.state!, { ask } = state.picture!, change = connection.nextChange();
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

/** How often a real-time game's inputs are sent, which is the most that a reload can lose. */
const SEND_MS = 200;

/** Sends the steps of a game that runs in the page, until the server has stored its end. */
export async function streamSteps(
  connection: GameConnection,
  session: SessionEngine,
): Promise<void> {
  while (!connection.state!.end) {
    const from = connection.state!.steps;
    if (session.steps - from < MAX_BATCH) {
      await new Promise((resolve) => setTimeout(resolve, SEND_MS));
    }
    const to = Math.min(session.steps, from + MAX_BATCH);
    if (to === from) continue;
    connection.send(to, rowsOf(session.log.inputs, from + 1, to));
    await connection.nextChange();
  }
}
