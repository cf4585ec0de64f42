// The server under load, on loopback. It reads its memory from Linux's /proc.

import { fileURLToPath } from "node:url";
import { lines } from "../../replays/formats/lines.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { answerer, Crowd, flyer, sleep } from "./crowd.ts";

const PLAYERS = 500, BUSY_PLAYERS = 100;
/** The players come in over the first of these times, and are measured over the second. */
const ARRIVAL_MS = 3000, MEASURED_MS = 15_000, TILT_MS = 5000;

interface Started extends AsyncDisposable {
  url: string;
  pid: number;
}

/** Starts a server that prints its address as JSON. It is ended as by `kill -9`. */
async function start(module: string, ...args: string[]): Promise<Started> {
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

const serve = (db: string): Promise<Started> =>
  start("../../cli/main.ts", "serve", "--json", "--port", "0", "--db", db);

export interface Load {
  /** The waits for a reply, in milliseconds, shortest first. */
  waits: number[];
  peakMb: number;
  /** The sessions of which an acknowledged step is missing after the kill. */
  lost: number;
}

/** Half of the players fly, and half answer once a second, while a visitor loads `routes`. */
export async function underLoad(db: string, routes: string[] = []): Promise<Load> {
  let crowd: Crowd, peakMb: number, playing: Promise<void>[];
  {
    await using server = await serve(db);
    crowd = new Crowd(server.url);
    playing = Array.from({ length: PLAYERS }, async (_, i) => {
      await sleep(i / PLAYERS * ARRIVAL_MS);
      if (i % 2) return crowd.play("flappy", flyer);
      return crowd.play(i % 4 ? "fury" : "oregon", answerer(1000));
    });
    await sleep(ARRIVAL_MS + 1000);
    crowd.waits = [];
    await Promise.all([sleep(MEASURED_MS), browse(server.url, routes)]);
    const status = Deno.readTextFileSync(`/proc/${server.pid}/status`);
    peakMb = Number(/VmHWM:\s*(\d+)/.exec(status)![1]) / 1024;
    crowd.stopped = true;
  }
  await Promise.all(playing);
  if (crowd.refusals.length) throw new Error(`the server refused a player: ${crowd.refusals[0]}`);
  using stored = new Database(db, "read");
  const lost = [...crowd.acknowledged]
    .filter(([id, steps]) => (loadSession(stored, id)?.steps ?? -1) < steps).length;
  return { waits: crowd.waits.toSorted((a, b) => a - b), peakMb, lost };
}

/** Loads each page, again and again, for as long as the players are measured. */
async function browse(url: string, routes: string[]): Promise<void> {
  for (const end = performance.now() + MEASURED_MS; routes.length && performance.now() < end;) {
    for (const route of routes) {
      const response = await fetch(url + route);
      await response.bytes();
      if (!response.ok) throw new Error(`/${route} gave ${response.status}`);
    }
  }
}

/** The answers a second that the server takes from players of Oregon who never stop to think. */
export async function answerRate(db: string): Promise<number> {
  await using server = await serve(db);
  const crowd = new Crowd(server.url);
  const playing = Array.from({ length: BUSY_PLAYERS }, () => crowd.play("oregon", answerer(0)));
  await sleep(1000);
  crowd.waits = [];
  await sleep(TILT_MS);
  const answers = crowd.waits.length;
  crowd.stopped = true;
  await Promise.all(playing);
  return answers / TILT_MS * 1000;
}

/** The messages a second that as many clients get back from a bare echo server. */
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
  await sleep(TILT_MS);
  for (const socket of sockets) socket.onmessage = null;
  return echoes / TILT_MS * 1000;
}
