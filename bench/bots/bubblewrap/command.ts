// Changes bots' commands to run under bubblewrap. docs/bots/sandbox.md says what that stops.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import which from "which";
import { InputError, quote } from "../../../games/core/errors.ts";
import { megabytes } from "../../../replays/formats/lines.ts";
import { wordsOf } from "../shell.ts";
import type { BotSpec } from "../spec.ts";
import { moduleLaunch } from "./module.ts";
import { isWithin, realPath, showPaths } from "./mounts.ts";
import {
  isPython,
  type Runtime,
  runtimeAt,
  runtimeOnPath,
  SYSTEM_PATH_VARIABLE,
  SYSTEM_PATHS,
} from "./runtime.ts";

export interface SandboxOptions {
  memoryMb: number;
  /** The values of `--allow`. */
  allow: readonly string[];
  /** The database, which no bot may read, wherever it is. It need not exist. */
  database: string;
}

/** The size of each folder that a bot can write to. */
const SCRATCH_MB = 64;

const ISOLATION = [
  ...["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
  ...["--die-with-parent", "--hostname", "sandbox"],
  ...["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"],
  ...["/tmp", "/dev/shm"].flatMap((
    path,
  ) => ["--size", `${megabytes(SCRATCH_MB)}`, "--tmpfs", path]),
];
/** bubblewrap makes these two as writable folders in memory, with no limit on their size. */
const READ_ONLY = ["--remount-ro", "/dev", "--remount-ro", "/"];

/**
 * Runs its arguments, where no process can allocate over `$0` KB or dump its core. The empty line
 * tells reprise that the sandbox is set up. Writing it fails if reprise was killed before that,
 * when `--die-with-parent` did not hold yet.
 */
const START = 'ulimit -d "$0"; ulimit -c 0; echo && exec "$@"';

const ENV = {
  HOME: "/tmp",
  LANG: "C.UTF-8",
  PYTHONHASHSEED: "0",
  // Numerical libraries would start a thread, with memory of its own, for each of the cores.
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
};

/** Changes each bot that has a process to run in a sandbox. Throws if that cannot be done here. */
export function putInSandbox(bots: BotSpec[], options: SandboxOptions): void {
  const granted = options.allow.flatMap(grantedPaths);
  const outside = bots.filter((bot) => bot.command && !bot.sandbox);
  if (outside.length === 0) return;
  const bwrap = requireBubblewrap();
  const database = [resolve(options.database), realPath(options.database)]
    .flatMap((path) => ["", "-wal", "-shm", "-journal"].map((end) => realPath(path + end)));
  // These are kept from a bot even where they lie inside a runtime's folder.
  const folders = [
    ".",
    ...outside.flatMap((bot) => [ownPath(bot), bot.entry && bot.source])
      .flatMap((path) => path ? [path, dirname(path)] : []),
  ].map(realPath);
  for (const bot of outside) {
    const own = [ownPath(bot) ?? [], granted].flat();
    const { command, paths, mounts, env } = launchOf(bot, own, options.memoryMb);
    const runtime = [...SYSTEM_PATHS, ...paths].filter(existsSync);
    const needed = runtime.map(realPath);
    const hidden = folders.filter((folder) => !needed.some((path) => isWithin(path, folder)));
    const cwd = bot.entry?.folder ?? Deno.cwd();
    bot.sandbox = { memoryMb: options.memoryMb, env: { ...ENV, ...env } };
    bot.command = [
      bwrap,
      ...ISOLATION,
      ...showPaths(runtime, [...database, ...hidden]),
      ...showPaths(own, database),
      ...mounts,
      ...["--dir", cwd, "--chdir", cwd, ...READ_ONLY],
      ...["/bin/sh", "-c", START, `${allocationLimitMb(options.memoryMb) * 1024}`, ...command],
    ];
  }
}

/**
 * The cap is on the memory that a bot has used, which is checked a few times a second. This limit
 * stops a bot between two checks. It is higher, as runtimes allocate much that they never use.
 */
function allocationLimitMb(memoryMb: number): number {
  return memoryMb + 1024;
}

/** Returns the paths that a value of `--allow` names. Throws if it grants anything else. */
function grantedPaths(grant: string): string[] {
  const paths = /^read=(.+)/.exec(grant)?.[1].split(",");
  if (!paths) {
    throw new InputError(`in the sandbox, --allow takes only read=PATH, not ${quote(grant)}`);
  }
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) {
    throw new InputError(`--allow ${grant}: there is no ${quote(missing)}`);
  }
  return paths.map((path) => resolve(path));
}

/** Returns the file or folder that is a bot's own. A command's is the first that it names. */
function ownPath({ entry, allow, name, source = name }: BotSpec): string | undefined {
  if (entry) return entry.folder ?? entry.main;
  const path = allow
    ? source
    : wordsOf(source).find((word) =>
      existsSync(word) && !isPython(word) && !runtimeOnPath(word) &&
      !isWithin(Deno.cwd(), resolve(word)) && !isWithin(resolve(word), "/dev")
    );
  return path && resolve(path);
}

/** Returns a bot's command inside the sandbox, and what that command needs. */
function launchOf(bot: BotSpec, own: string[], memoryMb: number): ReturnType<typeof moduleLaunch> {
  const { entry, allow, name, source = name } = bot;
  if (entry ? entry.kind === "module" : allow) {
    const launch = moduleLaunch(entry?.main ?? resolve(source), own, memoryMb);
    return { ...launch, env: { ...launch.env, PATH: SYSTEM_PATH_VARIABLE.join(":") } };
  }
  const [program, ...args] = bot.command!;
  const first = runtimeOnPath(program);
  const named = entry
    ? []
    : wordsOf(source).map((word) =>
      runtimeOnPath(word) ?? (isPython(word) && existsSync(word) ? runtimeAt(word) : undefined)
    );
  // A script may start Python in its turn.
  const python = entry?.kind === "executable" ? runtimeOnPath("python3") : undefined;
  const runtimes = [...named, python, first].filter((one): one is Runtime => one !== undefined);
  const folders = runtimes.map((one) => dirname(one.program))
    .filter((folder) => !SYSTEM_PATH_VARIABLE.includes(folder));
  return {
    command: entry ? [first?.program ?? program, ...args] : bot.command!,
    paths: runtimes.flatMap((one) => one.paths),
    mounts: [],
    env: Object.assign(
      { PATH: [...new Set(folders), ...SYSTEM_PATH_VARIABLE].join(":") },
      ...runtimes.map((one) => one.env),
    ),
  };
}

/** Returns bubblewrap's path, once it has run a program here. Otherwise throws, with what to do. */
function requireBubblewrap(): string {
  const without =
    "To play without a sandbox, and trust every bot with your files, add --no-sandbox";
  if (Deno.build.os !== "linux") {
    throw new InputError(`the sandbox needs Linux, which may be a virtual machine. ${without}`);
  }
  const bwrap = which.sync("bwrap", { nothrow: true });
  if (!bwrap) {
    throw new InputError(
      `the sandbox needs bubblewrap: install it, as by "sudo apt install bubblewrap". ${without}`,
    );
  }
  const args = [...ISOLATION, ...showPaths(SYSTEM_PATHS, []), ...READ_ONLY, "/bin/sh", "-c", ":"];
  const { success, stderr } = new Deno.Command(bwrap, { args }).outputSync();
  if (!success) {
    const reason = new TextDecoder().decode(stderr).trim().split("\n")[0].replace(/\.$/, "");
    throw new InputError(
      `bubblewrap cannot make a sandbox here (${reason}). It must be version 0.8 or later, and ` +
        `be allowed to make user namespaces: see docs/bots/sandbox.md. ${without}`,
    );
  }
  if (!existsSync(`/proc/${Deno.pid}/task/${Deno.pid}/children`)) {
    throw new InputError(`this kernel does not tell how much memory a sandbox uses. ${without}`);
  }
  return bwrap;
}
