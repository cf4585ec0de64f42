// The entry point of each worker thread that plays a batch.

import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionWriter } from "../../replays/store/sessions/sessions.ts";
import { loadGame } from "../load-game.ts";
import { answerCalls } from "../thread.ts";
import type { Chunk, ChunkRequest, ChunkResult, Plan } from "./plan.ts";
import { SeedRunner } from "./seed-runner.ts";

let setup: Promise<{ game: Game; plan: Plan; writer?: SessionWriter }> | undefined;
/** Lasts for one unit or, if the chunks are not units, for the whole batch. */
let runner: SeedRunner | undefined;
let isStopped = false;

async function setUp(plan: Plan): NonNullable<typeof setup> {
  const game = await loadGame(plan.game);
  const writer = plan.record && new SessionWriter(new Database(plan.record.db, "write"), game);
  return { game, plan, writer };
}

async function play({ lineup, from, count }: Chunk): Promise<ChunkResult> {
  const { game, plan, writer } = await setup!;
  if (isStopped) throw new InputError("the batch was stopped");
  if (lineup === undefined) runner ??= new SeedRunner(game, plan, writer);
  else runner = new SeedRunner(game, { ...plan, lineups: [plan.lineups[lineup]] }, writer);
  const played = { results: await runner.play(from, count), slots: runner.slots };
  if (lineup !== undefined) await runner.close();
  return played;
}

async function stop(): Promise<undefined> {
  isStopped = true;
  using _db = (await setup?.catch(() => {}))?.writer?.db;
  await runner?.close();
}

answerCalls<ChunkRequest, ChunkResult | undefined>((request) => {
  if (request === "stop") return stop();
  setup ??= setUp(request.plan!);
  return play(request.chunk);
});
