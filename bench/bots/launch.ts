// Starts a bot's process. Every bot in another process is started here.

import { NamedPipes } from "./named-pipes.ts";
import { treeOptions } from "./shell.ts";

/** The runner's ends of a bot's standard input and output. */
export interface Pipes {
  readonly output: AsyncIterable<Uint8Array>;
  /** Never blocks or throws. A write fails only if the bot has exited, which is reported anyway. */
  write(text: string): void;
  /**
   * Blocks until there is output, and returns it. Returns undefined after a few milliseconds
   * without any, or at once if blocking is not safe. No read of `output` may be pending.
   */
  readSync?(): Uint8Array | undefined;
  /** Ends the bot's input, after what has been written. */
  endInput(): void;
  /** Lets go of everything but `output`, which then ends when the bot has gone. */
  release(): void;
}

export interface LaunchOptions {
  /** Whether the process gets pipes that have `readSync`, if the system can make them. */
  blocking?: boolean;
  cwd?: string;
  /** Variables to add to the environment. */
  env?: Record<string, string>;
  /** Set if the command makes a sandbox. Its `env` is then the whole environment. */
  sandbox?: { memoryMb: number; env: Record<string, string> };
}

export function launch(
  command: string[],
  { blocking, cwd, env, sandbox }: LaunchOptions = {},
): { process: Deno.ChildProcess; pipes: Pipes } {
  const named = blocking ? NamedPipes.create() : undefined;
  const [program, ...args] = named?.redirect(command) ?? command;
  const stdio = named ? "null" : "piped";
  const process = new Deno.Command(program, {
    args,
    ...treeOptions(program),
    cwd,
    clearEnv: sandbox !== undefined,
    env: { NO_COLOR: "1", ...env, ...sandbox?.env },
    stdin: stdio,
    stdout: stdio,
    stderr: "piped",
  }).spawn();
  return { process, pipes: named ?? streamPipes(process) };
}

function streamPipes(process: Deno.ChildProcess): Pipes {
  const input = process.stdin.getWriter();
  const encoder = new TextEncoder();
  return {
    output: process.stdout,
    write: (text) => void input.write(encoder.encode(text)).catch(() => {}),
    endInput: () => void input.close().catch(() => {}),
    release: () => void input.abort().catch(() => {}),
  };
}
