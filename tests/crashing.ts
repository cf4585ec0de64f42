import type { Sandbox } from "./sandbox.ts";

interface Version {
  /** Where the bug is. `step` is the answer `boom`, and `frame` the picture after `smudge`. */
  bug?: "start" | "step" | "frame" | "none";
  /** What `run` adds to the distance. */
  stride?: number;
  rules?: number;
}

/** Writes a game of two files, game.ts and rules/move.ts, which ends after a distance of 9. */
export function writeWalk(box: Sandbox, { bug = "step", stride = 2, rules = 1 }: Version = {}) {
  box.write(
    "rules/move.ts",
    `export function move(input) {
  if (input === "boom" && ${bug === "step"}) throw new Error("the bug");
  return input === "run" ? ${stride} : 1;
}
`,
  );
  return box.write(
    "game.ts",
    `import { move } from "./rules/move.ts";
const ask = { id: "go", prompt: "Go?", kind: "choice", choices: ["walk", "run", "boom", "smudge"] };
export default {
  id: "walk",
  rules: ${rules},
  start(_, { rng }) {
    let distance = 0, last = "";
    rng.int("weather", 1, 6);
    if (${bug === "start"}) throw new Error("no ground");
    return {
      ask,
      step(input) {
        rng.int("weather", 1, 6);
        distance += move(last = input);
        if (distance >= 9) this.outcome = { ending: "home", score: distance };
      },
      view: () => ({ distance, last }),
      checkpoint: () => ({ distance }),
    };
  },
  render({ distance, last }) {
    if (last === "smudge" && ${bug === "frame"}) throw new Error("no ink");
    return ["Distance " + distance];
  },
};
`,
  );
}
