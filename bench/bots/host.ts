// Runs in a process without permissions, where it serves the bot file that its argument names.

import { writeFileSync } from "node:fs";
import type { Ask } from "../../games/core/ask.ts";
import { errorReply, loadGuest, makePlayer, type Player, serve } from "./guest.ts";

const guest = await loadGuest();
const players: Player[] = [];

/** A game begins in `slot` if there is a `botSeed`. */
async function answer(
  slot: number,
  botSeed: number | null,
  view: unknown,
  ask: Ask,
): Promise<unknown> {
  if (botSeed !== null) players[slot] = await makePlayer(guest, botSeed);
  return await players[slot](view, ask) ?? null;
}

async function replyTo(line: string): Promise<string> {
  const { first, botSeed, view, ask, slots, botSeeds, values } = JSON.parse(line);
  if (!slots) {
    if (guest.many !== undefined) return JSON.stringify({ many: { games: guest.many } });
    return JSON.stringify({ input: await answer(0, first ? botSeed : null, view, ask) });
  }
  const [views, asks] = values, inputs: string[] = [];
  for (let i = 0; i < slots.length; i++) {
    try {
      inputs.push(JSON.stringify(await answer(slots[i], botSeeds[i], views[i], asks[i])) ?? "null");
    } catch (error) {
      inputs.push(errorReply(error));
    }
  }
  return `{"inputs":[${inputs}]}`;
}

serve(async (line) => writeFileSync(1, `${await replyTo(line).catch(errorReply)}\n`));
