import type { Sandbox } from "./sandbox.ts";

/** A roguelike's keys, which take every key that reprise would otherwise use for itself. */
export const ROGUE_KEYS = {
  up: "north",
  down: "south",
  left: "west",
  right: "east",
  q: "quaff",
  Q: "retire",
  p: "pray",
  i: "inventory",
  T: "take off",
  ">": "descend",
  "<": "climb",
  ".": "rest",
  ",": "pick up",
  "-": "unwield",
  "/": "identify",
  "€": "pay",
  "ж": "eat",
  escape: "cancel",
  tab: "target",
  backspace: "recall",
};

/** Writes a game with those keys and a full-sized frame, whose last line lists its inputs. */
export function writeRogue(box: Sandbox, kind: "choice" | "tick") {
  const prompt = "Arrows move, q quaff, Q retire, p pray, i inventory, T take off, > descend, " +
    "< climb, . rest, Tab target, Esc cancel";
  const ask = kind === "tick"
    ? { micros: 40_000, idle: "wait" }
    : { choices: Object.values(ROGUE_KEYS) };
  return box.write(
    `${kind}.js`,
    `export default {
      id: "${kind}", rules: 1,
      start() {
        const got = [];
        return {
          ask: ${JSON.stringify({ id: "act", prompt, kind, keys: ROGUE_KEYS, ...ask })},
          step: (input) => void (input === "wait" || got.push(input)),
          view: () => ({ got: [...got] }),
          checkpoint: () => ({}),
        };
      },
      render: ({ got }) => ["Level 1", ...Array(19).fill("#" + ".".repeat(38) + "#"), "[" + got.slice(-4) + "]"],
    };`,
  );
}
