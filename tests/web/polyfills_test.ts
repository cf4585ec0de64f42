import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import stringWidth from "string-width";
import { bundle } from "../../cli/web/bundle.ts";
import { withoutUnicodeSets } from "../../cli/web/client/polyfills/unicode-sets.ts";
import { lowerSyntax } from "../../cli/web/compatibility.ts";
import { wrap } from "../../games/core/frame.ts";
import { IMITATE_OLD_SAFARI } from "./old-safari.ts";

Deno.test("without the v flag or iterator helpers, a page wraps and measures text as Deno does", async () => {
  const script = await lowerSyntax(
    await bundle(`import "reprise/cli/web/client/polyfills/methods.ts";
      import "reprise/cli/web/client/polyfills/unicode-sets.ts";
      import { wrap } from "reprise/games/core/frame.ts";
      import stringWidth from "string-width";
      globalThis.layOut = (text, width) => JSON.stringify([wrap(text, width), stringWidth(text)]);`),
  );
  const layOut = runInNewContext(`${IMITATE_OLD_SAFARI};${script};layOut`);
  const pieces = [
    ..."  \n\ta1#-é漢한ᄀｶﾞกำकि्ष©⌚☝❤👍👩👪🏴🏽🇬🇧\u0301\u0600\u200b\u200d\u20e3\ufe0e\ufe0f\u{e0067}\ud800",
    "word",
    "👨‍👩‍👧",
    "👩🏽‍❤️‍👨🏿",
    "🏳️‍🌈",
    "1️⃣",
    "🏴󠁧󠁢󠁳󠁣󠁴󠁿",
    "\x1b[31m",
    "\x1b[1;4m",
    "\x1b[39m",
    "\x1b[m",
    "\x1b[38:5:1m",
    "\x1b]8;;http://a/\x07",
    "\x1b]8;;\x07",
    "\x1b(B",
    "\x9b2K",
  ];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: "max" });
  fc.assert(
    fc.property(texts, fc.integer({ min: 10, max: 30 }), (text, width) => {
      assert.equal(layOut(text, width), JSON.stringify([wrap(text, width), stringWidth(text)]));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a pattern for the v flag matches the same text once it is rewritten", () => {
  const text = String.raw`abcxyz ABC 019 é ß Ω -&!^[]\ ab 👍🏽 🇬🇧 1️⃣ 👨‍👩‍👧 ❤️ ❤ ` + "\n\x01";
  const patterns = String
    .raw`[a-c]+ [^a-c]+ [\p{L}--[a-z]]+ [\w--\d--[ab]] [\p{L}&&\p{ASCII}&&[^x]]+
    [[a-c][x-z]0]+ [^[a-c]\d[^\s\w]]+ [\q{ab|019}x] [\&\-\!\[\]\\^]+ [a^] (?<![\p{L}--b])c a--|&&|\[\]
    [\x41-\u0043\u{3A9}\cA]+ [] [^] \p{RGI_Emoji} [\p{RGI_Emoji}a]+`.split(/\s+/);
  for (const pattern of patterns) {
    const rewritten = new RegExp(withoutUnicodeSets(pattern), "gu");
    assert.deepEqual(text.match(rewritten), text.match(new RegExp(pattern, "gv")), pattern);
  }
  assert.throws(() => withoutUnicodeSets("[a"), SyntaxError);
});
