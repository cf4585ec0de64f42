// Runs in a process without permissions, where it serves the bot file that its argument names.

import { writeFileSync } from "node:fs";
import { type Bot, BOT_SHAPE } from "../../games/bot.ts";
import { messageOf } from "../../games/errors.ts";
import { SeededRng } from "../../games/rng.ts";
import { lines } from "../../replays/formats/lines.ts";

// Standard output carries the replies. This runs before the bot's own module does.
globalThis.console = new Proxy(console, {
  get: (target, name: keyof Console) =>
    ["log", "info", "debug", "dir", "table"].includes(name) ? target.error : target[name],
});

// Deno keeps these on disk, and asks no permission for them.
for (const name of ["localStorage", "caches"]) Reflect.deleteProperty(globalThis, name);

async function serve(module: { default?: unknown }): Promise<void> {
  let player: ReturnType<Bot> | undefined;
  for await (const line of lines("the runner", Deno.stdin.readable, Infinity, Infinity)) {
    const { first, botSeed, view, ask } = JSON.parse(line);
    let reply: string;
    try {
      if (first) player = await make(module.default, botSeed);
      reply = JSON.stringify({ input: await player!(view, ask) ?? null });
    } catch (error) {
      reply = JSON.stringify({ error: messageOf(error).slice(0, 300) });
    }
    writeFileSync(1, `${reply}\n`);
  }
  Deno.exit();
}

async function make(bot: unknown, seed: number): Promise<ReturnType<Bot>> {
  const rng = new SeededRng(seed);
  // So that a bot which reaches for it still plays the same game under any number of jobs.
  Math.random = () => rng.int("Math.random", 0, 0xffffffff) / 0x100000000;
  const player = typeof bot === "function" && await bot(rng);
  if (typeof player === "function") return player;
  throw new Error(`a bot file's default export must be ${BOT_SHAPE}`);
}

await serve(
  await import(Deno.args[0]).catch((error) => {
    console.error(`error: ${messageOf(error)}`);
    Deno.exit(1);
  }),
);
