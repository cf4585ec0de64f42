import { fileURLToPath } from "node:url";
import { serialize } from "node:v8";
import { at, InputError } from "../../games/core/errors.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { lines } from "../../replays/formats/lines.ts";
import type { Header } from "../../replays/session/header.ts";
import { type News, NEWS_MARK } from "./endless.ts";
import type { Task, Verdict } from "./fuzz.ts";

/** How long a game may keep control before it is taken to be in an endless loop. */
const PATIENCE_MS = 5000;
/** The wait is counted in turns of a timer, so that time spent suspended does not use it up. */
const TURNS = 10;

export interface Supervision {
  /** Gets what the game prints. */
  print(line: string): void;
  signal?: AbortSignal;
  patienceMs?: number;
}

/**
 * Checks a module in a process of its own which, unlike a worker, can be ended in an endless loop.
 * `prepare` is called once the module is known to load. There is no verdict after an interrupt.
 */
export async function checkApart(
  name: string,
  prepare: () => Promise<Task>,
  { print, signal, patienceMs = PATIENCE_MS }: Supervision,
): Promise<Verdict | undefined> {
  const child = spawn(name);
  let silence = 0, started = false, stuck = false;
  const kill = (): void => {
    try {
      child.kill("SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  const timer = setInterval(() => {
    if (!workLimit.on || !started || ++silence <= TURNS) return;
    stuck = true;
    kill();
  }, patienceMs / TURNS);
  signal?.addEventListener("abort", kill);
  const noise = passOn(child.stderr, print).catch(() => {});

  let header: Header | undefined, typed: string[] = [];
  let games = 1, steps = 0, step = 0;
  try {
    for await (const line of linesOf(child.stdout)) {
      const [printed, json] = line.split(NEWS_MARK);
      if (printed) print(printed);
      if (!json) continue;
      const news: News = JSON.parse(json);
      [silence, started] = [0, true];
      if ("verdict" in news) return news.verdict;
      if ("error" in news) throw new InputError(news.error);
      if ("loaded" in news) await send(child, await prepare());
      else if ("games" in news) ({ games, steps } = news);
      else if ("header" in news) [header, typed, step] = [news.header, [], 0];
      else if ("text" in news) [typed[news.index], step] = [news.text, news.step];
    }
    const { code, signal: cause } = await child.status;
    // Ctrl-C goes to both processes, and may reach the child first.
    if (signal?.aborted || cause === "SIGINT") return;
    const message = stuck
      ? `the game has not given control back in ${
        patienceMs / 1000
      } s; --no-work-limit waits longer`
      : `the game's process ended with code ${code}: it may have run out of memory`;
    if (!header) throw new InputError(`${name}: before its first step, ${message}`);
    const fault = { kind: stuck ? "endless" : "exception", step, message } as const;
    return { games, steps: steps + typed.length, finding: { name, header, typed, fault } };
  } finally {
    clearInterval(timer);
    signal?.removeEventListener("abort", kill);
    kill();
    await Promise.all([child.status, noise, child.stdin.abort().catch(() => {})]);
  }
}

function spawn(name: string): Deno.ChildProcess {
  const args = [
    ...["run", "--quiet", "--allow-all", "--unstable-npm-lazy-caching"],
    ...["--config", fileURLToPath(import.meta.resolve("../../deno.json"))],
    ...[import.meta.resolve("./child.ts"), name],
  ];
  return new Deno.Command(Deno.execPath(), {
    args,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  })
    .spawn();
}

function send(child: Deno.ChildProcess, task: Task): Promise<void> {
  // JSON would mend options that are not plain JSON, and so hide that fault.
  const bytes = at("the options", () => serialize({ task, limited: workLimit.on }));
  // A write fails only when the process is gone, which its exit reports.
  return ReadableStream.from([bytes]).pipeTo(child.stdin).catch(() => {});
}

function linesOf(stream: ReadableStream<Uint8Array>): AsyncIterable<string> {
  return lines("the game's output", stream, Infinity, Infinity);
}

/** Prints what the game writes to standard error, but not the engine's account of a crash. */
async function passOn(
  stream: ReadableStream<Uint8Array>,
  print: Supervision["print"],
): Promise<void> {
  let crashed = false;
  for await (const line of linesOf(stream)) {
    crashed ||= /^(<--- Last few GCs|#$)/.test(line);
    if (line && !crashed) print(line);
  }
}
