// Bundles a user's module with its imports, as the module's own project resolves them. reprise is
// left out of the bundle, so that the module gets the copy that is running.

import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bundlerError, ModuleError } from "./errors.ts";
import {
  CONFIG_FILES,
  isAuthorsFile,
  OWN_SOURCE,
  PACKAGE_FOLDER,
  projectFolders,
  ROOT,
} from "./project.ts";
import { withRealPositions } from "./reprinted.ts";
import { writeScratch } from "./scratch.ts";

/** An ES module that imports only reprise, `node:` modules and any `external` files. */
export interface Bundle {
  code: string;
  /** The source map, without the sources' text. Its `sources` are URLs. */
  map: { version: number; sources: string[]; names: string[]; mappings: string };
  /** The path of every file whose contents are in the bundle. */
  files: string[];
}

export interface BundleOptions {
  /** Chooses among a package's builds. */
  platform?: "deno" | "browser";
  /** Whether the project is a stranger's, which must not choose where anything is fetched from. */
  untrusted?: boolean;
  /** The absolute paths of files to leave out. */
  external?: string[];
}

type BundlerMap = Bundle["map"] & { sourcesContent?: (string | null)[] };

interface Output {
  success: boolean;
  stdout: string;
  stderr: string;
}

/** What to leave out: the names that reprise may be imported by, and its files. */
const REPRISE = [
  "reprise",
  "@reprise/reprise",
  "jsr:@reprise/reprise*",
  ...OWN_SOURCE.flatMap((path) =>
    [path, pathToFileURL(path).href].map((form) => path.endsWith(sep) ? `${form}*` : form)
  ),
];

const MAP_COMMENT = "//# sourceMappingURL=data:application/json;base64,";

/** Matches the specifier of each import in the bundler's output. */
const SPECIFIER = /(?<=^(?:import |(?:import|export|\}).* from ))".+"(?=;$)/gm;

/** Bundles the module at `path`. Throws a {@link ModuleError}. Writes nothing in the project. */
export function bundleModule(path: string, options: BundleOptions = {}): Bundle {
  const { platform = "deno", untrusted = false, external = [] } = options;
  const module = resolve(path);
  if (untrusted) refuseOwnRegistry(path);
  const flags = [
    "--quiet",
    `--platform=${platform}`,
    "--sourcemap=inline",
    "--keep-names",
    ...untrusted ? ["--no-remote"] : [],
    ...[...REPRISE, ...external].map((name) => `--external=${name}`),
  ];
  let firstError: ModuleError | undefined;
  for (const resolution of resolutionFlags(module, untrusted)) {
    const { success, stdout, stderr } = runBundler(module, [...flags, ...resolution]);
    if (success) return readBundle(stdout, dirname(module));
    firstError ??= bundlerError(path, stderr);
    if (firstError.reason.startsWith("SyntaxError")) break;
  }
  throw firstError;
}

/**
 * Runs `deno bundle`. It takes a package's ES build, where Deno itself may take the CommonJS one,
 * whose default export is the whole package. So that such a default import works here too, those
 * packages are left out at first, and then bundled in through namespace imports.
 */
function runBundler(module: string, flags: string[]): Output {
  const run = (...args: string[]): Output => {
    const { success, stdout, stderr } = deno(module, ["bundle", ...flags, ...args]).outputSync();
    return { success, stdout: `${Buffer.from(stdout)}`, stderr: `${Buffer.from(stderr)}` };
  };
  const first = run(module);
  const packages = [...first.stderr.matchAll(/No matching export in "(.+)" for import "default"/g)]
    .map(([, file]) => resolve(dirname(module), file)).filter((file) => PACKAGE_FOLDER.test(file));
  if (packages.length === 0) return first;
  const partial = run(...packages.map((file) => `--external=${file}`), module);
  if (!partial.success) return partial;
  const { code, map, files } = readBundle(partial.stdout, dirname(module));
  const mended = packages.map((file) => `"${pathToFileURL(file).href}"`).reduce(
    (text, from) =>
      text.replace(
        new RegExp(`^import ([^\\s,{*]+)(?:, (.+))? from ${RegExp.escape(from)};$`, "gm"),
        (_, name, rest = "{}") => `import * as ${name} from ${from}; import ${rest} from ${from};`,
      ),
    code,
  );
  const inlineMap = MAP_COMMENT + Buffer.from(JSON.stringify(map)).toString("base64");
  const whole = run(writeScratch("partial.mjs", mended + inlineMap));
  // The second bundle's comments name only the first bundle, and not the files that are in it.
  const comments = files.map((file) => `// ${file}\n`).join("");
  return { ...whole, stdout: whole.stdout.replace(MAP_COMMENT, () => comments + MAP_COMMENT) };
}

/**
 * Returns the author's files that a module imports at any depth, its own among them, and its
 * project's configuration files. A file that is missing or has a syntax error is listed too.
 */
export async function localFilesOf(path: string): Promise<string[]> {
  const module = resolve(path);
  const flags = ["--json", "--no-lock", "--no-npm", "--no-remote", "--node-modules-dir=manual"];
  const configs = projectFolders(module)
    .flatMap((folder) => CONFIG_FILES.map((name) => join(folder, name))).filter(existsSync);
  for (const config of [[], ["--no-config"]]) {
    const { success, stdout } = await deno(module, ["info", ...flags, ...config, module]).output();
    if (!success) continue;
    const files = reachableFiles(JSON.parse(new TextDecoder().decode(stdout)));
    return [...new Set([module, ...files.filter(isAuthorsFile), ...configs])];
  }
  return [module, ...configs];
}

/** The output of `deno info --json`. */
interface ModuleGraph {
  roots: string[];
  modules: {
    specifier: string;
    dependencies?: { specifier: string; code?: { specifier?: string } }[];
  }[];
}

/** Returns the files in a graph, without those that only give types or stand for reprise. */
function reachableFiles({ roots, modules }: ModuleGraph): string[] {
  const urls = new Set(roots);
  for (const url of urls) {
    const { dependencies = [] } = modules.find(({ specifier }) => specifier === url) ?? {};
    for (const { specifier, code } of dependencies) {
      if (code?.specifier?.startsWith("file:") && !REPRISE.includes(specifier)) {
        urls.add(code.specifier);
      }
    }
  }
  return [...urls].map((url) => fileURLToPath(url));
}

/** Deno finds the project from the working folder. */
function deno(module: string, args: string[]): Deno.Command {
  return new Deno.Command(Deno.execPath(), { args, cwd: dirname(module), env: { NO_COLOR: "1" } });
}

/**
 * Returns Deno's flags for each way to resolve a module's imports, in the order to try them: by the
 * project's `node_modules`, by the project with Deno's cache, and by reprise's own `deno.json`,
 * which modules written for release 0.1.0 may rely on. None installs anything in the project.
 */
function resolutionFlags(module: string, untrusted: boolean): string[][] {
  const folders = projectFolders(module);
  const find = (name: string): string | undefined =>
    folders.map((folder) => join(folder, name)).find(existsSync);
  const lock = find("deno.lock");
  const lockFlag = lock ? `--lock=${copyOfLock(lock, untrusted)}` : "--no-lock";
  return [
    ...find("node_modules") ? [[lockFlag, "--node-modules-dir=manual"]] : [],
    [lockFlag, "--node-modules-dir=none"],
    ["--no-lock", `--config=${join(ROOT, "deno.json")}`],
  ];
}

/** Deno would fetch packages, and the bundler itself, from a registry that `.npmrc` names. */
function refuseOwnRegistry(path: string): void {
  const module = resolve(path);
  const npmrc = [dirname(module), ...projectFolders(module)]
    .map((folder) => join(folder, ".npmrc"))
    .find((file) => existsSync(file) && dirname(file) !== homedir());
  if (npmrc) throw new ModuleError(path, `${npmrc} may name a registry, which takes --allow all`);
}

/** Deno updates the lock file that it is given, so it is given a copy. */
function copyOfLock(path: string, untrusted: boolean): string {
  const text = Deno.readTextFileSync(path);
  if (!untrusted) return writeScratch("deno.lock", text);
  // A lock file may say where to fetch a package from, and Deno's cache is shared with reprise.
  const lock = JSON.parse(text, (key, value) => key === "tarball" ? undefined : value);
  return writeScratch("deno.lock", JSON.stringify(lock));
}

/** Reads the bundler's output, in which paths are relative to `folder`. */
function readBundle(output: string, folder: string): Bundle {
  const end = output.lastIndexOf(MAP_COMMENT);
  const { version, sources, sourcesContent, names, mappings }: BundlerMap = JSON.parse(
    Buffer.from(output.slice(end + MAP_COMMENT.length), "base64").toString(),
  );
  const base = pathToFileURL(folder + sep);
  const urls = sources.map((source) => new URL(source, base).href);
  const code = output.slice(0, end).replace(/^#!/, "//")
    .replace(SPECIFIER, (quoted) => portableSpecifier(quoted, folder));
  // The bundler heads each file's code with its path. A source map leaves out data files.
  const files = [...code.matchAll(/^\/\/ (.+?)( with \{.*\})?$/gm)]
    .map(([, path]) => resolve(folder, path.replace(/[?#][^/]*$/, "")))
    .filter((file) => existsSync(file) && Deno.statSync(file).isFile);
  const real = withRealPositions(mappings, urls, sourcesContent);
  return {
    code,
    map: { version, sources: urls, names, mappings: real },
    files: [...new Set(files)],
  };
}

/** Rewrites a quoted specifier so that it means the same wherever the bundle is put. */
function portableSpecifier(quoted: string, folder: string): string {
  if (/^"(jsr:)?@reprise\/reprise/.test(quoted)) return '"reprise"';
  const text = quoted.slice(1, -1).replaceAll("\\\\", "\\");
  const isPath = isAbsolute(text) || text.startsWith(".");
  return isPath ? JSON.stringify(pathToFileURL(resolve(folder, text)).href) : quoted;
}
