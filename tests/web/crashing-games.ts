// Modules of games that crash in every place, or play differently in a browser.

/**
 * A game of prompts with `seats` seats, or a real-time one. The answers `boom`, `smudge`,
 * `squeeze`, `aim` and `peek` crash a step, a frame, a narrow frame, the targets and seat 1's view.
 * The preset `void` crashes the set-up. Each message holds a draw.
 */
export function buggy(id: string, kind: "solo" | "match" | "ticks", prelude = "") {
  const ask = kind === "ticks"
    ? `{ id: "go", prompt: "Go", kind: "tick", micros: 20000, idle: "on",
         keys: { b: "boom", s: "smudge", q: "squeeze", d: "drift", f: "fail" } }`
    : `{ id: "go", prompt: "Go?", kind: "choice", seat: ${
      kind === "match" ? "steps % 2" : "undefined"
    },
         choices: ["on", "boom", "smudge", "squeeze", "aim", "peek"] }`;
  return `${prelude}
const isPage = typeof document !== "undefined";
function bug(name, { last, secret }) { if (last === name) throw new Error("secret " + secret); }
export default {
  id: "${id}", rules: 1, ${kind === "match" ? "seats: 2," : ""}
  options: ({ ground = true }) => ({ ground }),
  presets: { firm: {}, void: { ground: false } },
  start({ ground }, { rng }) {
    const secret = rng.int("secret", 1e8, 1e9);
    if (!ground) throw new Error("secret " + secret);
    let steps = 0, last = "", drift = 0;
    return {
      get ask() { return ${ask}; },
      get outcome() {
        if (steps === ${
    kind === "ticks" ? 400 : 4
  }) return { ending: "done", score: 4, scores: [1, 0] };
      },
      step(input) {
        if (input !== "on") last = input;
        bug("boom", { last, secret });
        if (isPage) bug("fail", { last, secret });
        if (isPage && input === "drift") drift++;
        steps++;
      },
      view(seat) {
        if (seat === 1) bug("peek", { last, secret });
        return { steps, last, secret, drift };
      },
      checkpoint: () => ({ steps }),
    };
  },
  render(view) { bug("smudge", view); return ["Step " + view.steps]; },
  renderNarrow(view) { bug("squeeze", view); return this.render(view); },
  targets(view) { bug("aim", view); return []; },
};`;
}

/** Chaotic on purpose: one differing bit of Math.sin changes the score. */
export const ORBIT = `
const ask = { id: "go", prompt: "Wait", kind: "tick", micros: 20000, keys: { enter: "go" }, idle: "on" };
// The last bit differs in a page, whichever versions of V8 the two have.
const sin = (x) => Math.sin(x) * (typeof document === "undefined" ? 1 : 1 + 2 ** -52);
export default {
  id: "orbit", rules: 1,
  start() {
    let x = 0.3, ticks = 0;
    return {
      ask,
      step() {
        for (let i = 0; i < 50; i++) x = sin(64 * x);
        if (++ticks === 100) this.outcome = { ending: "done", score: Math.round(1000 * Math.abs(x)) };
      },
      view: () => ({ x }), checkpoint: () => ({}),
    };
  },
  render: ({ x }) => ["x = " + Math.round(1000 * Math.abs(x))],
};`;
