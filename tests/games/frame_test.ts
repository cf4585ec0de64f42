import assert from "node:assert/strict";
import { styleText } from "node:util";
import { type Ink, ink, wrap } from "../../games/core/frame.ts";

Deno.test("ink gives the bytes of Node's styleText", () => {
  const styles: Ink[] = ["dim", "red", "green", "yellow", "magenta", ["bold", "inverse", "cyan"]];
  for (const style of styles) {
    const expected = styleText([style].flat(), "a b", { validateStream: false });
    assert.equal(ink(style, "a b"), expected);
  }
});

Deno.test("wrap counts columns, keeps an indent, and breaks only a word that cannot fit", () => {
  assert.deepEqual(wrap("one two three", 7), ["one two", "three"]);
  assert.deepEqual(wrap("漢字 漢字 ab", 8), ["漢字", "漢字 ab"]);
  assert.deepEqual(wrap("漢字漢字漢", 5), ["漢字", "漢字", "漢"]);
  assert.deepEqual(wrap("  a  b cde", 7), ["  a  b", "  cde"]);
  assert.deepEqual(wrap(""), [""]);
});
