// `deno bundle` prints each imported JavaScript file afresh, and its source map gives positions in
// that text. This moves them back to the real files, so that a stack has the right lines.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A line and a column, counted from 0. */
type Position = [line: number, column: number];

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Decodes a segment of a source map's `mappings`, which is a list of Base64 VLQ numbers. */
function decode(segment: string): number[] {
  const numbers: number[] = [];
  let value = 0, shift = 0;
  for (const character of segment) {
    const digit = BASE64.indexOf(character);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    value = shift = 0;
  }
  return numbers;
}

function encode(number: number): string {
  let text = "";
  let rest = number < 0 ? -number << 1 | 1 : number << 1;
  for (; rest > 31; rest >>= 5) text += BASE64[rest & 31 | 32];
  return text + BASE64[rest];
}

/** Returns the positions of each word in `text`. */
function wordsIn(text: string): Map<string, Position[]> {
  const words = new Map<string, Position[]>();
  text.split("\n").forEach((row, line) => {
    for (const { 0: word, index } of row.matchAll(/[\w$]+/g)) {
      if (!words.has(word)) words.set(word, []);
      words.get(word)!.push([line, index]);
    }
  });
  return words;
}

/**
 * Maps the position of each word in the reprinted text to its position in the file at `url`.
 * Reprinting keeps the words in their order. Returns undefined if the file was not reprinted.
 */
function realPositions(url: string, reprinted?: string | null): Map<string, Position> | undefined {
  if (!reprinted || !/^file:.*\.[cm]?js$/i.test(url) || !existsSync(fileURLToPath(url))) return;
  const text = Deno.readTextFileSync(new URL(url));
  if (text === reprinted) return;
  const real = wordsIn(text);
  const positions = new Map<string, Position>();
  for (const [word, found] of wordsIn(reprinted)) {
    const originals = real.get(word);
    if (originals?.length !== found.length) continue;
    found.forEach((position, index) => positions.set(position.join(), originals[index]));
  }
  return positions;
}

/**
 * Returns `mappings` with the real positions. `urls` and `contents` are the map's sources and their
 * text. A position that is not at a word becomes that of the word before.
 */
export function withRealPositions(
  mappings: string,
  urls: string[],
  contents: (string | null)[] = [],
): string {
  const tables = urls.map((url, index) => realPositions(url, contents[index]));
  if (!tables.some((table) => table)) return mappings;
  // Each number in a segment is the difference from the previous segment's.
  let source = 0, read: Position = [0, 0], written: Position = [0, 0];
  return mappings.replace(/[^,;]+/g, (segment) => {
    const numbers = decode(segment);
    if (numbers.length < 4) return segment;
    source += numbers[1];
    read = [read[0] + numbers[2], read[1] + numbers[3]];
    const table = tables[source];
    const real = table ? table.get(read.join()) ?? (numbers[1] ? [0, 0] : written) : read;
    numbers.splice(2, 2, real[0] - written[0], real[1] - written[1]);
    written = real;
    return numbers.map(encode).join("");
  });
}
