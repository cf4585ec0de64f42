// The entry point of each worker thread that plays a batch.

import { loadGame } from "../load-game.ts";
import { answerCalls } from "../thread.ts";
import type { ChunkRequest, ChunkResult } from "./plan.ts";
import { SeedRunner } from "./seed-runner.ts";

let runner: Promise<SeedRunner> | undefined;

answerCalls<ChunkRequest, ChunkResult | undefined>(async (request) => {
  if (request === "stop") return void await runner?.then((open) => open.close(), () => {});
  runner ??= loadGame(request.plan.game).then((game) => new SeedRunner(game, request.plan));
  const open = await runner;
  return { results: await open.play(request.from, request.count), slots: open.slots };
});
