import { InputError, messageOf } from "../../games/core/errors.ts";

/** The longest line of a script, a recording, a bot's reply or a request to `env`. */
const MAX_LINE_LENGTH = 65_536;

export const LINE_END = /\r\n|\r|\n/;

export const NOT_UTF8 = "it is not UTF-8 text; save it as UTF-8";

/** A stream. One that knows its size can be refused as too large without being read. */
export type Bytes = AsyncIterable<Uint8Array> & { size?(): number };

export function megabytes(count: number): number {
  return count * 1024 * 1024;
}

/** Why a file could not be read or written, without the system call's details. */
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

function checkSize(size: number, most: number): void {
  if (size <= most) return;
  const limit = most < megabytes(1) ? `${most / 1024} KB` : `${most / megabytes(1)} MB`;
  throw new InputError(`it is larger than the limit of ${limit}`);
}

/**
 * The lines of a stream, a batch for each read, without their ends (LF, CRLF or CR) or a BOM.
 * An error's message begins with `name`.
 */
export async function* lineBatches(
  name: string,
  stream: Bytes,
  maxBytes = Infinity,
  maxLine = MAX_LINE_LENGTH,
): AsyncGenerator<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let rest = "", afterCr = false, size = 0, count = 0, place = name;
  try {
    checkSize(stream.size?.() ?? 0, maxBytes);
    for await (const bytes of stream) {
      checkSize(size += bytes.length, maxBytes);
      const text = decode(decoder, bytes);
      const lines = (rest + (afterCr ? text.replace(/^\n/, "") : text)).split(LINE_END);
      afterCr = text.endsWith("\r");
      const long = lines.findIndex((line) => line.length > maxLine);
      if (long >= 0) {
        place = `${name}:${count + long + 1}`;
        throw new InputError(`the line is longer than the limit of ${maxLine} characters`);
      }
      rest = lines.pop()!;
      count += lines.length;
      if (lines.length) yield lines;
    }
    decode(decoder);
  } catch (cause) {
    throw new InputError(`${place}: ${fileErrorReason(cause)}`, { cause });
  }
  if (rest) yield [rest];
}

/** As {@link lineBatches}, a line at a time. */
export async function* lines(...source: Parameters<typeof lineBatches>): AsyncGenerator<string> {
  for await (const batch of lineBatches(...source)) yield* batch;
}
