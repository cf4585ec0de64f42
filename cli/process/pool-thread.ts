// The entry point of each thread of a `Pool`.

import { answerCalls } from "../../bench/thread.ts";
import { interrupt } from "./interrupt.ts";
import { LongTask } from "./long-task.ts";
import type { ItemRunner, Job } from "./pool.ts";

interface ChunkRequest {
  url: string;
  setup: unknown;
  items: unknown[];
  /** Once this time is spent, the rest of the items are left for another chunk. */
  budgetMs: number;
}
/** `close` closes the files. `stop` first abandons the chunks that are still to be done. */
export type PoolRequest = ChunkRequest | "close" | "stop";

export interface ChunkReply {
  /** Each result is JSON, which the main thread reads several times as fast as a cloned object. */
  results: string[];
  ms: number;
}

const task = new LongTask(undefined, "");
task.silent = true;
let runner: ItemRunner<unknown, unknown> | undefined;
/** Requests are answered one at a time. This settles when the latest one has been. */
let latest: Promise<unknown> = Promise.resolve();

answerCalls<PoolRequest, ChunkReply | void>((request) => {
  if (request === "stop") interrupt(0);
  const reply = latest.then<ChunkReply | void>(() =>
    typeof request === "string" ? runner?.close() : runChunk(request)
  );
  latest = reply.catch(() => {});
  return reply;
});

async function runChunk({ url, setup, items, budgetMs }: ChunkRequest): Promise<ChunkReply> {
  runner ??= await ((await import(url)).job as Job<unknown, unknown, unknown>).open(setup);
  const start = performance.now();
  const results: string[] = [];
  for (const item of items) {
    await task.pause();
    results.push(JSON.stringify(await runner.run(item, task)));
    if (performance.now() - start > budgetMs) break;
  }
  return { results, ms: performance.now() - start };
}
