import assert from "node:assert/strict";

/** The games in tests/vectors/NAME.jsonl. */
export function vectors(name: string) {
  const text = Deno.readTextFileSync(new URL(`vectors/${name}.jsonl`, import.meta.url));
  return text.trim().split("\n").map((line) => JSON.parse(line));
}

/** A generator that deals a vector's `[lo, hi, value]` draws, and checks each range asked for. */
export function dealt(draws: number[][]) {
  const left = [...draws];
  return {
    left,
    int(label: string, min: number, max: number) {
      const draw = left.shift();
      assert.ok(draw, `an extra draw of ${label}`);
      assert.deepEqual([min, max], draw.slice(0, 2), `the range of ${label}`);
      return draw[2];
    },
  };
}
