// Finds the files that a bot's language needs, which the sandbox lets it read.

import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import which from "which";

/** The system's programs and libraries. The few files of /etc tell nothing about any user. */
export const SYSTEM_PATHS = [
  ...["bin", "sbin", "lib", "lib32", "lib64", "libexec", "share"]
    .flatMap((name) => [`/usr/${name}`, `/usr/local/${name}`]),
  ...["/bin", "/sbin", "/lib", "/lib32", "/lib64"],
  ...["/etc/alternatives", "/etc/ld.so.cache"],
];
export const SYSTEM_PATH_VARIABLE = ["/usr/local/bin", "/usr/bin", "/bin"];

export interface Runtime {
  /** The file to run. */
  program: string;
  /** The files and folders that it needs, besides the system's. */
  paths: string[];
  env?: Record<string, string>;
}

const PYTHON = /^(python|pypy)[\d.]*$/;
/** `-c` puts the working folder first in the search path, so that is removed before any import. */
const DESCRIBE_PYTHON = `import sys; sys.path[:] = [path for path in sys.path if path]
import json, site
print(json.dumps([sys.executable, site.ENABLE_USER_SITE and site.getusersitepackages(),
    site.getuserbase(), sys.prefix, sys.base_prefix]))`;

const known = new Map<string, Runtime>();

/**
 * Returns the runtime of a program on the user's PATH, given by its name or by the path found
 * there. Any other program may be a stranger's, so it is neither run nor given any files.
 */
export function runtimeOnPath(name: string): Runtime | undefined {
  const found = basename(name) ? which.sync(basename(name), { all: true, nothrow: true }) : null;
  const program = found?.find((path: string) =>
    isAbsolute(path) && [path, basename(path)].includes(name)
  );
  if (!program) return;
  if (!known.has(program)) {
    known.set(program, isPython(program) && describePython(program) || runtimeAt(program));
  }
  return known.get(program);
}

export function isPython(program: string): boolean {
  return PYTHON.test(basename(program));
}

/** Returns a program with the files that it links to, and the libraries installed beside each. */
export function runtimeAt(program: string): Runtime {
  const files = [resolve(program)];
  for (const file of files) {
    if (!existsSync(file) || !lstatSync(file).isSymbolicLink()) break;
    files.push(resolve(Deno.realPathSync(dirname(file)), readlinkSync(file)));
  }
  const prefixes = files.map(dirname).filter((folder) => basename(folder) === "bin").map(dirname);
  return { program: files[0], paths: [...files, ...prefixes.flatMap(librariesIn)] };
}

/** A prefix may hold its owner's other files too, as when a project's folder is its venv. */
function librariesIn(prefix: string): string[] {
  return ["lib", "lib64", "pyvenv.cfg"].map((name) => join(prefix, name));
}

/** Asks a Python where it is, since the one on PATH may only be a script that starts another. */
function describePython(program: string): Runtime | undefined {
  const { success, stdout } = new Deno.Command(program, { args: ["-c", DESCRIBE_PYTHON] })
    .outputSync();
  if (!success) return;
  const [executable, userSite, userBase, ...prefixes] = JSON.parse(
    new TextDecoder().decode(stdout).trim().split("\n").at(-1)!,
  );
  const paths = [
    ...runtimeAt(executable).paths,
    dirname(executable),
    ...prefixes.flatMap(librariesIn),
  ];
  if (!userSite) return { program: executable, paths };
  return { program: executable, paths: [...paths, userSite], env: { PYTHONUSERBASE: userBase } };
}
