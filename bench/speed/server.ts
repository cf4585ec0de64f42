// Load tests of the server, over loopback. Reads its memory and CPU time from Linux's /proc.

import { fileURLToPath } from "node:url";
import { lines } from "../../replays/formats/lines.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { flappyClient, LoadGenerator, sleep, turnBasedClient } from "./load-generator.ts";

const PLAYERS = 500;
const BUSY_PLAYERS = 100;
/** The period over which the players connect. */
const ARRIVAL_MS = 3000;
/** How long latency is measured. */
const LATENCY_MS = 15_000;
/** How long throughput is measured. */
const THROUGHPUT_MS = 5000;

export interface RunningServer extends AsyncDisposable {
  url: string;
  pid: number;
}

/** Starts a server that prints its address as JSON. Disposing of the result sends it SIGKILL. */
async function start(module: string, ...args: string[]): Promise<RunningServer> {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", fileURLToPath(import.meta.resolve(module)), ...args],
    stdout: "piped",
  }).spawn();
  const { value } = await lines(module, child.stdout).next();
  return {
    url: JSON.parse(value).url,
    pid: child.pid,
    async [Symbol.asyncDispose](): Promise<void> {
      child.kill("SIGKILL");
      await child.status;
    },
  };
}

export const serve = (db: string): Promise<RunningServer> =>
  start("../../cli/main.ts", "serve", "--json", "--port", "0", "--db", db);

export function peakMemoryMb({ pid }: RunningServer): number {
  return Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) / 1024;
}

/** Returns the CPU time that all of a process's threads have used so far. */
export function cpuMs({ pid }: { pid: number }): number {
  // Fields 14 and 15 are the user and system times, in hundredths of a second. Field 2 is the
  // program's name in brackets, which may hold spaces.
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ").at(-1)!.split(" ");
  return (Number(fields[14 - 3]) + Number(fields[15 - 3])) * 10;
}

export interface LoadResult {
  /** The latency of each reply, in milliseconds, in ascending order. */
  latencies: number[];
  peakMb: number;
  /** The number of sessions that lack an acknowledged step after the server is killed. */
  lost: number;
}

/**
 * Measures the server while half of the players play flappy, the other half answer once a second,
 * and one visitor loads `routes`.
 */
export async function underLoad(db: string, routes: string[] = []): Promise<LoadResult> {
  let load: LoadGenerator;
  let peakMb: number;
  let playing: Promise<void>[];
  {
    await using server = await serve(db);
    load = new LoadGenerator(server.url);
    playing = Array.from({ length: PLAYERS }, async (_, i) => {
      await sleep(i / PLAYERS * ARRIVAL_MS);
      if (i % 2) return load.play("flappy", flappyClient);
      return load.play(i % 4 ? "fury" : "oregon", turnBasedClient(1000));
    });
    await sleep(ARRIVAL_MS + 1000);
    load.latencies = [];
    await Promise.all([sleep(LATENCY_MS), browse(server.url, routes)]);
    peakMb = peakMemoryMb(server);
    load.stopped = true;
  }
  await Promise.all(playing);
  if (load.refusals.length) throw new Error(`the server refused a player: ${load.refusals[0]}`);
  using stored = new Database(db, "read");
  const lost = [...load.acknowledged]
    .filter(([id, steps]) => (loadSession(stored, id)?.steps ?? -1) < steps).length;
  return { latencies: load.latencies.toSorted((a, b) => a - b), peakMb, lost };
}

/** Fetches the pages repeatedly for as long as latency is measured. */
async function browse(url: string, routes: string[]): Promise<void> {
  for (const end = performance.now() + LATENCY_MS; routes.length && performance.now() < end;) {
    for (const route of routes) {
      const response = await fetch(url + route);
      await response.bytes();
      if (!response.ok) throw new Error(`/${route} gave ${response.status}`);
    }
  }
}

/** Returns the answers per second that the server handles from Oregon players with no delay. */
export async function answerRate(db: string): Promise<number> {
  await using server = await serve(db);
  const load = new LoadGenerator(server.url);
  const playing = Array.from(
    { length: BUSY_PLAYERS },
    () => load.play("oregon", turnBasedClient(0)),
  );
  await sleep(1000);
  load.latencies = [];
  await sleep(THROUGHPUT_MS);
  const answers = load.latencies.length;
  load.stopped = true;
  await Promise.all(playing);
  return answers / THROUGHPUT_MS * 1000;
}

/** Returns the messages per second that the same number of clients get from a bare echo server. */
export async function echoRate(): Promise<number> {
  await using server = await start("./echo.ts");
  let echoes = 0;
  const message = JSON.stringify({ from: 10, to: 11, inputs: [[11, "continue", 0]] });
  const sockets = Array.from({ length: BUSY_PLAYERS }, () => {
    const socket = new WebSocket(server.url.replace("http", "ws"));
    socket.onopen = socket.onmessage = () => (echoes++, socket.send(message));
    return socket;
  });
  await sleep(1000);
  echoes = 0;
  await sleep(THROUGHPUT_MS);
  for (const socket of sockets) socket.onmessage = null;
  return echoes / THROUGHPUT_MS * 1000;
}
