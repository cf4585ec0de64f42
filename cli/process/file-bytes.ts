import type { Bytes } from "../../replays/formats/lines.ts";

/** A file's bytes. It is opened at the first read, so that `lineBatches` names its failure. */
export function fileBytes(path: string): Bytes {
  return {
    size: () => Deno.statSync(path).size,
    async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
      yield* (await Deno.open(path)).readable;
    },
  };
}
