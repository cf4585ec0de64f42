// Simulated players for the server's benchmark. They use the same protocol as the browser.

import type { Ask } from "../../games/core/ask.ts";
import type { Bot } from "../../games/core/bot.ts";
import { simple } from "../../games/flappy/bots.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { type InputRow, type Log, rowsOf } from "../../replays/session/log.ts";

/** The fields of a server message that a simulated player needs. */
export interface ServerMessage {
  id: string;
  steps: number;
  end?: unknown;
  refused?: string;
  log?: Log;
  picture?: { ask: Ask | null; targets: { input: string }[] };
}

/** A page's message: the inputs of the steps after `from`, up to and including `to`. */
export interface Answers {
  from: number;
  to: number;
  inputs: InputRow[];
}

/** Returns the next message to send in a game, after a delay like a person's. */
type SimulatedClient = (state: ServerMessage) => Promise<Answers>;

const TICK_MS = 50;
const SEND_MS = 200;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Plays flappy locally, as the browser does, and sends its ticks five times a second. The player
 * stops flapping at step `lastStep`.
 */
export function flappyClient({ log }: ServerMessage, lastStep = Infinity): SimulatedClient {
  const { session } = new Cursor(flappy, log!, new SessionEngine(flappy, log!)).seek(Infinity);
  const driver = new BotDriver(session, (rng) => {
    const choose = (simple as Bot)(rng);
    return (view, ask) =>
      ask.kind === "tick" && session.steps >= lastStep ? ask.idle : choose(view, ask);
  });
  const start = performance.now() - session.steps * TICK_MS;
  return async ({ steps: from }) => {
    await sleep(SEND_MS);
    await playOn(session, driver, { maxSteps: Math.floor((performance.now() - start) / TICK_MS) });
    return { from, to: session.steps, inputs: rowsOf(session.log.inputs, from + 1, session.steps) };
  };
}

/** Gives a legal answer to each ask, after `thinkMs`. */
export function turnBasedClient(thinkMs: number): () => SimulatedClient {
  return () => async ({ steps, picture }) => {
    if (thinkMs) await sleep(thinkMs);
    const ask = picture!.ask!;
    const typed = ask.kind === "choice"
      ? ask.choices[0]
      : ask.kind === "number"
      ? String(ask.min + Math.floor((ask.max - ask.min) / 3))
      : picture!.targets[0]?.input ?? "400";
    return { from: steps, to: steps + 1, inputs: [[steps + 1, typed, thinkMs]] };
  };
}

export class LoadGenerator {
  /** How long each reply took, in milliseconds. */
  latencies: number[] = [];
  /** The steps that the server has acknowledged, by session. */
  readonly acknowledged = new Map<string, number>();
  /** The code and reason of each socket that the server closed with an error. Should be empty. */
  readonly refusals: string[] = [];
  stopped = false;

  constructor(readonly url: string) {}

  /** Simulates one player, who plays game after game until `stopped` is set. */
  async play(game: string, createClient: (first: ServerMessage) => SimulatedClient): Promise<void> {
    while (!this.stopped) {
      const address = `${this.url.replace("http", "ws")}play/${game}?tab=1&new=1`;
      const socket = new WebSocket(address);
      let next: SimulatedClient | undefined;
      let sent: number | undefined;
      socket.onmessage = async ({ data }) => {
        // An empty message is a heartbeat.
        if (data === "") return;
        const state: ServerMessage = JSON.parse(data);
        if (sent !== undefined) this.latencies.push(performance.now() - sent);
        this.acknowledged.set(state.id, state.steps);
        if (state.end || this.stopped) return socket.close();
        const message = JSON.stringify(await (next ??= createClient(state))(state));
        sent = performance.now();
        if (socket.readyState === WebSocket.OPEN) socket.send(message);
      };
      const { code, reason } = await new Promise<CloseEvent>((end) => socket.onclose = end);
      if (code > 1005 && !this.stopped) this.refusals.push(`${code} ${reason}`);
    }
  }
}
