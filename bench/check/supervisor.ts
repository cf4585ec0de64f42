import { fileURLToPath } from "node:url";
import { serialize } from "node:v8";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { lines } from "../../replays/formats/lines.ts";
import type { Header } from "../../replays/session/header.ts";
import { requireModule } from "../load-game.ts";
import { moduleUrl } from "../modules/import.ts";
import type { Task, Verdict } from "./fuzz.ts";
import { PROGRESS_MARK, type ProgressMessage } from "./progress.ts";

/** How long a game may run without a progress message before it counts as an endless loop. */
const TIMEOUT_MS = 5000;
/** The timeout is counted in this many timer intervals, so time spent suspended does not count. */
const INTERVALS = 10;

export interface SupervisorOptions {
  /** Receives each line that the game prints. */
  print(line: string): void;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/**
 * Checks a module in a child process which, unlike a worker, can be killed during an endless loop.
 * `prepare` is called once the module has loaded there. Returns undefined if interrupted.
 */
export async function checkInSubprocess(
  name: string,
  prepare: () => Promise<Task>,
  { print, signal, timeoutMs = TIMEOUT_MS }: SupervisorOptions,
): Promise<Verdict | undefined> {
  requireModule(name);
  const child = spawn(name);
  let silentIntervals = 0;
  let started = false;
  let stuck = false;
  const kill = (): void => {
    try {
      child.kill("SIGKILL");
    } catch {
      // The process has already exited.
    }
  };
  const timer = setInterval(() => {
    if (!workLimit.on || !started || ++silentIntervals <= INTERVALS) return;
    stuck = true;
    kill();
  }, timeoutMs / INTERVALS);
  signal?.addEventListener("abort", kill);
  const stderrDone = forwardStderr(child.stderr, print).catch(() => {});

  let header: Header | undefined;
  let typed: string[] = [];
  let games = 1;
  let steps = 0;
  let step = 0;
  try {
    for await (const line of linesOf(child.stdout)) {
      const [printed, json] = line.split(PROGRESS_MARK);
      if (printed) print(printed);
      if (!json) continue;
      const update: ProgressMessage = JSON.parse(json);
      silentIntervals = 0;
      started = true;
      if ("verdict" in update) return update.verdict;
      if ("error" in update) throw new InputError(update.error);
      if ("loaded" in update) await send(child, await prepare());
      else if ("games" in update) ({ games, steps } = update);
      else if ("header" in update) {
        header = update.header;
        typed = [];
        step = 0;
      } else if ("text" in update) {
        typed[update.index] = update.text;
        step = update.step;
      }
    }
    const { code, signal: cause } = await child.status;
    // Ctrl-C goes to both processes, and may reach the child first.
    if (signal?.aborted || cause === "SIGINT") return;
    const message = stuck
      ? `the game has not given control back in ${timeoutMs / 1000} s; --no-work-limit waits longer`
      : `the game's process ended with code ${code}: it may have run out of memory`;
    if (!header) throw new InputError(`${name}: before its first step, ${message}`);
    const fault = { kind: stuck ? "endless" : "exception", step, message } as const;
    return { games, steps: steps + typed.length, finding: { name, header, typed, fault } };
  } finally {
    clearInterval(timer);
    signal?.removeEventListener("abort", kill);
    kill();
    await Promise.all([child.status, stderrDone, child.stdin.abort().catch(() => {})]);
  }
}

function spawn(name: string): Deno.ChildProcess {
  const args = [
    "run",
    "--quiet",
    "--allow-all",
    "--unstable-npm-lazy-caching",
    "--config",
    fileURLToPath(import.meta.resolve("../../deno.json")),
    import.meta.resolve("./child.ts"),
    name,
    moduleUrl(name),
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
  // JSON would silently convert options that are not plain JSON, and so hide that fault.
  const bytes = withErrorPlace("the options", () => serialize({ task, limited: workLimit.on }));
  // A write fails only if the process has exited, and the exit is reported separately.
  return ReadableStream.from([bytes]).pipeTo(child.stdin).catch(() => {});
}

function linesOf(stream: ReadableStream<Uint8Array>): AsyncIterable<string> {
  return lines("the game's output", stream, Infinity, Infinity);
}

/** Prints the game's standard error, leaving out V8's crash report. */
async function forwardStderr(
  stream: ReadableStream<Uint8Array>,
  print: SupervisorOptions["print"],
): Promise<void> {
  let crashed = false;
  for await (const line of linesOf(stream)) {
    crashed ||= /^(<--- Last few GCs|#$)/.test(line);
    if (line && !crashed) print(line);
  }
}
