// The part `contest` of scale.ts: a round robin of sandboxed entries in the duel, on secret seeds.
// Needs python3 and bubblewrap.

import { join } from "node:path";
import { durationOf, folder, report, repriseAsync } from "./measure.ts";

const SEEDS = 10;

/**
 * Both kinds of entry place their tanks at random and shoot at random, which costs next to nothing.
 */
const TYPESCRIPT = `import type { Bot } from "reprise";

const bot: Bot = (rng) => (_view, ask) => {
  if (ask.kind !== "text" || ask.id === "place") return "random";
  const squares = ask.candidates.filter((input) => input !== "resign");
  return squares[rng.int("shot", 0, squares.length - 1)];
};

export default bot;
`;
const PYTHON = `import json, random, sys

for line in sys.stdin:
    request = json.loads(line)
    if request["first"]:
        rng = random.Random(request["botSeed"])
    ask = request["ask"]
    squares = [input for input in ask["candidates"] if input != "resign"]
    print(json.dumps({"input": "random" if ask["id"] == "place" else rng.choice(squares)}), flush=True)
`;

export async function contest(entries = 20): Promise<void> {
  Deno.mkdirSync(join(folder, "entries"));
  for (let i = 0; i < entries; i++) {
    const [extension, code] = i % 2 ? ["py", PYTHON] : ["ts", TYPESCRIPT];
    Deno.writeTextFileSync(join(folder, "entries", `entry${i}.${extension}`), code);
  }

  /** Times one round robin. Throws unless all of its games were played, with no forfeit. */
  const roundRobin = (...flags: string[]): Promise<number> =>
    durationOf(async () => {
      const words = `eval duel --hidden --sandbox --seeds 1..${SEEDS} --json --bot entries`;
      const output = await repriseAsync(...words.split(" "), ...flags);
      const games = Number(/"games": *(\d+)/.exec(output)?.[1]);
      if (games !== entries * (entries - 1) * SEEDS || /"bot_\w+"/.test(output)) {
        throw new Error(`the round robin went wrong:\n${output}`);
      }
    });

  // With two steps a game, every process starts and answers, and almost nothing is played.
  const starts = await roundRobin("--jobs", "2", "--max-steps", "2");
  const twoJobs = await roundRobin("--jobs", "2");
  report(`${entries} sandboxed entries, starting processes : all`, "ms", [starts], [twoJobs]);
  const oneJob = await roundRobin("--jobs", "1");
  report(`${entries} sandboxed entries, 1 job : 2 jobs`, "ms", [oneJob], [twoJobs]);
}
