// A thread in an endless loop runs no signal listener and reads no key. Where that can happen, a
// second thread takes the signals. It passes them on, and ends the process if they go unanswered.

import process from "node:process";

/** The slots of the memory that the two threads share. Each holds 0 or 1. */
export const SLOT = {
  /** The main thread sets it whenever it runs, and the watchdog clears it. */
  alive: 0,
  /** Whether the main thread wants to hear of signals. Otherwise they end the process at once. */
  listening: 1,
  /** Whether a game has the whole terminal. */
  onScreen: 2,
  /** Whether the watchdog has turned Ctrl-C from a key back into a signal. */
  ctrlCFreed: 3,
} as const;
export const BEAT_MS = 100;

const shared = new Int32Array(new SharedArrayBuffer(16));
let watchdog: Worker | undefined;

/** It takes the permissions to load a thread, run `stty` and send a signal, or does not start. */
export async function startWatchdog(): Promise<void> {
  const url = new URL("./watchdog-thread.ts", import.meta.url);
  const needs = [{ name: "run" }, { name: "read", path: url }] as const;
  if (needs.some((need) => Deno.permissions.querySync(need).state !== "granted")) return;
  const worker = new Worker(url, { type: "module" });
  worker.postMessage(shared);
  await new Promise((resolve) => worker.onmessage = resolve);
  watchdog = worker;
  setInterval(beat, BEAT_MS);
}

function beat(): void {
  Atomics.store(shared, SLOT.alive, 1);
  if (Atomics.exchange(shared, SLOT.ctrlCFreed, 0) && process.stdin.isRaw) {
    process.stdin.setRawMode(false).setRawMode(true);
  }
}

/** Has the watchdog pass each signal's exit code to `stop`. Returns false if none is running. */
export function hearFromWatchdog(stop: (code: number) => void): boolean {
  if (!watchdog) return false;
  watchdog.onmessage = ({ data }: MessageEvent<number>) => {
    Atomics.store(shared, SLOT.alive, 1);
    stop(data);
  };
  Atomics.store(shared, SLOT.listening, 1);
  return true;
}

/** Tells the watchdog whether it would have a terminal to put back. */
export function noteScreen(open: boolean): void {
  Atomics.store(shared, SLOT.onScreen, Number(open));
}
