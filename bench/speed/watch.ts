// Measures `play --watch` and `serve --watch`: the time from a save to the new picture, and memory.

import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { env, folder, report, REPRISE } from "./measure.ts";

const STEPS = 5000;
const RELOADS = 200;
/** Memory is first read after this many reloads, once the code has been compiled. */
const WARM_RELOADS = 10;
/** The wait before each save, in which the last one is stored. */
const PAUSE_MS = 400;
const DEADLINE_MS = 60_000;
/** The most messages that the server takes from a page in ten seconds. */
const MAX_MESSAGES = 2500;
const MOVES = ["north", "east", "south", "west"];

/**
 * At each step, four monsters move by a draw each, and the player's field of view is worked out.
 */
const GAME = `import { banner, reward } from "./rules.ts";
const ask = { id: "move", prompt: "Where?", kind: "choice", choices: ${JSON.stringify(MOVES)} };
const shift = (at, way) => (at + [960 - 60, 1, 60, 960 - 1][way]) % 960;
export default {
  id: "cave",
  rules: 1,
  start(_, { rng }) {
    let at = 510, gold = 0, monsters = [0, 200, 400, 800];
    const seen = new Uint8Array(960);
    return {
      ask,
      step(input) {
        at = shift(at, ask.choices.indexOf(input));
        monsters = monsters.map((monster) => shift(monster, rng.int("monster", 0, 3)));
        seen.forEach((_, i) => seen[i] |= (i % 60 - at % 60) ** 2 + ((i - at) / 60) ** 2 < 30);
        gold += reward;
      },
      view: () => ({ at, monsters, seen: [...seen] }),
      checkpoint: () => ({ at, gold }),
    };
  },
  render: ({ at, monsters, seen }) => [
    banner,
    ...seen.map((isSeen, i) => i === at ? "@" : monsters.includes(i) ? "m" : isSeen ? "." : " ")
      .join("").match(/.{60}/g),
  ],
};`;

/** Saves a version of the rules, and returns its banner. A terminal repaints all of it. */
function saveRules(version: number): string {
  const banner = "ABC"[version % 3].repeat(12);
  const text = `export const banner = "${banner}", reward = ${version + 1};\n`;
  Deno.writeTextFileSync(join(folder, "rules.ts"), text);
  return banner;
}

/** Lets a benchmark wait until the command shows some text. */
class Output {
  #text = "";
  #check = (): void => {};

  add(text: string): void {
    this.#text += text;
    this.#check();
  }

  /** Resolves when `wanted` has been shown, and forgets what has been shown so far. */
  async shows(wanted: string): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const timer = setTimeout(() => reject(new Error(`no ${wanted} in ${this.#text}`)), DEADLINE_MS);
    this.#check = () => this.#text.includes(wanted) && resolve();
    this.#check();
    await promise.finally(() => clearTimeout(timer));
    this.#text = "";
  }
}

function residentMb(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) / 1024;
}

async function measureSaves(name: string, pid: number, output: Output): Promise<void> {
  const times: number[] = [];
  let warmMb = 0;
  for (let version = 1; version <= RELOADS; version++) {
    await delay(PAUSE_MS);
    const start = performance.now();
    await output.shows(saveRules(version));
    times.push(performance.now() - start);
    if (version === WARM_RELOADS) warmMb = residentMb(pid);
  }
  report(`${name}, save to picture after 5,000 steps : the limit`, "ms", times, [1000]);
  report(`${name}, the slowest of ${RELOADS} saves : the limit`, "ms", [Math.max(...times)], [
    1000,
  ]);
  const memory = `${name}, memory after ${RELOADS} reloads : after ${WARM_RELOADS}`;
  report(memory, "MB", [residentMb(pid)], [warmMb]);
}

async function play(): Promise<void> {
  const moves = Array.from({ length: STEPS }, (_, step) => MOVES[step % 7 % 4]);
  Deno.writeTextFileSync(join(folder, "moves.txt"), moves.join("\n"));
  const words = [...REPRISE, "play", "cave.ts", "--watch", "--script", "moves.txt"];
  const command = `echo $$ > pid; exec ${words.map((word) => `'${word}'`).join(" ")}`;
  await using child = new Deno.Command("script", {
    args: ["-qefc", `stty cols 80 rows 30; ${command}`, "/dev/null"],
    cwd: folder,
    env: { ...env, TERM: "xterm" },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const output = new Output();
  child.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => output.add(text) }));
  await output.shows(String(STEPS));
  await measureSaves("play --watch", Number(Deno.readTextFileSync(join(folder, "pid"))), output);
  await child.stdin.getWriter().write(Uint8Array.of(3));
  await child.status;
}

async function serve(): Promise<void> {
  const [program, ...first] = REPRISE;
  await using child = new Deno.Command(program, {
    args: [...first, "serve", "--watch", "--game", "cave.ts", "--port", "0", "--json"],
    cwd: folder,
    env,
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const { value } = await child.stdout.pipeThrough(new TextDecoderStream()).getReader().read();
  const socket = new WebSocket(`${JSON.parse(value!).url.replace("http", "ws")}play/cave`);
  const output = new Output();
  let state!: { session: string; step: number; picture: { frame: string[] } };
  socket.onmessage = ({ data }) => {
    if (data === "") return;
    state = JSON.parse(data);
    output.add(`${state.picture.frame[0]} at ${state.step}.`);
  };
  for (let step = 0; step < STEPS; step++) {
    await output.shows(`at ${step}.`);
    if (step > 0 && step % MAX_MESSAGES === 0) await delay(10_100);
    const answer = { session: state.session, step, typed: MOVES[step % 7 % 4], ms: null };
    socket.send(JSON.stringify({ kind: "answer", ...answer }));
  }
  await output.shows(`at ${STEPS}.`);
  await measureSaves("serve --watch", child.pid, output);
  socket.close();
}

export async function watch(): Promise<void> {
  Deno.writeTextFileSync(join(folder, "cave.ts"), GAME);
  for (const measure of [play, serve]) {
    saveRules(0);
    await measure();
  }
}
