// A time limit for blocking reads of a named pipe. Such a read returns only when there is something
// to read, so a second thread writes one byte to the pipe when a read has taken too long.

import { Worker } from "node:worker_threads";

/** The byte that ends a read. The reader drops it; no UTF-8 text contains it. */
export const WAKE_BYTE = 0xff;
/** A read is ended after one to two of these intervals. */
const CHECK_INTERVAL_MS = 10;

// The cells that the two threads share for each pipe.
/** The number of the read in progress, 0 between reads, or `CLOSED`. */
const READ = 0;
/** Set once the second thread has opened the pipe. */
const READY = 1;
const CLOSED = -1;

/** The thread's code is text, as a module of its own would take longer to start. */
const WATCHER = `
  const { closeSync, constants, openSync, writeSync } = require("node:fs");
  require("node:worker_threads").parentPort.on("message", ({ path, cells }) => {
    let pipe, lastRead;
    try {
      pipe = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
    } catch {
      return; // The pipe is never ready, so it is read through the event loop.
    }
    const timer = setInterval(() => {
      const read = Atomics.load(cells, ${READ});
      if (read === ${CLOSED}) return clearInterval(timer), closeSync(pipe);
      try {
        if (read !== 0 && read === lastRead) writeSync(pipe, Uint8Array.of(${WAKE_BYTE}));
      } catch {
        // The pipe is full, which ends the read too.
      }
      lastRead = read;
    }, ${CHECK_INTERVAL_MS});
    Atomics.store(cells, ${READY}, 1);
  });`;

/** Watches all of this thread's pipes. */
let watcher: Worker | undefined;

export class ReadTimeout {
  readonly #cells = new Int32Array(new SharedArrayBuffer(8));
  #reads = 0;

  /** `writer` is a descriptor that can write to the pipe. */
  constructor(writer: number) {
    watcher ??= new Worker(WATCHER, { eval: true });
    watcher.unref();
    // Deno lets a thread use only the descriptors that it has opened itself.
    watcher.postMessage({ path: `/dev/fd/${writer}`, cells: this.#cells });
  }

  /**
   * Call this before a read. Returns false if the read would have no limit, and must not be made.
   */
  start(): boolean {
    if (Atomics.load(this.#cells, READY) === 0) return false;
    Atomics.store(this.#cells, READ, this.#reads = this.#reads % 1e9 + 1);
    return true;
  }

  stop(): void {
    Atomics.store(this.#cells, READ, 0);
  }

  close(): void {
    Atomics.store(this.#cells, READ, CLOSED);
  }
}
