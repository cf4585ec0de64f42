import type { Bytes } from "../../replays/formats/lines.ts";

/**
 * Returns a file's bytes as a stream. The file is not opened until the first read, so that
 * `lineBatches` catches a failure to open it and reports it with the file's name.
 */
export function fileBytes(path: string): Bytes {
  return {
    size: () => Deno.statSync(path).size,
    async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
      yield* (await Deno.open(path)).readable;
    },
  };
}
