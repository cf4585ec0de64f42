// The binary protocol of `env --envs`, described in docs/bots/training.md. Reads and writes are
// synchronous, since waking the event loop for each would take longer than stepping a thousand
// games.

import { InputError, KnownError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import type { Vector } from "./vector.ts";

/** A message's header holds the lengths of its two parts: the binary part, then the JSON. */
const HEADER_BYTES = 8;
/** Enough for options, plus a seed and a mask entry for the largest number of environments. */
const MAX_JSON = 4 * 1024 * 1024;
/** The JSON of a step holds a note for each environment, which may need far more. */
const MAX_NOTES_JSON = 256 * 1024 * 1024;
const EMPTY = new Uint8Array();

interface VectorReply {
  binary?: Uint8Array;
  json?: unknown;
}

export interface Pipe {
  readSync(into: Uint8Array): number | null;
  writeSync(bytes: Uint8Array): number;
}

/** Serves requests until one says to close, or the trainer closes the pipe. */
export function serveVector(vector: Vector, pipe: Pipe): void {
  const header = new Uint32Array(2);
  const headerBytes = new Uint8Array(header.buffer);
  const actions = new Uint16Array(vector.count);
  const actionBytes = new Uint8Array(actions.buffer);
  const send = createSender(pipe);
  let closed = false;

  function stateReply(json?: object): VectorReply {
    const screens = vector.setup.text ? vector.screens() : undefined;
    return { binary: vector.state, json: screens ? { ...json, screen: screens } : json };
  }

  function handleJsonRequest(request: Record<string, unknown>): VectorReply {
    switch (request.op) {
      case "reset":
        vector.reset(request);
        return stateReply();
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

  while (!closed && readExactly(pipe, headerBytes)) {
    const [binary, json] = header;
    const isStep = binary === actionBytes.length;
    if (isStep ? json > MAX_NOTES_JSON : binary > 0 || json > MAX_JSON) {
      throw new InputError(
        `with --envs ${vector.count}, a request is two lengths and then ${actionBytes.length} ` +
          "bytes of actions or some JSON; see docs/bots/training.md",
      );
    }
    const text = json > 0 ? new Uint8Array(json) : EMPTY;
    if (isStep && !readExactly(pipe, actionBytes) || !readExactly(pipe, text)) return;
    let reply: VectorReply;
    try {
      reply = isStep
        ? stateReply(vector.step(actions, json > 0 ? parseRequest(text).notes : undefined))
        : handleJsonRequest(parseRequest(text));
    } catch (error) {
      if (!(error instanceof KnownError)) throw error;
      reply = { json: { error: error.message } };
    }
    if (!send(reply)) return;
  }
}

function parseRequest(bytes: Uint8Array): Record<string, unknown> {
  return Object(withErrorPlace("the request", () => JSON.parse(new TextDecoder().decode(bytes))));
}

/** Fills `bytes` from the pipe. Returns false if the input ends first. */
function readExactly(pipe: Pipe, bytes: Uint8Array): boolean {
  for (let filled = 0; filled < bytes.length;) {
    const count = pipe.readSync(filled === 0 ? bytes : bytes.subarray(filled));
    if (count === null) return false;
    filled += count;
  }
  return true;
}

/**
 * Returns a function that sends a reply in one write, so the trainer wakes only once. That function
 * returns false if the pipe is broken.
 */
function createSender(pipe: Pipe): (reply: VectorReply) => boolean {
  const encoder = new TextEncoder();
  let buffer = EMPTY;
  return ({ binary = EMPTY, json }) => {
    const text = json === undefined ? "" : JSON.stringify(json);
    const start = HEADER_BYTES + binary.length;
    const maxLength = start + 3 * text.length;
    if (buffer.length < maxLength) buffer = new Uint8Array(2 * maxLength);
    buffer.set(binary, HEADER_BYTES);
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
