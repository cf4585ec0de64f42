// Modules of games that put a server to the test.

/** Counts to three, and throws, with its secret in the message, on "boom". */
export const FRAGILE = `
export const fragile = {
  id: "fragile", rules: 1, options: () => ({}),
  start(_options, { rng }) {
    const secret = rng.int("secret", 1e8, 1e9);
    let count = 0;
    return {
      ask: { id: "go", prompt: "<b>Go?</b>", kind: "choice", choices: ["boom", "on"] },
      get outcome() { return count === 3 ? { ending: "counted", score: 3 } : undefined; },
      step(input) { if (input === "boom") throw new Error("secret " + secret); count++; },
      view: () => ({ count }), checkpoint: () => ({ count }),
    };
  },
  render: ({ count }) => ["<i>count</i> " + count],
};`;

/** A real-time game of 30 ticks that no browser can load. It scores a point for each jump. */
export const NODE_TICKER = `
import { format } from "node:util";
const ask = { id: "t", prompt: "Space jumps", kind: "tick", micros: 20000, keys: { space: "jump" }, idle: "wait" };
export const hopper = {
  id: "hopper", rules: 1, options: () => ({}),
  start() {
    let ticks = 0, jumps = 0;
    return {
      ask,
      get outcome() { return ticks === 30 ? { ending: "landed", score: jumps } : undefined; },
      step(input) { ticks++; if (input === "jump") jumps++; },
      view: () => ({ ticks, jumps }), checkpoint: () => ({ jumps }),
    };
  },
  render: ({ ticks, jumps }) => [format("tick %d, jumps %d", ticks, jumps)],
};`;
