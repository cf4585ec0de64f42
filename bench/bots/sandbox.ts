import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError, quote } from "../../games/core/errors.ts";

const PERMISSION = /^(all|(read|write|net|env|run|sys|ffi)(=.+)?)$/;
const RESOLVING = [
  ...["--quiet", "--no-remote", "--frozen"],
  ...["--config", fileURLToPath(import.meta.resolve("../../deno.json"))],
];

/**
 * The command that serves a bot file with only the permissions in `allow`. Deno lets a static
 * import read any file as text, so the host imports the bot dynamically, and may read only its code.
 */
export function sandboxed(path: string, allow: readonly string[]): string[] {
  const wrong = allow.find((permission) => !PERMISSION.test(permission));
  if (wrong !== undefined) {
    throw new InputError(
      `--allow takes read, write, net, env, run, sys, ffi or all, not ${quote(wrong)}`,
    );
  }
  const { href } = pathToFileURL(path);
  const code = allow.includes("read") || allow.includes("all") ? [] : codeOf(href);
  const listed = code.find((file) => file.includes(","));
  if (listed) {
    throw new InputError(
      `${listed}: Deno cannot grant a path that has a comma; move the file, or add --allow read`,
    );
  }
  const granted = widest([...allow, ...code.map((file) => `read=${file}`)]);
  return [
    Deno.execPath(),
    ...["run", "--no-prompt", "--cached-only", ...RESOLVING],
    // `deno install -g` caches only the packages that reprise imports, not all in the lock file.
    "--unstable-npm-lazy-caching",
    // A library that "reprise" imports reads this variable as it loads.
    "--ignore-env=LOG",
    ...granted.map((permission) => `--allow-${permission}`),
    import.meta.resolve("./host.ts"),
    href,
  ];
}

/**
 * Turns a command of {@link sandboxed} into one that runs the game too, with the same permissions.
 * `module` is the URL of a game that is not built in. Deno asks no permission to preload it.
 */
export function withGame(command: string[], module: string | undefined): string[] {
  const [flags, bot] = [command.slice(0, -2), command.at(-1)!];
  const host = import.meta.resolve("./ahead/host.ts");
  return module ? [...flags, "--preload", module, host, bot, module] : [...flags, host, bot];
}

/** Deno would let `read=x` narrow `read`, and refuses anything beside `all`. */
function widest(grants: string[]): string[] {
  if (grants.includes("all")) return ["all"];
  return grants.filter((grant) => !grants.some((other) => grant.startsWith(`${other}=`)));
}

/** The files of code that a module is made of. Whatever is wrong with it shows when it is run. */
function codeOf(url: string): string[] {
  const args = ["info", "--json", "--no-npm", ...RESOLVING, url];
  const { success, stdout } = new Deno.Command(Deno.execPath(), { args }).outputSync();
  const modules: { specifier: string }[] = success
    ? JSON.parse(new TextDecoder().decode(stdout)).modules
    : [{ specifier: url }];
  return modules.filter(({ specifier }) => specifier.startsWith("file:"))
    .map(({ specifier }) => relative(".", fileURLToPath(specifier)))
    .filter((file) => /\.[cm]?[jt]sx?$/i.test(file));
}
