// Makes the files of a new project. The other files in this folder are its templates, in which the
// game is called "starter".

import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import which from "which";
import { ROOT } from "../../bench/modules/project.ts";
import { builtInGame } from "../../games/catalog.ts";

const TEMPLATES = ["game.ts", "bot.ts", "tests/first-wave.txt", "README.md"];

/** Returns the game's id, which follows from the name of `folder`, and the text of each file. */
export function starterProject(folder: string): { id: string; files: Record<string, string> } {
  const words = basename(resolve(folder)).normalize().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["game"];
  const title = words.join(" ").replace(/^./u, (letter) => letter.toUpperCase());
  const id = idFor(title);
  const installed = isInstalled();
  const reprise = installed ? "reprise" : "deno task --quiet reprise";
  const names: Record<string, string> = { starter: id, Starter: title, REPRISE: reprise };
  const templates = TEMPLATES.map((name) => [
    name,
    Deno.readTextFileSync(new URL(name, import.meta.url))
      .replace(/\b(starter|Starter|REPRISE)\b/g, (word) => names[word]),
  ]);
  // Absolute paths let the project be moved. A path in `links` would too, but where it is wrong
  // Deno refuses to run any task, while a wrong path in `imports` only stops the type checker.
  const config = {
    imports: { reprise: pathToFileURL(join(ROOT, "mod.ts")).href },
    tasks: {
      ...!installed && { reprise: `deno run --quiet -A ${taskWord(join(ROOT, "cli/main.ts"))}` },
      play: `${reprise} play game.ts --watch`,
      test: `${reprise} test tests --game game.ts`,
      check: `deno check && ${reprise} check game.ts`,
      bot: `${reprise} eval game.ts --bot bot.ts --seeds 1..100`,
      publish: `${reprise} site --game game.ts --only --title ${taskWord(title)} --output site`,
    },
    fmt: { lineWidth: 100 },
    exclude: ["site"],
  };
  const files = {
    ...Object.fromEntries(templates),
    "deno.json": `${JSON.stringify(config, null, 2)}\n`,
    ".gitignore": "/site/\n",
  };
  return { id, files };
}

function idFor(title: string): string {
  const words = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g);
  const id = words?.join("-").slice(0, 40) ?? "game";
  return builtInGame(id) ? `my-${id}` : id;
}

/** Quotes a word for the shell of `deno task`, which is the same on every system. */
function taskWord(word: string): string {
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

/**
 * Returns whether the command `reprise` runs this copy. npm's command is a link into this folder,
 * and Deno's is a script that names it.
 */
function isInstalled(): boolean {
  const command = which.sync("reprise", { nothrow: true });
  if (!command) return false;
  return Deno.realPathSync(command).startsWith(ROOT) ||
    Deno.readTextFileSync(command).includes(pathToFileURL(ROOT).href);
}
