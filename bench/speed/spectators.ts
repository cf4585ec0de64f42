// Measures what the spectators of a school's long flight cost the server while it is being flown.

import { Browser, type PageSocket } from "./browser.ts";
import { repeatDuring, sendAnswers } from "./classroom.ts";
import { flappyClient } from "./load-generator.ts";
import { percentile, report } from "./measure.ts";
import { CLASS_SIZE, LONG_FLIGHT } from "./school.ts";
import { cpuMs, type RunningServer } from "./server.ts";

/** How many new ticks each spectator watches: 10 seconds' worth. */
const WATCHED_TICKS = 200;
const ROUNDS = 3;

/** Loads the flight's page, and follows the flight from step `after`. */
async function watch(url: string, after: number): Promise<void> {
  const browser = new Browser(url);
  const route = `sessions/${LONG_FLIGHT}`;
  await browser.get(route);
  using socket = browser.open(`${route}?session=${LONG_FLIGHT}&after=${after}`);
  await socket.next(({ steps }) => steps >= after + WATCHED_TICKS);
}

export function resumeLongFlight(pilot: Browser): PageSocket {
  return pilot.open(`play/flappy?tab=1&session=${LONG_FLIGHT}`);
}

export async function measureSpectators(server: RunningServer, pilot: Browser): Promise<void> {
  using socket = resumeLongFlight(pilot);
  let state = await socket.next();
  const client = flappyClient(state);
  const [crowd, single] = [CLASS_SIZE, 1]
    .map((count) => ({ count, cpu: [] as number[], waits: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { count, cpu, waits } of [single, crowd]) {
      const before = cpuMs(server);
      await repeatDuring(
        Promise.all(Array.from({ length: count }, () => watch(server.url, state.steps))),
        async () => state = await sendAnswers(socket, await client(state), waits),
      );
      cpu.push(cpuMs(server) - before);
    }
  }
  const name = `${CLASS_SIZE} spectators : 1`;
  report(`the server's CPU time, ${name}`, "ms", crowd.cpu, single.cpu);
  const [a, b] = [crowd, single].map(({ waits }) => [percentile(waits, 100)]);
  report(`the pilot's slowest answer, ${name}`, "ms", a, b);
}
