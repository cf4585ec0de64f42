import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../games/core/errors.ts";
import { fileErrorReason } from "../../replays/formats/lines.ts";
import { counted } from "../../replays/reports/numbers.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { type CommandDefinition, defineCommand, flag, type FlagValues } from "../flags/declare.ts";
import { path } from "../flags/parsers.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { complain, note, print, printJson } from "../process/output.ts";
import { GameRegistry } from "../web/registry.ts";
import { siteFiles } from "../web/site.ts";

/** Lists the files that are ours, so that a later run replaces or removes those and no others. */
const MANIFEST = ".reprise-site";

const FLAGS = {
  output: flag("-o, --output <folder>", "the folder to write to", path).required(),
  ...SESSION_FLAGS,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  flags: FLAGS,
  run,
});

async function run(flags: Flags): Promise<void> {
  const folder = flags.output, at = (path: string): string => join(folder, path);
  using db = await openDatabase(flags, "read");
  const registry = await GameRegistry.open(flags.game);
  const files = new Map(await Array.fromAsync(siteFiles(db, registry, complain)));
  try {
    const listed = existsSync(at(MANIFEST))
      ? Deno.readTextFileSync(at(MANIFEST)).split(/\r?\n/)
      : [];
    const earlier = listed.filter((path) => /^(\w+\/)?[\w-]+(\.\w+)+$/.test(path));
    const foreign = [...files.keys()].find((path) =>
      !earlier.includes(path) && existsSync(at(path))
    );
    if (foreign) {
      throw new InputError(
        `${at(foreign)} is not from an earlier site; move it, or choose another folder`,
      );
    }
    const write = (path: string, text: string): void => {
      Deno.mkdirSync(dirname(at(path)), { recursive: true });
      Deno.writeTextFileSync(at(path), text);
    };
    // Listed before they are written, so that a run that is cut short can be run again.
    write(MANIFEST, [...new Set([...earlier, ...files.keys()])].join("\n"));
    for (const [path, text] of files) write(path, text);
    for (const path of earlier) {
      if (!files.has(path) && existsSync(at(path))) Deno.removeSync(at(path));
    }
    write(MANIFEST, [...files.keys()].join("\n"));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new StorageError(`cannot write the site to ${folder}: ${fileErrorReason(cause)}`, {
      cause,
    });
  }
  for (const { name, inPage } of registry.games) {
    if (!inPage) note(`A browser cannot run ${name}, so the site has only its scores and replays.`);
  }
  if (flags.json) return printJson({ output: folder, files: files.size });
  const count = counted(files.size, "file");
  print(`Wrote ${count}. Open ${at("index.html")}, or copy the folder to a web host.`);
}
