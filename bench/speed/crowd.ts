// Players for the server's benchmark, who speak to it as its pages do.

import type { Ask } from "../../games/core/ask.ts";
import { simple } from "../../games/flappy/bots.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { type Log, rowsOf } from "../../replays/session/log.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";

/** As much of the server's messages as a player needs. */
interface State {
  id: string;
  steps: number;
  end?: unknown;
  log?: Log;
  picture?: { ask: Ask; targets: { input: string }[] };
}

/** Gives the next message of a game, after the wait that a person would make. */
type Player = (state: State) => Promise<unknown>;

const TICK_MS = 50, SEND_MS = 200;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Runs the game, as the page does, and sends its ticks five times a second. */
export function flyer({ log }: State): Player {
  const session = new SessionEngine(flappy, log!), driver = new BotDriver(session, simple);
  const start = performance.now();
  return async ({ steps: from }) => {
    await sleep(SEND_MS);
    await playOn(session, driver, { maxSteps: Math.floor((performance.now() - start) / TICK_MS) });
    return { from, to: session.steps, inputs: rowsOf(session.log.inputs, from + 1, session.steps) };
  };
}

/** Answers each prompt with something legal, after `thinkMs`. */
export function answerer(thinkMs: number): () => Player {
  return () => async ({ steps, picture }) => {
    if (thinkMs) await sleep(thinkMs);
    const { ask, targets } = picture!;
    const typed = ask.kind === "choice"
      ? ask.choices[0]
      : ask.kind === "number"
      ? String(ask.min + Math.floor((ask.max - ask.min) / 3))
      : targets[0]?.input ?? "400";
    return { from: steps, to: steps + 1, inputs: [[steps + 1, typed, thinkMs]] };
  };
}

export class Crowd {
  /** How long each reply took, in milliseconds. */
  waits: number[] = [];
  /** The steps that the server has acknowledged, by session. */
  readonly acknowledged = new Map<string, number>();
  /** Why the server closed sockets, which it should not have. */
  readonly refusals: string[] = [];
  stopped = false;

  constructor(readonly url: string) {}

  /** One person, who plays game after game until the crowd is stopped. */
  async play(game: string, player: (first: State) => Player): Promise<void> {
    while (!this.stopped) {
      const address = `${this.url.replace("http", "ws")}play/${game}?tab=1&new=1`;
      const socket = new WebSocket(address);
      let next: Player | undefined, sent: number | undefined;
      socket.onmessage = async ({ data }) => {
        const state: State = JSON.parse(data);
        if (sent !== undefined) this.waits.push(performance.now() - sent);
        this.acknowledged.set(state.id, state.steps);
        if (state.end || this.stopped) return socket.close();
        const message = JSON.stringify(await (next ??= player(state))(state));
        sent = performance.now();
        if (socket.readyState === WebSocket.OPEN) socket.send(message);
      };
      const { code, reason } = await new Promise<CloseEvent>((end) => socket.onclose = end);
      if (code > 1005 && !this.stopped) this.refusals.push(`${code} ${reason}`);
    }
  }
}
