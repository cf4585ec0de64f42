// Helpers for the benchmarks of scale.ts: run commands, time them and print a ratio.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "./workload.ts";

export const DENO = [Deno.execPath(), "run", "-A"];
export const REPRISE = [...DENO, fileURLToPath(import.meta.resolve("../../cli/main.ts"))];

/** The working directory of the commands. scale.ts removes it at the end. */
export const folder = Deno.makeTempDirSync({ prefix: "reprise-scale-" });
export const env = { REPRISE_DB: join(folder, "usual.db") };

const COMMAND_TIMEOUT_MS = 300_000;

export type Measure = () => number;

/** Runs a command and returns its standard error. Throws if the command fails. */
export function run([program, ...args]: string[]): string {
  const { success, stderr } = new Deno.Command(program, { args, cwd: folder, env, stdout: "null" })
    .outputSync();
  if (!success) throw new Error(`${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stderr);
}

/** Runs reprise without blocking, and returns all that it printed. Throws if it fails. */
export async function repriseAsync(...args: string[]): Promise<string> {
  const [program, ...first] = REPRISE;
  const { success, stdout, stderr } = await new Deno.Command(program, {
    args: [...first, ...args],
    cwd: folder,
    env,
    signal: AbortSignal.timeout(COMMAND_TIMEOUT_MS),
  }).output();
  const output = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  if (!success) throw new Error(`reprise ${args.join(" ")} failed: ${output}`);
  return output;
}

export async function durationOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Returns the least of `values` that at least `percent` of them do not exceed. */
export function percentile(values: number[], percent: number): number {
  if (values.length === 0) throw new Error("nothing was measured");
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * percent / 100) - 1];
}

export function timed(work: () => unknown): Measure {
  return () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
}

/** Measures the peak memory of a command's largest process, in megabytes. */
export function memory(words: string): Measure {
  const command = ["time", "-f", "%M", ...REPRISE, ...words.split(" ")];
  return () => Number(run(command).match(/\d+\s*$/)) / 1024;
}

export function reprise(words: string): void {
  run([...REPRISE, ...words.split(" ")]);
}

export function report(name: string, unit: string, a: number[], b: number[]): void {
  const [first, second] = [a, b].map((values) =>
    `${median(values).toFixed(1).padStart(9)} ${unit}`
  );
  console.log(`${name.padEnd(64)}${first}${second}   ratio ${(median(a) / median(b)).toFixed(2)}`);
}

/** Measures `a` and `b` alternately, so both run under the same load, and prints their medians. */
export function compare(name: string, a: Measure, b: Measure, rounds = 5, unit = "ms"): void {
  const pairs = Array.from({ length: rounds }, () => [a(), b()]);
  report(name, unit, pairs.map(([a]) => a), pairs.map(([, b]) => b));
}

export function compareCommands(name: string, a: string, b: string, rounds?: number): void {
  compare(name, timed(() => reprise(a)), timed(() => reprise(b)), rounds);
}
