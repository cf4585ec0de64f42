// A write for each answer would cost far more than a step, so answers collect in shared memory. A
// second thread sends them on, which shows the runner how far a bot got even if it never returns.

import { Buffer } from "node:buffer";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { SEND_MS } from "./messages.ts";

/** Well within the limit on a line. */
const SIZE = 32_768;
const MAX_REMEMBERED = 1000;

/** Items as JSON, each followed by a comma. */
const bytes = new Uint8Array(new SharedArrayBuffer(SIZE));
/** The bytes that are written, those that are sent, a lock, and a slot to sleep on. */
const marks = new Int32Array(new SharedArrayBuffer(16));
const remembered = new Map<string | number, Uint8Array>();
let written = 0;

/** Both threads run this, so it uses nothing from around it. Only the writer may `rewind`. */
function sendFrom(
  bytes: Uint8Array,
  marks: Int32Array,
  write: typeof writeFileSync,
  rewind: boolean,
): void {
  const [WRITTEN, SENT, LOCK] = [0, 1, 2];
  while (Atomics.exchange(marks, LOCK, 1)) Atomics.wait(marks, LOCK, 1);
  try {
    const end = Atomics.load(marks, WRITTEN);
    if (end > marks[SENT]) {
      write(1, `{"ahead":[${new TextDecoder().decode(bytes.slice(marks[SENT], end - 1))}]}\n`);
    }
    marks[SENT] = rewind ? Atomics.store(marks, WRITTEN, 0) : end;
  } finally {
    Atomics.store(marks, LOCK, 0);
    Atomics.notify(marks, LOCK);
  }
}

/** Starts the thread. It is given as text, since a file would take a permission to read. */
export async function startSending(): Promise<void> {
  const code = `const { parentPort, workerData: { bytes, marks } } = require("node:worker_threads");
    const { writeFileSync } = require("node:fs");
    parentPort.postMessage("running");
    while (Atomics.wait(marks, 3, 0, ${SEND_MS})) (${sendFrom})(bytes, marks, writeFileSync, false);`;
  const thread = new Worker(code, { eval: true, workerData: { bytes, marks } });
  await once(thread, "message");
  thread.unref();
}

export function sendNow(): void {
  sendFrom(bytes, marks, writeFileSync, true);
  written = 0;
}

export function postAnswer(answer: string | number): void {
  let item = remembered.get(answer);
  if (!item) {
    if (remembered.size === MAX_REMEMBERED) remembered.clear();
    remembered.set(answer, item = Buffer.from(`${JSON.stringify(answer)},`));
  }
  append(item);
}

export function post(json: string): void {
  append(Buffer.from(`${json},`));
}

function append(item: Uint8Array): void {
  if (written + item.length > SIZE) {
    sendNow();
    if (item.length > SIZE) return writeFileSync(1, `{"ahead":[${item.subarray(0, -1)}]}\n`);
  }
  for (let i = 0; i < item.length; i++) bytes[written + i] = item[i];
  Atomics.store(marks, 0, written += item.length);
}
