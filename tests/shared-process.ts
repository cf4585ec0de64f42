// Starting reprise costs ten times what most commands do, so one process runs a test file's
// commands in turn. A command that could tell the difference gets a process of its own.

import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { within } from "./deadline.ts";

export interface Request {
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** In base64. */
  stdin: string;
}

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

/** These write past `process.stdout`, or leave threads and processes for their exit to end. */
const OWN_PROCESS = ["env", "serve", "site", "eval", "check", "bench", "complete"];
/** A process loads a module once, and would miss an edit to it. */
const MODULE = /\.[mc]?[jt]sx?$/i;

function start(env: Record<string, string>) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-q", "-A", fileURLToPath(import.meta.resolve("./shared-process-main.ts"))],
    clearEnv: true,
    env,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  // It ends when its input is closed, with the test file.
  child.unref();
  const input = Readable.from(child.stdout);
  return { requests: child.stdin.getWriter(), replies: createInterface({ input }), child };
}

let shared: ReturnType<typeof start> | undefined;
let busy = false;

/**
 * Runs a command in the shared process. Gives nothing if the command needs its own, as it also
 * does while another is running: commands that a test starts together do run together.
 */
export function runInSharedProcess(request: Request): Promise<Result> | undefined {
  const { args } = request;
  if (busy || OWN_PROCESS.includes(args[0])) return;
  if (args.some((arg) => MODULE.test(arg) || arg === "--no-work-limit")) return;
  busy = true;
  return ask(shared ??= start(request.env), request).finally(() => busy = false);
}

async function ask({ requests, replies, child }: ReturnType<typeof start>, request: Request) {
  child.ref();
  const reply = new Promise<string>((resolve) => replies.once("line", resolve));
  await requests.write(new TextEncoder().encode(`${JSON.stringify(request)}\n`));
  const line = await within(Promise.race([reply, child.status]), request.args.join(" "))
    .catch((error) => {
      child.kill("SIGKILL");
      shared = undefined;
      throw error;
    });
  child.unref();
  if (typeof line !== "string") throw new Error(`reprise ${request.args.join(" ")} has crashed`);
  const { spent, ...result } = JSON.parse(line);
  if (spent) shared = undefined;
  return result as Result;
}
