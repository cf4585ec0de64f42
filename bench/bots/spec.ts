import { existsSync } from "node:fs";
import { basename } from "node:path";
import { type Bot, builtInBots } from "../../games/core/bot.ts";
import { didYouMean, InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { fieldProblem } from "../check/fields.ts";
import { MODULE } from "../load-game.ts";
import type { ChildOptions } from "./child.ts";
import { BotProcess } from "./process.ts";
import { sandboxCommand } from "./sandbox.ts";
import { inShell, isProgram, withoutFolders } from "./shell.ts";

/** The bot that `--bot` names, as plain data that can be sent to a worker. */
export interface BotSpec {
  /** What reports call the bot: an entry's name, the NAME of `NAME=BOT`, or the value of `--bot`. */
  name: string;
  /** The BOT of `NAME=BOT`, or the path at which an entry was found. Absent if `name` says it. */
  source?: string;
  /** The player name under which the bot's sessions are stored. It is the same in any folder. */
  player: string;
  /** The permissions of a bot file. Absent for other kinds of bot. */
  allow?: readonly string[];
  /** The program to run and its arguments. Absent for a built-in bot. */
  command?: string[];
  /** Set for an entry, and for a Python file. Absent for a shell command or a plain bot file. */
  entry?: Entry;
}

/** The files of a bot that reprise knows how to run. Paths are absolute. */
export interface Entry {
  /** A `module` runs as a bot file. An `executable` is a binary, or a script with a `#!` line. */
  kind: "module" | "python" | "executable";
  /** The file to run. */
  main: string;
  /**
   * A temporary copy of the entry's own files, `main` among them, in which its process starts.
   * Absent for a Python file that `--bot` names by itself, which runs where it is.
   */
  folder?: string;
  /** A hash of the entry's files and their names. */
  hash: string;
}

/**
 * Resolves `name` to a built-in bot, a bot file or a shell command. `allow` lists the Deno
 * permissions that a bot file gets, such as `read=model.json`.
 */
export function readBotSpec(game: Game, name: string, allow: readonly string[] = []): BotSpec {
  const builtIn = [...builtInBots(game).keys()];
  const word = name.trim().toLowerCase();
  // A malformed `bots` field matters only if the name could refer to one of the game's own bots.
  const problem = word !== "random" && /^[\w-]+$/.test(word) && fieldProblem(game, "bots");
  if (problem && (builtIn.includes(word) || !isProgram(name.trim()))) {
    throw new InputError(`${game.id}: ${problem}`);
  }
  if (builtIn.includes(word)) return { name: word, player: word };
  if (MODULE.test(name) && (existsSync(name) || !/\s/.test(name))) {
    if (!isFile(name)) throw new InputError(`there is no bot file ${name}`);
    return {
      name,
      player: toPlayerName(basename(name)),
      allow,
      command: sandboxCommand(name, allow),
    };
  }
  if (/^[\w-]*$/.test(word) && !isProgram(name.trim())) {
    throw new InputError(
      `${quote(name)} is neither a program nor one of ${game.id}'s built-in bots ` +
        `(${builtIn.join(", ")}).${didYouMean(word, builtIn)}`,
    );
  }
  if (
    /\.py$/i.test(name) && isFile(name) &&
    !(Deno.statSync(name).mode! & 0o111 && name.includes("/"))
  ) {
    const python = Deno.build.os === "windows" ? "python" : "python3";
    throw new InputError(`name the program that runs it, as in --bot "${python} ${name}"`);
  }
  return { name, player: toPlayerName(withoutFolders(name)), command: inShell(name) };
}

function toPlayerName(name: string): string {
  return name.replace(/[\p{C}\s]+/gu, " ").slice(0, 100).toWellFormed().trim() || "bot";
}

export function isFile(path: string): boolean {
  return existsSync(path) && Deno.statSync(path).isFile;
}

/** A bot that is ready to play. */
export interface OpenBot extends AsyncDisposable {
  /** Plays games one at a time. */
  bot: Bot;
  /** Set for a bot in another process, which may take several games at once. */
  process?: BotProcess;
}

/** Prepares a bot to play. `options` are for a bot in another process. */
export function openBot(
  game: Game,
  spec: BotSpec,
  timeoutMs: number,
  options: ChildOptions = {},
): OpenBot {
  const process = spec.command && new BotProcess(game.id, spec.command, timeoutMs, options);
  const bot = process?.inSlot(0) ?? builtInBots(game).get(spec.source ?? spec.name)!;
  return { bot, process, [Symbol.asyncDispose]: async () => await process?.close() };
}
