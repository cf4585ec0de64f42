// The messages of `env --envs`, which docs/training.md describes. Reads and writes block: waking
// the event loop for each would take longer than stepping a thousand games does.

import { at, InputError, KnownError, quote } from "../../games/core/errors.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import type { Vector } from "./vector.ts";

/** A message begins with the lengths of its two parts, the binary one and the JSON. */
const HEAD = 8;
/** Room for a seed and a mark for each of the most environments, and for options. */
const MAX_JSON = 4 * 1024 * 1024;
const NOTHING = new Uint8Array();

interface Reply {
  binary?: Uint8Array;
  json?: unknown;
}

export interface Pipe {
  readSync(into: Uint8Array): number | null;
  writeSync(bytes: Uint8Array): number;
}

/** Answers requests until one says to close or the trainer has gone. */
export function serveVector(vector: Vector, pipe: Pipe): void {
  const head = new Uint32Array(2), headBytes = new Uint8Array(head.buffer);
  const actions = new Uint16Array(vector.count), actionBytes = new Uint8Array(actions.buffer);
  const send = sender(pipe);
  let closed = false;

  function obey(text: string): Reply {
    const request = Object(at("the request", () => JSON.parse(text)));
    switch (request.op) {
      case "reset":
        vector.reset(request);
        return { binary: vector.state };
      case "render": {
        const frames = vector.frames().map((frame) => frame.map((line) => safeLine(line, true)));
        return { json: { frames: frames.map((lines) => lines.join("\n")) } };
      }
      case "close":
        closed = true;
        vector.close();
        return {};
      default:
        throw new InputError(`"op" is "reset", "render" or "close", not ${quote(request.op)}`);
    }
  }

  while (!closed && fill(pipe, headBytes)) {
    const [binary, json] = head;
    const steps = binary === actionBytes.length && json === 0;
    if (!steps && (binary > 0 || json > MAX_JSON)) {
      throw new InputError(
        `with --envs ${vector.count}, a request is two lengths and then ${actionBytes.length} ` +
          "bytes of actions or some JSON; see docs/training.md",
      );
    }
    const body = steps ? actionBytes : new Uint8Array(json);
    if (!fill(pipe, body)) return;
    let reply: Reply;
    try {
      reply = steps
        ? { json: vector.step(actions), binary: vector.state }
        : obey(new TextDecoder().decode(body));
    } catch (error) {
      if (!(error instanceof KnownError)) throw error;
      reply = { json: { error: error.message } };
    }
    if (!send(reply)) return;
  }
}

/** Returns false if the input ends first. */
function fill(pipe: Pipe, bytes: Uint8Array): boolean {
  for (let filled = 0; filled < bytes.length;) {
    const count = pipe.readSync(filled === 0 ? bytes : bytes.subarray(filled));
    if (count === null) return false;
    filled += count;
  }
  return true;
}

/** Sends each reply in one write, so the trainer wakes once. It returns false if nobody reads. */
function sender(pipe: Pipe): (reply: Reply) => boolean {
  const encoder = new TextEncoder();
  let buffer = NOTHING;
  return ({ binary = NOTHING, json }) => {
    const text = json === undefined ? "" : JSON.stringify(json);
    const start = HEAD + binary.length, most = start + 3 * text.length;
    if (buffer.length < most) buffer = new Uint8Array(2 * most);
    buffer.set(binary, HEAD);
    const { written } = encoder.encodeInto(text, buffer.subarray(start));
    new Uint32Array(buffer.buffer, 0, 2).set([binary.length, written]);
    try {
      for (let sent = 0, end = start + written; sent < end;) {
        sent += pipe.writeSync(buffer.subarray(sent, end));
      }
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe) return false;
      throw error;
    }
  };
}
