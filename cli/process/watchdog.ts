// While the main thread is in an endless loop, it cannot run signal listeners or read keys. For
// commands where that can happen, a watchdog thread receives the signals instead. It forwards them
// to the main thread, and kills the process if the main thread does not respond.

import process from "node:process";

/** The slots of the memory that the two threads share. Each holds 0 or 1. */
export const SLOT = {
  /** Set by the main thread at each heartbeat, and cleared by the watchdog. */
  alive: 0,
  /** Whether the main thread handles signals. If not, a signal ends the process at once. */
  listening: 1,
  /** Whether the terminal is in full-screen mode. */
  onScreen: 2,
  /** Whether the watchdog has made Ctrl-C send a signal, although the terminal is in raw mode. */
  ctrlCIsSignal: 3,
} as const;
export const HEARTBEAT_MS = 100;

const shared = new Int32Array(new SharedArrayBuffer(16));
let watchdog: Worker | undefined;

/**
 * Starts the watchdog thread. Does nothing without the permissions to read the thread's module, run
 * `stty` and send a signal.
 */
export async function startWatchdog(): Promise<void> {
  const url = new URL("./watchdog-thread.ts", import.meta.url);
  const needs = [{ name: "run" }, { name: "read", path: url }] as const;
  if (needs.some((need) => Deno.permissions.querySync(need).state !== "granted")) return;
  const worker = new Worker(url, { type: "module" });
  worker.postMessage(shared);
  await new Promise((resolve) => worker.onmessage = resolve);
  watchdog = worker;
  setInterval(heartbeat, HEARTBEAT_MS);
}

function heartbeat(): void {
  Atomics.store(shared, SLOT.alive, 1);
  if (Atomics.exchange(shared, SLOT.ctrlCIsSignal, 0) && process.stdin.isRaw) {
    process.stdin.setRawMode(false).setRawMode(true);
  }
}

/** Calls `stop` with the exit code of each stop signal. Returns false if no watchdog is running. */
export function listenToWatchdog(stop: (code: number) => void): boolean {
  if (!watchdog) return false;
  watchdog.onmessage = ({ data }: MessageEvent<number>) => {
    Atomics.store(shared, SLOT.alive, 1);
    stop(data);
  };
  Atomics.store(shared, SLOT.listening, 1);
  return true;
}

/** Tells the watchdog whether it must restore the terminal before killing the process. */
export function setScreenOpen(open: boolean): void {
  Atomics.store(shared, SLOT.onScreen, Number(open));
}
