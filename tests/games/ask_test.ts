import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type Ask, readAnswer } from "../../games/core/ask.ts";

const common = { id: "q", prompt: "?" };
const ASKS = {
  choice: {
    ...common,
    kind: "choice",
    choices: ["yes", "no", "north", "10"],
    aliases: { ok: "yes" },
    barred: { fort: "There is no fort here." },
  },
  number: { ...common, kind: "number", min: -1, max: 300 },
  text: { ...common, kind: "text", candidates: ["a"] },
  tick: { ...common, kind: "tick", micros: 1, keys: { enter: "flap", up: "flap" }, idle: "wait" },
  reaction: { ...common, kind: "reaction", limitMs: 15_000 },
} satisfies Record<string, Ask>;

function reads(ask: Ask, cases: Record<string, string | RegExp>) {
  for (const [typed, expected] of Object.entries(cases)) {
    const read = readAnswer(ask, typed);
    if (typeof expected === "string") assert.equal(read, expected, typed);
    else assert.match(typeof read === "string" ? "" : read.refused, expected, typed);
  }
}

Deno.test("a choice takes any case, an alias, or a beginning that fits one word", () => {
  reads(ASKS.choice, { " YES ": "yes", Y: "yes", OK: "yes", no: "no", NOR: "north", "10": "10" });
  reads(ASKS.choice, {
    n: /^Answer yes, no, north or 10, not "n"/,
    "1": /not "1"/,
    "": /^Answer yes, no, north or 10\.$/,
    nroth: /Did you mean "north"/,
    Fort: /no fort here/,
    constructor: /not "constructor"/,
  });
});

Deno.test("a number takes spaces, a dollar sign and leading zeros, and nothing else", () => {
  reads(ASKS.number, { "$250": "250", " 250 ": "250", "007": "7", "-1": "-1", "-0": "0" });
  for (const typed of ["301", "-2", "2.5", "1e2", "0x10", "", "2 5"]) {
    reads(ASKS.number, { [typed]: /whole number from -1 to 300/ });
  }
});

Deno.test("text is trimmed and composed, and holds no control character", () => {
  reads(ASKS.text, { "  cafe\u0301\r": "café", "a\tb": "a b", "a\x1b[2J": /control/ });
  reads(ASKS.text, { ["x".repeat(1001)]: /at most 1000 characters/ });
});

Deno.test("a tick takes its inputs, and a reaction takes milliseconds", () => {
  reads(ASKS.tick, { flap: "flap", " WAIT": "wait", f: "flap", falp: /Did you mean "flap"/ });
  reads(ASKS.reaction, { "400": "400", "400 ms": "400", "-1": /milliseconds/, soon: /such as/ });
});

Deno.test("whatever is accepted reads back as itself", () => {
  const typed = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.stringMatching(/^[ $]?(ye?|no?|fl|w|-?\d{1,3}) ?$/),
  );
  fc.assert(
    fc.property(fc.constantFrom<Ask>(...Object.values(ASKS)), typed, (ask, text) => {
      const input = readAnswer(ask, text);
      assert.ok(typeof input === "string" ? readAnswer(ask, input) === input : input.refused);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
