// V8 lets a heap grow to several times its live size, and a server has a heap for each thread.
// Deno cannot change that from within a program, so each thread asks for a collection instead.

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { isMainThread } from "node:worker_threads";

const CHECK_MS = 100;
/**
 * The least growth that is collected. A forced collection in the main thread stops every game for
 * about 100 ms, so ordinary garbage there is left to V8, which collects it in small steps.
 */
const MIN_GROWTH_BYTES = (isMainThread ? 64 : 12) * 2 ** 20;

/** Collects this thread's garbage whenever its memory has grown by much since the last time. */
export function limitGarbage(): Disposable {
  setFlagsFromString("--expose-gc");
  // Deno 2.8 ignores the flag, and leaves collecting to V8.
  const collect: (() => void) | undefined = runInNewContext("globalThis.gc");
  let live = usedBytes();
  const timer = setInterval(() => {
    const used = usedBytes();
    live = Math.min(live, used);
    if (used - live < Math.max(MIN_GROWTH_BYTES, live / 3)) return;
    collect?.();
    live = usedBytes();
  }, CHECK_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

function usedBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}
