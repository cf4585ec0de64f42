// Measures how the cost of whole commands grows with the size of the job, for `deno task
// bench:scale [PART...]`. Needs util-linux's `script` and GNU `time`. docs/benchmarks.md explains
// each row.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { random } from "../../games/core/bot.ts";
import { simple } from "../../games/flappy/bots.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionWriter } from "../../replays/store/sessions/sessions.ts";
import { bots } from "./bots.ts";
import { contest } from "./contest.ts";
import { cores } from "./cores.ts";
import {
  compare,
  compareCommands,
  DENO,
  env,
  folder,
  memory,
  report,
  REPRISE,
  reprise,
  run,
  timed,
} from "./measure.ts";
import { peer } from "./peer.ts";
import { answerRate, echoRate, underLoad } from "./server.ts";
import { training } from "./training.ts";
import { watch } from "./watch.ts";
import { year } from "./year.ts";

const TICKS_AN_HOUR = 72_000;
/** Options with gaps so wide that the `simple` bot never crashes. */
const ENDLESS = { roll_range: 100 };

async function firstFrameMs(): Promise<number> {
  const command = `exec ${REPRISE.map((word) => `'${word}'`).join(" ")} flappy --config empty.ts`;
  const start = performance.now();
  const child = new Deno.Command("script", {
    args: ["-qefc", `stty cols 80 rows 24; ${command}`, "/dev/null"],
    cwd: folder,
    env,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  let ms = 0;
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if (ms > 0 || !text.includes("Score")) continue;
    ms = performance.now() - start;
    await child.stdin.getWriter().write(Uint8Array.of(3, 3));
  }
  await child.status;
  return ms;
}

/** Returns the name of a database of `count` ranked battles, creating it on first use. */
async function battles(count: number): Promise<string> {
  const name = `${count}.db`;
  if (existsSync(join(folder, name))) return name;
  using db = new Database(join(folder, name), "write");
  const writer = new SessionWriter(db, fury);
  for (let i = 0; i < count; i++) {
    const session = new SessionEngine(fury, { origin: "live", player: `p${i % 500}`, city: "c" });
    await playOn(session, new BotDriver(session, random));
    writer.add(session.log);
  }
  writer.flush();
  return name;
}

const PARTS: Record<string, () => void | Promise<void>> = {
  async start(): Promise<void> {
    Deno.writeTextFileSync(join(folder, "empty.ts"), "");
    const frames: number[] = [];
    const bare: number[] = [];
    for (let round = 0; round < 15; round++) {
      frames.push(await firstFrameMs());
      bare.push(timed(() => run([...DENO, "empty.ts"]))());
    }
    report("flappy's first frame : an empty file", "ms", frames, bare);
  },

  async seek(): Promise<void> {
    const session = new SessionEngine(flappy, { origin: "bot", player: "bench", options: ENDLESS });
    await playOn(session, new BotDriver(session, simple), { maxSteps: TICKS_AN_HOUR });
    const cursor = new Cursor(flappy, session.log).seek(Infinity);
    const back = timed(() => cursor.seek(cursor.step - 1).session.frame());
    compare("a step back after 1 hour : a tick", back, () => 3_600_000 / TICKS_AN_HOUR, 15);
  },

  hours(): void {
    for (const hours of [1, 10]) {
      const limits = `--set roll_range=${ENDLESS.roll_range} --max-steps ${hours * TICKS_AN_HOUR}`;
      reprise(`flappy --bot simple --seed 1 --headless ${limits} --db ${hours}h.db`);
    }
    for (const words of ["replay --headless", "verify", "show", "export -o H.jsonl"]) {
      const [long, short] = ["10h", "1h"].map((h) => `${words} last --db H.db`.replaceAll("H", h));
      compareCommands(`${words.split(" ")[0]}, 10 hours : 1 hour`, long, short);
    }
    const [long, short] = ["10h", "1h"]
      .map((h) => timed(() => reprise(`import ${h}.jsonl --db ${crypto.randomUUID()}.db`)));
    compare("import, 10 hours : 1 hour", long, short);
  },

  async sessions(): Promise<void> {
    for (const count of [10_000, 100_000]) await battles(count);
    for (const words of ["list", "scores fury"]) {
      const name = `${words}, 100,000 battles : 10,000`;
      compareCommands(name, `${words} --db 100000.db`, `${words} --db 10000.db`, 9);
    }
    compareCommands("scores fury, 100,000 battles : --help", "scores fury --db 100000.db", "-h", 9);
    const [many, few] = [100_000, 10_000].map((count) => memory(`export --all --db ${count}.db`));
    compare("export --all's memory, 100,000 battles : 10,000", many, few, 1, "MB");
  },

  async import(): Promise<void> {
    const db = await battles(100_000);
    const imported = timed(() => reprise(`import ${db} --db ${crypto.randomUUID()}.db`));
    const verified = timed(() => reprise(`verify --all --db ${db}`));
    compare("import : verify --all, 100,000 battles", imported, verified, 3);
  },

  async server(): Promise<void> {
    const db = join(folder, "served.db");
    const { latencies, peakMb, lost } = await underLoad(db);
    const p99 = latencies[Math.floor(latencies.length * 0.99)];
    report(`500 players, 99% of ${latencies.length} replies : the limit`, "ms", [p99], [100]);
    report("500 players, the server's peak memory : the limit", "MB", [peakMb], [500]);
    if (lost > 0) throw new Error(`${lost} sessions lost an acknowledged answer to kill -9`);
    run([...REPRISE, "verify", "--all", "--db", db]);
    const echoes: number[] = [];
    const answers: number[] = [];
    for (let round = 0; round < 3; round++) {
      echoes.push(await echoRate());
      answers.push(await answerRate(db));
    }
    report("at full tilt, a bare echo server : reprise", "/s", echoes, answers);
  },

  async pages(): Promise<void> {
    const db = join(folder, await battles(100_000));
    const boards = ["scores/fury", "scores/fury.csv", "scores/fury.best.json", "stats/fury"];
    const { latencies } = await underLoad(db, [
      "",
      "challenges",
      "stats/fury?player=p7",
      ...boards,
    ]);
    report("with pages of 100,000 battles, the worst reply", "ms", [latencies.at(-1)!], [100]);
  },

  eval(): void {
    const slow = "eval fury --bot best --set level=hard --seeds 1..20000 --jobs";
    compareCommands("eval of a slow bot, 1 job : 2 jobs", `${slow} 1`, `${slow} 2`, 3);
  },

  year,
  cores,
  bots,
  contest,
  training,
  watch,
  peer,
};

try {
  for (const [name, part] of Object.entries(PARTS)) {
    if (Deno.args.length === 0 || Deno.args.includes(name)) await part();
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
