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

/** A timed shot, a choice, a question with one answer, and a text. */
export const QUICK_DRAW = `
const asks = [
  { id: "shoot", prompt: "Steady", kind: "reaction", limitMs: 60000 },
  { id: "go", prompt: "Go on?", kind: "choice", choices: ["slipped", "meant"], keys: { space: "slipped" } },
  { id: "pay", prompt: "Pay?", kind: "number", min: 0, max: 0 },
  { id: "say", prompt: "Last words?", kind: "text" },
];
export const draw = {
  id: "draw", rules: 1,
  start() {
    let steps = 0;
    return {
      get ask() { return asks[steps % 4]; },
      get outcome() { return steps === 4 ? { ending: "drawn", score: 1 } : undefined; },
      step() { steps++; },
      view: () => ({ steps }), checkpoint: () => ({ steps }),
    };
  },
  render: ({ steps }) => ["step " + steps],
};`;

/**
 * Three seats, each of which answers once. "boom" throws. The first answer decides what its bot
 * does: after "trip" it throws, after "leak" it leaves a promise rejected, after "spin" it never
 * answers, and after "ponder" it keeps its thread busy until the file `go` is there.
 */
export const TRIO = `
export const trio = {
  id: "trio", rules: 1, seats: 3,
  start() {
    const said = [];
    return {
      get ask() {
        return { id: "say", seat: said.length % 3, prompt: "Say?", kind: "choice", choices: ["on", "boom", "trip", "leak", "spin", "ponder"] };
      },
      get outcome() { return said.length === 3 ? { ending: "said", score: 0, scores: [0, 0, 1] } : undefined; },
      step(input) { if (input === "boom") throw new Error("a secret"); said.push(input); },
      view: () => ({ said: [...said] }), checkpoint: () => ({}),
    };
  },
  render: ({ said }) => [said.join()],
  bots: {
    best: () => async ({ said }) => {
      if (said[0] === "trip") throw new Error("tripped");
      if (said[0] === "leak") Promise.reject(new Error("leaked"));
      if (said[0] === "spin") Deno.writeTextFileSync("spinning", "");
      while (said[0] === "spin");
      if (said[0] === "ponder") {
        Deno.writeTextFileSync("pondering", "");
        while (![...Deno.readDirSync(".")].some(({ name }) => name === "go"));
      }
      return "on";
    },
  },
};`;
