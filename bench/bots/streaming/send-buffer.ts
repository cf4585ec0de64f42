// Buffers the sandbox's output in shared memory, since a write for each answer would cost far more
// than a step. A second thread flushes the buffer, so the runner sees how far a bot got even if the
// bot never returns.

import { Buffer } from "node:buffer";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { FLUSH_INTERVAL_MS } from "./messages.ts";

/** The buffer's size in bytes, well below the longest line that the runner reads. */
const BUFFER_SIZE = 32_768;
const MAX_CACHED = 1000;

/** The buffered items as JSON, each followed by a comma. */
const bytes = new Uint8Array(new SharedArrayBuffer(BUFFER_SIZE));
/**
 * Five cells: the count of bytes written, the count sent, a lock, a cell to sleep on, and `DUE`.
 */
const control = new Int32Array(new SharedArrayBuffer(20));
/** The cell that the second thread sets at each interval, to make the main thread flush too. */
const DUE = 4;
const encodedAnswers = new Map<string | number, Uint8Array>();
let written = 0;

/**
 * Writes the unsent bytes to standard output. The second thread gets this function as source text,
 * so it must not refer to anything outside itself. Only the main thread may pass `rewind`, which
 * empties the buffer.
 */
function flushBuffer(
  bytes: Uint8Array,
  control: Int32Array,
  write: typeof writeOrExit,
  rewind: boolean,
): void {
  const WRITTEN = 0;
  const SENT = 1;
  const LOCK = 2;
  while (Atomics.exchange(control, LOCK, 1)) Atomics.wait(control, LOCK, 1);
  try {
    const end = Atomics.load(control, WRITTEN);
    if (end > control[SENT]) {
      write(1, `{"ahead":[${new TextDecoder().decode(bytes.slice(control[SENT], end - 1))}]}\n`);
    }
    control[SENT] = rewind ? Atomics.store(control, WRITTEN, 0) : end;
  } finally {
    Atomics.store(control, LOCK, 0);
    Atomics.notify(control, LOCK);
  }
}

/** Starts the flushing thread. Its code is passed as text, since a file needs read permission. */
export async function startFlushThread(): Promise<void> {
  const code = `const { parentPort, workerData } = require("node:worker_threads");
    const { bytes, control } = workerData;
    const { writeFileSync } = require("node:fs");
    parentPort.postMessage("running");
    while (Atomics.wait(control, /* the cell to sleep on */ 3, 0, ${FLUSH_INTERVAL_MS})) {
      Atomics.store(control, ${DUE}, 1);
      (${flushBuffer})(bytes, control, writeFileSync, false);
    }`;
  const thread = new Worker(code, { eval: true, workerData: { bytes, control } });
  await once(thread, "message");
  thread.unref();
}

export function flush(): void {
  control[DUE] = 0;
  flushBuffer(bytes, control, writeOrExit, true);
  written = 0;
}

/** A write fails once the runner has been killed. The bot must then give no more costly answers. */
function writeOrExit(descriptor: number, text: string): void {
  try {
    writeFileSync(descriptor, text);
  } catch {
    Deno.exit(1);
  }
}

export function queueAnswer(answer: string | number): void {
  let item = encodedAnswers.get(answer);
  if (!item) {
    if (encodedAnswers.size === MAX_CACHED) encodedAnswers.clear();
    encodedAnswers.set(answer, item = Buffer.from(`${JSON.stringify(answer)},`));
  }
  append(item);
}

export function queueJson(json: string): void {
  append(Buffer.from(`${json},`));
}

function append(item: Uint8Array): void {
  if (written + item.length > BUFFER_SIZE) {
    flush();
    if (item.length > BUFFER_SIZE) return writeOrExit(1, `{"ahead":[${item.subarray(0, -1)}]}\n`);
  }
  for (let i = 0; i < item.length; i++) bytes[written + i] = item[i];
  Atomics.store(control, /* the count written */ 0, written += item.length);
  // A slow answer is sent at once, so that a killed runner is noticed before the next one begins.
  if (control[DUE]) flush();
}
