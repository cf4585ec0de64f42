// Measures the speed of users' bots, for `deno task bench:scale bots`. Command timings include
// start-up. Needs python3 and GNU `time`.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Bot, builtInBots } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { play } from "../../replays/api/play.ts";
import { runBot } from "../../replays/api/run-bot.ts";
import type { Session } from "../../replays/api/session.ts";
import {
  compare,
  DENO,
  folder,
  type Measure,
  memory,
  report,
  REPRISE,
  run,
  timed,
} from "./measure.ts";

const EXAMPLE = fileURLToPath(import.meta.resolve("../../docs/examples/flappy_bot.py"));

/** A bot file with the same policy as flappy's `simple` bot. */
const BOT_FILE = `export default () => ({ high, lifts, rolls, height }) => {
  const aim = rolls.find((roll) => roll.column > 0)?.gap ?? Math.floor(height / 2);
  return lifts === 0 && (high <= 2 || high < aim) ? "flap" : "wait";
};`;

/** A Python bot with the example's policy, which takes one step per message. */
const ONE_BY_ONE = `import json, random, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["first"]:
        cruise = random.Random(request["botSeed"]).randint(8, 10)
    view = request["view"]
    gap = next((roll["gap"] for roll in view["rolls"] if roll["column"] > 0), cruise)
    flap = view["lifts"] == 0 and view["high"] < gap
    print(json.dumps({"input": "flap" if flap else "wait"}), flush=True)`;

/** Measures flappy's steps per millisecond under `eval`, with one job. */
function rate(bot: string, seeds: number, ...flags: string[]): Measure {
  return () => {
    const words = ["eval", "flappy", "--seeds", `1..${seeds}`, "--jobs", "1", "-o", "games.csv"];
    const ms = timed(() => run([...REPRISE, ...words, ...flags, "--bot", bot]))();
    const rows = Deno.readTextFileSync(join(folder, "games.csv")).trim().split("\n").slice(1);
    return rows.reduce((steps, row) => steps + Number(row.split(",").at(-2)), 0) / ms;
  };
}

/**
 * Measures the steps per millisecond of the least that a runner could do for one.py: blocking reads
 * and writes on named pipes, with no check for any fault.
 */
function bareLoop(seeds: number): Measure {
  const script = fileURLToPath(import.meta.resolve("./bare-loop.ts"));
  return () => {
    let steps = 0;
    const ms = timed(() => steps = Number(run([...DENO, script, `${seeds}`, "python3 one.py"])))();
    return steps / ms;
  };
}

function plainLoop(session: Session, bot: Bot): void {
  const player = bot(new SeededRng(session.seed));
  while (!session.outcome) {
    const { ask } = session;
    session.answer(ask.kind === "reaction" ? 500 : player(session.view(), ask) as string);
  }
}

async function compareRunBot(game: Game, name: string, games: number): Promise<void> {
  const bot = builtInBots(game).get(name)!;
  const times: number[][] = [[], []];
  for (let round = 0; round < 15; round++) {
    for (const [i, playOut] of [runBot, plainLoop].entries()) {
      const start = performance.now();
      for (let seed = 1; seed <= games; seed++) await playOut(play(game, { seed }), bot);
      times[i].push(performance.now() - start);
    }
  }
  report(`runBot : a plain loop, ${game.id}'s ${name}`, "ms", times[0], times[1]);
}

export async function bots(): Promise<void> {
  Deno.writeTextFileSync(join(folder, "bot.js"), BOT_FILE);
  Deno.writeTextFileSync(join(folder, "many.js"), `${BOT_FILE}\nexport const many = 128;`);
  Deno.writeTextFileSync(join(folder, "one.py"), ONE_BY_ONE);
  Deno.copyFileSync(EXAMPLE, join(folder, "many.py"));
  const rates = (name: string, a: Measure, b: Measure): void => compare(name, a, b, 3, "steps/ms");

  rates("eval, a bot file : built in", rate("bot.js", 20_000), rate("simple", 20_000));
  rates(
    "eval, Python, many games a message : one",
    rate("python3 many.py", 4000),
    rate("python3 one.py", 100),
  );
  rates(
    "eval, Python, one step a message : a bare loop",
    rate("python3 one.py", 500),
    bareLoop(500),
  );
  rates(
    "eval --hidden, a file, many games a message : one",
    rate("many.js", 1000, "--hidden"),
    rate("bot.js", 50, "--hidden"),
  );

  await compareRunBot(flappy, "simple", 2000);
  await compareRunBot(fury, "random", 4000);
  await compareRunBot(oregon, "best", 1000);

  const [long, short] = [5_000_000, 500_000].map((steps) =>
    memory(
      `eval flappy --set roll_range=100 --seeds 1..8 --jobs 2 --max-steps ${steps} --bot bot.js`,
    )
  );
  compare("eval's memory, 5,000,000 steps a game : 500,000", long, short, 1, "MB");
  const million = memory("eval fury --seeds 1..1000000 --jobs 2 --bot random");
  compare("eval's memory, 1,000,000 games : the limit", million, () => 250, 1, "MB");
}
