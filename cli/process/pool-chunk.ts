// What a `Pool` runs, and how any of its threads runs a chunk of items.

import type { LongTask } from "./long-task.ts";

/** Lets long work be stopped, and show its progress. */
export type Pauser = Pick<LongTask, "pause" | "runItem">;

/**
 * Does the work for one item. It must print and change nothing, because an item may be run twice.
 * Its result must be plain JSON.
 */
export interface ItemRunner<Item, Result> {
  run(item: Item, pauser: Pauser): Promise<Result>;
  /** Closes any file that `run` has kept open. More items may follow. */
  close(): void;
}

/** A module exports this as `job`, so that each thread can load it and open a runner of its own. */
export interface Job<Setup, Item, Result> {
  /** The `import.meta.url` of the module. */
  url: string;
  open(setup: Setup): Promise<ItemRunner<Item, Result>>;
}

/** The target duration of a chunk: short enough to balance the load, and long beside a message. */
const CHUNK_MS = 50;
/** A chunk whose items are slower than expected ends after this time, and leaves the rest. */
const MAX_CHUNK_MS = 200;
const MAX_CHUNK_ITEMS = 1000;

export interface ChunkReply {
  /** The results of the first one or more items, as JSON, whose length measures their memory. */
  results: string[];
  /** How many items the next chunk should have. */
  nextSize: number;
}

export async function runChunk<Item>(
  runner: ItemRunner<Item, unknown>,
  items: Item[],
  pauser: Pauser,
): Promise<ChunkReply> {
  const start = performance.now();
  const results: string[] = [];
  for (const item of items) {
    await pauser.pause();
    results.push(JSON.stringify(await runner.run(item, pauser)));
    if (performance.now() - start > MAX_CHUNK_MS) break;
  }
  const fitting = Math.floor(results.length * CHUNK_MS / (performance.now() - start));
  return { results, nextSize: Math.max(1, Math.min(fitting, 4 * results.length, MAX_CHUNK_ITEMS)) };
}
