// The entry point of a sandbox that answers the runner's requests step by step, with the bot file
// named by its argument.

import { writeFileSync } from "node:fs";
import type { Ask } from "../../games/core/ask.ts";
import {
  type BotInstance,
  createInstance,
  errorReply,
  loadBotFile,
  serveRequests,
} from "./bot-file.ts";

const botModule = await loadBotFile();
const instances: BotInstance[] = [];

/** Returns the answer of the bot instance in `slot`. A `botSeed` starts a new game in that slot. */
async function answer(
  slot: number,
  botSeed: number | null,
  view: unknown,
  ask: Ask,
): Promise<unknown> {
  if (botSeed !== null) instances[slot] = await createInstance(botModule, botSeed);
  return await instances[slot](view, ask) ?? null;
}

async function replyTo(line: string): Promise<string> {
  const { first, botSeed, view, ask, slots, botSeeds, values } = JSON.parse(line);
  if (!slots) {
    if (botModule.many !== undefined) return JSON.stringify({ many: { games: botModule.many } });
    return JSON.stringify({ input: await answer(0, first ? botSeed : null, view, ask) });
  }
  const [views, asks] = values;
  const inputs: string[] = [];
  for (let i = 0; i < slots.length; i++) {
    try {
      inputs.push(JSON.stringify(await answer(slots[i], botSeeds[i], views[i], asks[i])) ?? "null");
    } catch (error) {
      inputs.push(errorReply(error));
    }
  }
  return `{"inputs":[${inputs}]}`;
}

serveRequests(async (line) => writeFileSync(1, `${await replyTo(line).catch(errorReply)}\n`));
