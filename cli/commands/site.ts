import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../games/core/errors.ts";
import { fileErrorReason } from "../../replays/formats/lines.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { type CommandDefinition, defineCommand, flag, type FlagValues } from "../flags/declare.ts";
import { path } from "../flags/parsers.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { SITE_FLAGS } from "../flags/site.ts";
import { openDatabase } from "../lookup/database.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";
import { GameRegistry } from "../web/registry.ts";
import { siteFiles } from "../web/site.ts";

/**
 * The file that lists what `site` wrote, so that a later run replaces or removes only those files.
 */
const MANIFEST = ".reprise-site";

const FLAGS = {
  output: flag("-o, --output <folder>", "the folder to write to", path).required(),
  ...SITE_FLAGS,
  ...SESSION_FLAGS,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  flags: FLAGS,
  run,
});

async function run(flags: Flags): Promise<void> {
  const folder = flags.output;
  const inFolder = (path: string): string => join(folder, path);
  using db = await openDatabase(flags, "read");
  const registry = await GameRegistry.open(flags.game, flags);
  const files = new Map(await Array.fromAsync(siteFiles(db, registry, printError)));
  try {
    const listed = existsSync(inFolder(MANIFEST))
      ? Deno.readTextFileSync(inFolder(MANIFEST)).split(/\r?\n/)
      : [];
    const earlier = listed.filter((path) => /^([\w-]+\/){0,2}[\w-]+(\.\w+)+$/.test(path));
    const foreign = [...files.keys()].find((path) =>
      !earlier.includes(path) && existsSync(inFolder(path))
    );
    if (foreign) {
      throw new InputError(
        `${inFolder(foreign)} is not from an earlier site; move it, or choose another folder`,
      );
    }
    const write = (path: string, text: string): void => {
      Deno.mkdirSync(dirname(inFolder(path)), { recursive: true });
      Deno.writeTextFileSync(inFolder(path), text);
    };
    // Update the manifest before writing the files, so that an interrupted run can be repeated.
    write(MANIFEST, [...new Set([...earlier, ...files.keys()])].join("\n"));
    for (const [path, text] of files) write(path, text);
    for (const path of earlier) {
      if (!files.has(path) && existsSync(inFolder(path))) Deno.removeSync(inFolder(path));
    }
    write(MANIFEST, [...files.keys()].join("\n"));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new StorageError(`cannot write the site to ${folder}: ${fileErrorReason(cause)}`, {
      cause,
    });
  }
  for (const { name, runsInBrowser } of registry.games) {
    if (!runsInBrowser) {
      printNote(`A browser cannot run ${name}, so the site has only its scores and replays.`);
    }
  }
  if (flags.json) return printJson({ output: folder, files: files.size });
  const count = formatCount(files.size, "file");
  print(`Wrote ${count}. Open ${inFolder("index.html")}, or copy the folder to a web host.`);
}
