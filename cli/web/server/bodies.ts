// Sends the bodies of pages and assets. Each is compressed beforehand, outside the main thread.

import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Context } from "hono";

type Bytes = Uint8Array<ArrayBuffer>;

/** A longer body is written in pieces, so that a slow client costs no copy of it. */
const PIECE_BYTES = 2 ** 18;

export function acceptsGzip(c: Context): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(?!\.\d*[1-9]))/i.test(c.req.header("Accept-Encoding") ?? "");
}

/** Responds with text of the media type `type`. `body` must be gzipped if {@link acceptsGzip}. */
export function sendBody(
  c: Context,
  { status, type, body }: { status: number; type: string; body: Bytes },
  headers: Record<string, string>,
): Response {
  const sent = body.length > PIECE_BYTES ? ReadableStream.from(piecesOf(body)) : body;
  return c.body(sent as Bytes, status as 200, {
    ...headers,
    ...acceptsGzip(c) && { "Content-Encoding": "gzip" },
    "Content-Type": `${type}; charset=utf-8`,
    "Content-Length": String(body.length),
    "Vary": "Accept-Encoding",
  });
}

function* piecesOf(bytes: Bytes): Generator<Bytes> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/** The style sheet and the scripts. They never change while the server runs. */
export class Assets {
  readonly #encoded = new Map<string, Promise<{ plain: Bytes; gzipped: Bytes; etag: string }>>();

  /** Responds with `text`, which must be the same whenever the request's path is. */
  async send(c: Context, type: string, text: string): Promise<Response> {
    if (!this.#encoded.has(c.req.path)) this.#encoded.set(c.req.path, encodeAsset(text));
    const { plain, gzipped, etag } = await this.#encoded.get(c.req.path)!;
    const body = acceptsGzip(c) ? gzipped : plain;
    return sendBody(c, { status: 200, type, body }, { "Cache-Control": "no-cache", "ETag": etag });
  }
}

async function encodeAsset(text: string): Promise<{ plain: Bytes; gzipped: Bytes; etag: string }> {
  const plain = new TextEncoder().encode(text);
  const etag = `W/"${createHash("sha1").update(plain).digest("hex")}"`;
  return { plain, gzipped: new Uint8Array(await promisify(gzip)(plain)), etag };
}
