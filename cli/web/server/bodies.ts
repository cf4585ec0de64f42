// The bodies of pages and assets. Each is gzipped in advance, a page's outside the main thread, so
// that even a year's download is small in memory. A client that does not accept gzip gets it
// inflated on the way out.

import { createHash } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Context } from "hono";

export type Gzipped = Uint8Array<ArrayBuffer>;

/** A longer body is sent in pieces, so that it neither blocks the thread nor is copied whole. */
const PIECE_BYTES = 2 ** 15;

/** Compresses a text. If it comes in pieces, the thread's other tasks run between them. */
export async function gzipped(text: string | Iterable<string>): Promise<Gzipped> {
  // zlib's result may be a view of a larger buffer, all of which a message would copy.
  if (typeof text === "string") return new Uint8Array(gzipSync(text));
  const bytes = pausingStream(text).pipeThrough(new TextEncoderStream());
  return await new Response(bytes.pipeThrough(new CompressionStream("gzip"))).bytes();
}

function pausingStream<Piece>(pieces: Iterable<Piece>): ReadableStream<Piece> {
  return ReadableStream.from(async function* (): AsyncGenerator<Piece> {
    for (const piece of pieces) {
      yield piece;
      await delay(0);
    }
  }());
}

function* piecesOf(bytes: Gzipped): Generator<Gzipped> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/** Responds with a text whose media type is `type`. */
export function sendBody(
  c: Context,
  { status, type, body }: { status: number; type: string; body: Gzipped },
  given: Record<string, string>,
): Response {
  const headers = { ...given, "Content-Type": `${type}; charset=utf-8`, "Vary": "Accept-Encoding" };
  const stream = body.length > PIECE_BYTES ? pausingStream(piecesOf(body)) : undefined;
  if (/\bgzip\b(?!\s*;\s*q=0(?!\.\d*[1-9]))/i.test(c.req.header("Accept-Encoding") ?? "")) {
    const encoding = { "Content-Encoding": "gzip", "Content-Length": String(body.length) };
    return c.newResponse(stream ?? body, status as 200, { ...headers, ...encoding });
  }
  const plain = stream?.pipeThrough(new DecompressionStream("gzip"));
  return c.newResponse(plain ?? new Uint8Array(gunzipSync(body)), status as 200, headers);
}

/** The style sheet and the scripts. They never change while the server runs. */
export class Assets {
  readonly #encoded = new Map<string, { body: Gzipped; etag: string }>();

  /** Responds with `text`, which must be the same whenever the request's path is. */
  send(c: Context, type: string, text: string): Response {
    const { body, etag } = this.#encoded.get(c.req.path) ?? {
      body: new Uint8Array(gzipSync(text)),
      etag: `W/"${createHash("sha1").update(text).digest("hex")}"`,
    };
    this.#encoded.set(c.req.path, { body, etag });
    return sendBody(c, { status: 200, type, body }, { "Cache-Control": "no-cache", "ETag": etag });
  }
}
