import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Argument } from "commander";
import { InputError } from "../../games/core/errors.ts";
import { fileErrorReason } from "../../replays/formats/lines.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { path } from "../flags/parsers.ts";
import { json } from "../flags/shared.ts";
import { shellWord } from "../process/command-line.ts";
import { print, printJson } from "../process/output.ts";
import { starterProject } from "../starter/project.ts";

export const command: CommandDefinition = defineCommand({
  arguments: [
    new Argument("<folder>", "where to write it; its name becomes the game's").argParser(path),
  ],
  flags: { json },
  async run(flags, folder): Promise<void> {
    const { id, files } = starterProject(folder);
    const names = Object.keys(files);
    // A `deno.json` would hide a `deno.jsonc` from Deno.
    const taken = [...names, "deno.jsonc"].filter((name) => existsSync(join(folder, name)));
    if (taken.length > 0) {
      throw new InputError(
        `${folder} already has ${taken.join(", ")}, so nothing was written; choose another folder`,
      );
    }
    await writeNewFiles(folder, files);
    if (flags.json) return printJson({ folder, game: id, files: names });
    print(
      escapeControls(`Wrote the game ${id} to ${folder}: ${names.join(", ")}. To play it:`),
      escapeControls(`  cd ${shellWord(folder)}`),
      "  deno task play",
    );
  },
});

async function writeNewFiles(folder: string, files: Record<string, string>): Promise<void> {
  const paths = Object.keys(files).map((name) => join(folder, name));
  try {
    for (const path of paths) await Deno.mkdir(dirname(path), { recursive: true });
    for (const [index, text] of Object.values(files).entries()) {
      await Deno.writeTextFile(paths[index], text, { createNew: true });
    }
  } catch (cause) {
    throw new StorageError(`cannot write ${folder}: ${fileErrorReason(cause)}`, { cause });
  }
}
