// The thread of one job of a batch.

import { parentPort } from "node:worker_threads";
import { messageOf } from "../../games/errors.ts";
import { workLimit } from "../../games/work-limit.ts";
import { loadGame } from "../load-game.ts";
import { Job } from "./job.ts";
import { ERRORS, type Reply, type Request } from "./plan.ts";

let job: Promise<Job> | undefined;

async function answer(request: Request): Promise<Reply> {
  if (request === "stop") {
    await job?.then((open) => open.close(), () => {});
    return "stopped";
  }
  workLimit.on = request.limited;
  try {
    job ??= loadGame(request.plan.game).then((game) => new Job(game, request.plan));
    const open = await job;
    return { results: await open.play(request.from, request.count), slots: open.slots };
  } catch (error) {
    return { error: messageOf(error), kind: ERRORS.findIndex((Kind) => error instanceof Kind) };
  }
}

parentPort!.on(
  "message",
  async (request: Request) => parentPort!.postMessage(await answer(request)),
);
