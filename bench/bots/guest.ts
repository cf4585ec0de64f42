// Loading and making a bot file, in the process without permissions where it runs.

import { type Bot, BOT_SHAPE } from "../../games/core/bot.ts";
import { messageOf } from "../../games/core/errors.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { lines } from "../../replays/formats/lines.ts";

export type Player = ReturnType<Bot>;

/** What a bot file exports. */
export interface Guest {
  default?: unknown;
  many?: unknown;
}

/** Loads the bot file that the first argument names. `beforePrint` hears of each use of `console`. */
export async function loadGuest(beforePrint?: () => void): Promise<Guest> {
  // Standard output carries the replies.
  globalThis.console = new Proxy(console, {
    get(target, name: keyof Console): unknown {
      const isOutput = ["log", "info", "debug", "dir", "table"].includes(name);
      const method = isOutput ? target.error : target[name];
      if (!beforePrint || typeof method !== "function" || !/^[a-z]/.test(name)) return method;
      return (...args: unknown[]) => (beforePrint(), Reflect.apply(method, target, args));
    },
  });
  // Deno keeps these on disk, and asks no permission for them.
  for (const name of ["localStorage", "caches"]) Reflect.deleteProperty(globalThis, name);
  // So that a bot which reaches for it still plays the same game under any number of jobs.
  const unseeded = Math.random;
  Math.random = () => asked ? asked.int("Math.random", 0, 0xffffffff) / 0x100000000 : unseeded();
  try {
    return await import(Deno.args[0]);
  } catch (error) {
    console.error(`error: ${messageOf(error)}`);
    Deno.exit(1);
  }
}

/** The generator of the player that was asked last. */
let asked: SeededRng | undefined;

export async function makePlayer({ default: bot }: Guest, botSeed: number): Promise<Player> {
  const rng = asked = new SeededRng(botSeed);
  const player = typeof bot === "function" && await bot(rng);
  if (typeof player !== "function") {
    throw new Error(`a bot file's default export must be ${BOT_SHAPE}`);
  }
  return (view, ask) => (asked = rng, player(view, ask));
}

/** The reply for a bot that threw. */
export function errorReply(error: unknown): string {
  return JSON.stringify({ error: messageOf(error).slice(0, 300) });
}

/** Replies to each of the runner's lines, and exits. Awaiting this would hide `beforeunload`. */
export async function serve(reply: (line: string) => Promise<void>): Promise<never> {
  addEventListener("beforeunload", () => {
    console.error("error: it waits for a promise that nothing will resolve");
    Deno.exit(1);
  });
  for await (const line of lines("the runner", Deno.stdin.readable, Infinity, Infinity)) {
    await reply(line);
  }
  Deno.exit();
}
