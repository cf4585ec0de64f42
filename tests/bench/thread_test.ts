import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ThreadError, ThreadTimeout, WorkerThread } from "../../bench/thread.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { Sandbox } from "../sandbox.ts";

const WORKER = `
import { answerCalls } from "${import.meta.resolve("../../bench/thread.ts")}";
import { StorageError } from "${import.meta.resolve("../../replays/session/errors.ts")}";
let calls = 0;
answerCalls((request) => {
  if (request === "throw") throw new StorageError("the disk is full");
  if (request === "crash") Promise.reject(new Error("left behind"));
  return request === "count" ? ++calls : new Promise(() => {});
});`;

Deno.test("a thread passes errors on, and is replaced after a crash or a missed deadline", async () => {
  using box = new Sandbox();
  using thread = new WorkerThread(pathToFileURL(box.path(box.write("w.js", WORKER))).href);
  assert.equal(await thread.call("count"), 1);
  await assert.rejects(thread.call("throw"), StorageError);
  assert.equal(await thread.call("count"), 2);

  const waiting = assert.rejects(thread.call("hang"), ThreadError);
  await assert.rejects(thread.call("crash"), /left behind/);
  await waiting;
  assert.equal(await thread.call("count"), 1);

  await assert.rejects(thread.call("hang", 10), ThreadTimeout);
  assert.equal(await thread.call("count"), 1);
});
