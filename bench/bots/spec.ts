import { existsSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { didYouMean, InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import type { Bot } from "../bot.ts";
import { digest } from "../digest.ts";
import { builtInBots } from "./catalog.ts";
import { BotProcess } from "./process.ts";

/** What `--bot` named, as data that a worker can be sent. */
export interface BotSpec {
  /** As the user gave it. */
  name: string;
  /** The same for the same bot on any machine; it changes when the bot's file does. */
  identity: string;
  /** The program to run, unless the bot is built in. */
  command?: string[];
}

const MODULE = /\.m?[jt]s$/i;
const PERMISSION = /^(all|(read|write|net|env|run|sys|ffi)(=.+)?)$/;

/** `allow` holds the Deno permissions that a bot file gets, such as `read=model.json`. */
export function readBotSpec(game: Game, name: string, allow: readonly string[] = []): BotSpec {
  const builtIn = [...builtInBots(game).keys()];
  const word = name.trim().toLowerCase();
  if (builtIn.includes(word)) return { name: word, identity: word };
  if (MODULE.test(name) && (existsSync(name) || !/\s/.test(name))) {
    if (!isFile(name)) throw new InputError(`there is no bot file ${name}`);
    return { name, identity: fileIdentity(name), command: sandboxed(name, allow) };
  }
  if (/^[a-z]*$/.test(word)) {
    const hint = didYouMean(word, builtIn);
    if (hint || !word || word === "best") {
      throw new InputError(
        `${game.id} has no built-in bot ${quote(name)}, only ${builtIn.join(", ")}.${hint}`,
      );
    }
  }
  const words = (name.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((w) =>
    w.replace(/^["']|["']$/g, "")
  );
  return {
    name,
    identity: digest(words.map((word) => isFile(word) ? fileIdentity(word) : word)),
    command: [...Deno.build.os === "windows" ? ["cmd", "/c"] : ["sh", "-c"], name],
  };
}

function isFile(path: string): boolean {
  return existsSync(path) && Deno.statSync(path).isFile;
}

function fileIdentity(path: string): string {
  // A large file, such as a model or an interpreter, is known by its size.
  const { size } = Deno.statSync(path);
  return digest(basename(path), size > 1e6 ? size : Deno.readTextFileSync(path));
}

function sandboxed(path: string, allow: readonly string[]): string[] {
  const wrong = allow.find((permission) => !PERMISSION.test(permission));
  if (wrong !== undefined) {
    throw new InputError(
      `--allow takes read, write, net, env, run, sys, ffi or all, not ${quote(wrong)}`,
    );
  }
  // Static imports need no permission, so the bot can be loaded by a process that has none.
  const entry = `import { serve } from ${JSON.stringify(import.meta.resolve("./host.ts"))};
    import * as bot from ${JSON.stringify(pathToFileURL(path))}; await serve(bot);`;
  return [
    ...[
      Deno.execPath(),
      "run",
      "--quiet",
      "--no-prompt",
      "--no-remote",
      "--cached-only",
      "--frozen",
    ],
    ...["--config", fileURLToPath(import.meta.resolve("../../deno.json"))],
    ...allow.map((permission) => `--allow-${permission}`),
    `data:text/javascript,${encodeURIComponent(entry)}`,
  ];
}

/** A bot that is ready to play games, one at a time. */
export interface OpenBot extends AsyncDisposable {
  bot: Bot;
}

/** `print` gets what a bot in another process writes to its standard error. */
export function openBot(
  game: Game,
  spec: BotSpec,
  timeoutMs: number,
  print?: (line: string) => void,
): OpenBot {
  if (spec.command) return new BotProcess(game.id, spec.command, timeoutMs, print);
  return { bot: builtInBots(game).get(spec.name)!, [Symbol.asyncDispose]: () => Promise.resolve() };
}

/** The name under which a bot's sessions are stored. */
export function playerName(spec: BotSpec): string {
  return spec.name.replace(/\S*\//g, "").replace(/\p{C}+/gu, " ").slice(0, 100).toWellFormed() ||
    "bot";
}
