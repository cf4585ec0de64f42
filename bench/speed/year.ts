// The part `year` of scale.ts: one lesson on a school's year of games, and on a tenth of it.

import { join } from "node:path";
import { Browser } from "./browser.ts";
import { Classroom, noWaits, repeatDuring, type Waits } from "./classroom.ts";
import { sleep } from "./load-generator.ts";
import { durationOf, folder, percentile, report } from "./measure.ts";
import { Organiser } from "./organiser.ts";
import {
  buildSchool,
  LONG_FLIGHT,
  PASSWORD,
  pupil,
  type SchoolSize,
  TENTH,
  YEAR,
} from "./school.ts";
import { cpuMs, peakMemoryMb, type RunningServer, serve } from "./server.ts";
import { measureSpectators, resumeLongFlight } from "./spectators.ts";

/** The lesson has this many periods at each size. In each, the organiser runs every command. */
const PERIODS = 4;
/** The fewest rounds in a period. With 30 pupils, the lesson then has at least 600 of each wait. */
const MIN_ROUNDS = 5;
/** How often `delete` and `players remove` are timed at each size. */
const ERASURES = 3;
/** What the organiser imports in each period. */
const IMPORTED: SchoolSize = {
  players: 30,
  challenges: 1,
  sessions: 200,
  matches: 20,
  copies: 1,
  longFlight: 0,
};
const LIMITS = { waitMs: 100, memoryMb: 400 };

interface School {
  server: RunningServer;
  classroom: Classroom;
  organiser: Organiser;
}

async function build(size: SchoolSize): Promise<string> {
  const path = join(folder, `${crypto.randomUUID()}.db`);
  await buildSchool(path, size);
  return path;
}

/** The sizes take turns, so that both meet the same load on the machine. */
async function lesson(schools: School[], periods: number): Promise<void> {
  const waits = schools.map(noWaits);
  const sources: string[] = [];
  while (sources.length < periods) sources.push(await build(IMPORTED));
  const [startMs, startCpuMs] = [performance.now(), cpuMs(Deno)];
  for (const source of sources) {
    for (const [i, { classroom, organiser }] of schools.entries()) {
      let rounds = 0;
      const playRound = (): Promise<void> => (rounds++, classroom.playRound(waits[i]));
      await repeatDuring(organiser.runEveryCommand(source), playRound);
      while (rounds < MIN_ROUNDS) await playRound();
    }
  }
  const [tookMs, usedMs] = [performance.now() - startMs, cpuMs(Deno) - startCpuMs];
  report("the load generator's CPU time : the lesson's length", "ms", [usedMs], [tookMs]);
  for (const name of Object.keys(waits[0]) as (keyof Waits)[]) {
    const count = Math.min(...waits.map((own) => own[name].length));
    const [a, b] = waits.map((own) => [percentile(own[name], 99)]);
    report(`${name}, 99% of ${count} or more, a year : a tenth`, "ms", a, b);
  }
}

/** Times a command while the class flies. `prepare` is not timed, and returns the command. */
async function erasure(
  name: string,
  schools: School[],
  prepare: (organiser: Organiser) => Promise<() => Promise<unknown>>,
): Promise<void> {
  const times = schools.map((): number[] => []);
  const answers = schools.map((): number[] => []);
  for (let round = 0; round < ERASURES; round++) {
    for (const [i, { classroom, organiser }] of schools.entries()) {
      const command = await prepare(organiser);
      const waits = await classroom.flyDuring(async () => times[i].push(await durationOf(command)));
      answers[i].push(percentile(waits["an answer"], 100));
    }
  }
  report(`${name}, a year : a tenth`, "ms", times[0], times[1]);
  const [a, b] = answers.map((own) => [percentile(own, 100)]);
  report(`${name}, the slowest answer, a year : a tenth`, "ms", a, b);
}

/** Measures how long other people wait while one person's large `request` is answered. */
async function largeRequest(
  name: string,
  school: School,
  request: () => Promise<unknown>,
): Promise<void> {
  const visitor = new Browser(school.server.url);
  const pages: number[] = [];
  const waits = await school.classroom.flyDuring(() =>
    repeatDuring(request(), async () => {
      await sleep(20);
      pages.push(await durationOf(() => visitor.get("login")));
    })
  );
  for (const [what, own] of Object.entries({ "/login": pages, answer: waits["an answer"] })) {
    const slowest = percentile(own, 100);
    report(`${name}, the slowest ${what} : the limit`, "ms", [slowest], [LIMITS.waitMs]);
  }
}

export async function year(sizes = [YEAR, TENTH], periods = PERIODS): Promise<void> {
  await using servers = new AsyncDisposableStack();
  const schools: School[] = [];
  for (const size of sizes) {
    const db = await build(size);
    const server = servers.use(await serve(db));
    const classroom = await Classroom.logIn(server.url);
    // One round that is not measured lets the server start its threads and compile its code.
    await classroom.playRound(noWaits());
    schools.push({ server, classroom, organiser: new Organiser(db) });
  }
  await lesson(schools, periods);
  await erasure("delete", schools, async (organiser) => {
    const id = await organiser.findSession();
    return () => organiser.delete(id);
  });
  await erasure("players remove", schools, (own) => Promise.resolve(() => own.removePupil()));
  const [largest] = schools;
  const pilot = await new Browser(largest.server.url).logIn(pupil(0), PASSWORD);
  await largeRequest("a download of every score", largest, () => pilot.get("scores/flappy.csv"));
  await largeRequest("a 10-hour replay", largest, () => pilot.get(`sessions/${LONG_FLIGHT}`));
  await largeRequest("resuming after 10 hours", largest, async () => {
    using socket = resumeLongFlight(pilot);
    await socket.next();
  });
  await measureSpectators(largest.server, pilot);
  const peakMb = peakMemoryMb(largest.server);
  report("a year, the server's peak memory : the limit", "MB", [peakMb], [LIMITS.memoryMb]);
}
