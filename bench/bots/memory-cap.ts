// Measures the memory of a sandbox's processes, from Linux's /proc.

import { readdirSync, readFileSync } from "node:fs";

/** The time between two checks while a bot is answering, and while it is not. */
const BUSY_INTERVAL_MS = 50;
const IDLE_INTERVAL_MS = 250;

/** Matches how Python, Deno, C, C++, Go, Java and Rust report that they were refused memory. */
export const ALLOCATION_FAILED =
  /MemoryError|out of memory|allocation (of \d+ bytes )?failed|bad_alloc|(cannot|unable to) allocate/i;

/** Calls `onExceeded` when a process and its descendants have used over `limitMb`. */
export class MemoryCap {
  readonly #timer = setInterval(() => this.check(), IDLE_INTERVAL_MS);
  #checkedAt = -Infinity;

  constructor(readonly pid: number, readonly limitMb: number, readonly onExceeded: () => void) {}

  /** Call this at each answer. It does nothing if the last check was a moment ago. */
  check(): void {
    if (performance.now() - this.#checkedAt < BUSY_INTERVAL_MS) return;
    if (peakKb(this.pid) > this.limitMb * 1024) this.onExceeded();
    this.#checkedAt = performance.now();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#checkedAt = Infinity;
  }
}

/**
 * Returns the sum of the peak resident memory of a process and its descendants. Mapped files are
 * left out, so that a large runtime's own code does not count against its bots.
 */
function peakKb(pid: number): number {
  const status = ifRunning(() => readFileSync(`/proc/${pid}/status`, "latin1")) ?? "";
  const [peak, files] = [/^VmHWM:\s*(\d+)/m, /^RssFile:\s*(\d+)/m]
    .map((field) => Number(field.exec(status)?.[1] ?? 0));
  const children = (ifRunning(() => readdirSync(`/proc/${pid}/task`)) ?? []).flatMap((thread) =>
    ifRunning(() => readFileSync(`/proc/${pid}/task/${thread}/children`, "latin1").match(/\d+/g)) ??
      []
  );
  return children.reduce((sum, child) => sum + peakKb(Number(child)), peak - files);
}

/** Returns what `read` does, or undefined if the process or thread that it reads has ended. */
function ifRunning<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
  }
}
