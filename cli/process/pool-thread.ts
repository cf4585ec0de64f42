// The entry point of each worker thread of a `Pool`.

import { answerCalls } from "../../bench/thread.ts";
import { interrupt } from "./interrupt.ts";
import { LongTask } from "./long-task.ts";
import { type ChunkReply, type ItemRunner, type Job, runChunk } from "./pool-chunk.ts";

/** `close` closes the files. `stop` first abandons the chunks that are still to be done. */
export type PoolRequest = { url: string; setup: unknown; items: unknown[] } | "close" | "stop";

const task = new LongTask(undefined, "");
task.silent = true;
let runner: ItemRunner<unknown, unknown> | undefined;
/** Requests are answered one at a time. This settles when the latest one has been. */
let latest: Promise<unknown> = Promise.resolve();

answerCalls((request: PoolRequest) => {
  if (request === "stop") interrupt(0);
  const reply = latest.then(() => answer(request));
  latest = reply.catch(() => {});
  return reply;
});

async function answer(request: PoolRequest): Promise<ChunkReply | void> {
  if (typeof request === "string") return runner?.close();
  runner ??= await ((await import(request.url)).job as Job<unknown, unknown, unknown>)
    .open(request.setup);
  return runChunk(runner, request.items, task);
}
