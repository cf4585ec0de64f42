// The entry point of a sandbox that answers the runner's requests step by step, with the bot file
// named by its argument.

import type { Ask } from "../../games/core/ask.ts";
import type { BotContext } from "../../games/core/bot.ts";
import {
  type BotInstance,
  createInstance,
  errorReply,
  loadBotFile,
  serveRequests,
} from "./bot-file.ts";
import { type BotMessage, replyOf } from "./reply.ts";

const botModule = await loadBotFile();
const encoder = new TextEncoder();
const instances: BotInstance[] = [];

/** Returns the reply of the bot instance in `slot`. A `botSeed` starts a new game in that slot. */
async function answer(
  slot: number,
  botSeed: number | null,
  view: unknown,
  ask: Ask,
  context: BotContext | undefined,
): Promise<BotMessage> {
  if (botSeed !== null) instances[slot] = await createInstance(botModule, botSeed);
  return replyOf(await instances[slot](view, ask, context));
}

/** Returns a game's context from a request's other fields. `index` picks one of many games. */
function contextIn(fields: BotMessage, index?: number): BotContext | undefined {
  let context: BotMessage | undefined;
  for (const field in fields) {
    const value = index === undefined ? fields[field] : (fields[field] as unknown[])[index];
    if (value !== null) (context ??= {})[field] = value;
  }
  return context;
}

async function replyTo(line: string): Promise<string> {
  const { game: _, first, botSeed, view, ask, slots, botSeeds, values, ...rest } = JSON.parse(line);
  if (!slots) {
    if (botModule.many !== undefined) return JSON.stringify({ many: { games: botModule.many } });
    return JSON.stringify(await answer(0, first ? botSeed : null, view, ask, contextIn(rest)));
  }
  const [views, asks] = values;
  const inputs: string[] = [];
  for (let i = 0; i < slots.length; i++) {
    try {
      const reply = await answer(slots[i], botSeeds[i], views[i], asks[i], contextIn(rest, i));
      inputs.push(JSON.stringify(reply));
    } catch (error) {
      inputs.push(errorReply(error));
    }
  }
  return `{"inputs":[${inputs}]}`;
}

/** `node:fs` could do this, but loading it would more than double the time that a start takes. */
function writeLine(line: string): void {
  let bytes = encoder.encode(`${line}\n`);
  while (bytes.length > 0) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
}

serveRequests(async (line) => writeLine(await replyTo(line).catch(errorReply)));
