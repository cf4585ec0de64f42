// Code shared by the sandbox's entry points: loads a bot file, creates instances of the bot, and
// reads the runner's requests.

import { BOT_SHAPE, type BotWithNotes } from "../../games/core/bot.ts";
import { messageOf } from "../../games/core/errors.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { lines } from "../../replays/formats/lines.ts";

/** A bot's function that answers the asks of one game. */
export type BotInstance = ReturnType<BotWithNotes>;

/** What a bot file exports. */
export interface BotModule {
  default?: unknown;
  many?: unknown;
}

/**
 * Imports the bot file named by the first argument. Calls `beforePrint` before each call to a
 * `console` method.
 */
export async function loadBotFile(beforePrint?: () => void): Promise<BotModule> {
  // Standard output carries the replies, so the bot's logging goes to standard error.
  globalThis.console = new Proxy(console, {
    get(target, name: keyof Console): unknown {
      const isOutput = ["log", "info", "debug", "dir", "table"].includes(name);
      const method = isOutput ? target.error : target[name];
      if (!beforePrint || typeof method !== "function" || !/^[a-z]/.test(name)) return method;
      return (...args: unknown[]) => (beforePrint(), Reflect.apply(method, target, args));
    },
  });
  // Deno stores these on disk without requiring a permission.
  for (const name of ["localStorage", "caches"]) Reflect.deleteProperty(globalThis, name);
  // Seed Math.random, so that a bot that uses it plays the same game with any number of jobs.
  const unseeded = Math.random;
  Math.random = () =>
    activeRng ? activeRng.int("Math.random", 0, 0xffffffff) / 0x100000000 : unseeded();
  try {
    return await import(Deno.args[0]);
  } catch (error) {
    console.error(`error: ${messageOf(error)}`);
    Deno.exit(1);
  }
}

/** The random generator of the instance that was called most recently. */
let activeRng: SeededRng | undefined;

export async function createInstance(
  { default: bot }: BotModule,
  botSeed: number,
): Promise<BotInstance> {
  const rng = activeRng = new SeededRng(botSeed);
  const instance = typeof bot === "function" && await bot(rng);
  if (typeof instance !== "function") {
    throw new Error(`a bot file's default export must be ${BOT_SHAPE}`);
  }
  return (view, ask, context) => {
    activeRng = rng;
    return context ? instance(view, ask, context) : instance(view, ask);
  };
}

/** Returns the JSON reply that reports an error thrown by the bot. */
export function errorReply(error: unknown): string {
  return JSON.stringify({ error: messageOf(error).slice(0, 300) });
}

/**
 * Calls `reply` for each line from the runner, and exits when the input ends. Do not await this at
 * the top level: `beforeunload`, which detects a promise that never resolves, would not fire.
 */
export async function serveRequests(reply: (line: string) => Promise<void>): Promise<never> {
  addEventListener("beforeunload", () => {
    console.error("error: it waits for a promise that nothing will resolve");
    Deno.exit(1);
  });
  for await (const line of lines("the runner", Deno.stdin.readable, Infinity, Infinity)) {
    await reply(line);
  }
  Deno.exit();
}
