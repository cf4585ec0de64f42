// `reprise export game.ts`, which saves a game's rules for `earlier`.

import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { exportName, loadGame, MODULE } from "../../bench/load-game.ts";
import { savedRules } from "../../bench/modules/saved-rules.ts";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { outputFile, writeResult } from "../process/files.ts";
import { print, printJson, printNote } from "../process/output.ts";

interface RulesFlags {
  output?: string;
  format?: string;
  db?: string;
  json?: boolean;
}

export async function exportRules(flags: RulesFlags, module: string): Promise<void> {
  if (flags.format) throw new InputError("--format is for a session, and not for a game's module");
  const game = await loadGame(module);
  const output = flags.output ?? join(dirname(module), "earlier", `${game.id}-${game.rules}.js`);
  const file = outputFile({ output });
  if (file && !MODULE.test(file)) {
    throw new InputError(`a game's rules are saved as a .js or .ts file, not as ${file}`);
  }
  const text = savedRules(module, await exportName(module), game, /ts$/i.test(output));
  if (!file) return void await writeResult(flags, [text]);

  if (!existsSync(file)) {
    withErrorPlace(file, () => Deno.mkdirSync(dirname(file), { recursive: true }));
    if (!await writeResult({ ...flags, output }, [text])) return;
  } else if (withErrorPlace(file, () => Deno.readTextFileSync(file)) !== text) {
    throw new InputError(
      `${file} already exists, and holds other code. Old sessions may need it, so it was kept. ` +
        "Delete it first, or choose another file with --output",
    );
  }
  if (/\bimport\.meta\b/.test(text)) {
    printNote("The game uses import.meta. Any file that it reads as it runs has not been saved.");
  }
  if (flags.json) return printJson({ game: game.id, rules: game.rules, output });
  print(...instructions(game, module, file).map(escapeControls));
}

function instructions({ id, rules, earlier = [] }: Game, module: string, file: string): string[] {
  const specifier = relative(dirname(module), file).replaceAll(sep, "/").replace(
    /^(?!\.\.\/)/,
    "./",
  )
    .replace(/[%#?]/g, encodeURIComponent);
  const name = `rules${rules}`;
  return [
    `Saved version ${rules} of ${id}'s rules as ${file}.`,
    `Before you change them, add this import to ${module}:`,
    "",
    `  import ${name} from ${JSON.stringify(specifier)};`,
    "",
    "and give the game these fields:",
    "",
    `  rules: ${rules + 1},`,
    earlier.length > 0
      ? `  earlier: [${name}, /* and those it has now */],`
      : `  earlier: [${name}],`,
  ];
}
