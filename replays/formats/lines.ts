// Reading a byte stream as lines of UTF-8 text, with limits on its size.

import { InputError, messageOf } from "../../games/core/errors.ts";

/** The longest line of a script, a recording, a bot's reply or a request to `env`. */
const MAX_LINE_LENGTH = 65_536;

export const LINE_END = /\r\n|\r|\n/;

export const NOT_UTF8 = "it is not UTF-8 text; save it as UTF-8";

/** A stream of bytes. If it has a `size`, an oversized stream is rejected before it is read. */
export type Bytes = AsyncIterable<Uint8Array> & { size?(): number };

export function megabytes(count: number): number {
  return count * 1024 * 1024;
}

/** Returns why a file could not be read or written, without the system call's details. */
export function fileErrorReason(error: unknown): string {
  if (Object(error).code === "ENOENT") return "no such file or folder";
  return messageOf(error).replace(/^E[A-Z]+: ([^,]*).*| \(os error.*/s, "$1")
    .replace(/^\w(?=[a-z])/, (c) => c.toLowerCase());
}

function decode(decoder: TextDecoder, bytes?: Uint8Array): string {
  try {
    return decoder.decode(bytes, { stream: bytes !== undefined });
  } catch {
    throw new InputError(bytes ? NOT_UTF8 : "it ends inside a character: it is cut, or not UTF-8");
  }
}

function checkSize(size: number, maxBytes: number): void {
  if (size <= maxBytes) return;
  const limit = maxBytes < megabytes(1) ? `${maxBytes / 1024} KB` : `${maxBytes / megabytes(1)} MB`;
  throw new InputError(`it is larger than the limit of ${limit}`);
}

/**
 * Yields a stream's lines, in one batch for each chunk read. Line endings (LF, CRLF or CR) and a
 * BOM are removed. Error messages begin with `name`.
 */
export async function* lineBatches(
  name: string,
  stream: Bytes,
  maxBytes = Infinity,
  maxLine = MAX_LINE_LENGTH,
): AsyncGenerator<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let partialLine = "";
  let afterCr = false;
  let size = 0;
  let count = 0;
  let place = name;
  try {
    checkSize(stream.size?.() ?? 0, maxBytes);
    for await (const bytes of stream) {
      checkSize(size += bytes.length, maxBytes);
      const text = decode(decoder, bytes);
      const lines = (partialLine + (afterCr ? text.replace(/^\n/, "") : text)).split(LINE_END);
      afterCr = text.endsWith("\r");
      const tooLong = lines.findIndex((line) => line.length > maxLine);
      if (tooLong >= 0) {
        place = `${name}:${count + tooLong + 1}`;
        throw new InputError(`the line is longer than the limit of ${maxLine} characters`);
      }
      partialLine = lines.pop()!;
      count += lines.length;
      if (lines.length) yield lines;
    }
    decode(decoder);
  } catch (cause) {
    throw new InputError(`${place}: ${fileErrorReason(cause)}`, { cause });
  }
  if (partialLine) yield [partialLine];
}

/** Like {@link lineBatches}, but yields one line at a time. */
export async function* lines(...source: Parameters<typeof lineBatches>): AsyncGenerator<string> {
  for await (const batch of lineBatches(...source)) yield* batch;
}
