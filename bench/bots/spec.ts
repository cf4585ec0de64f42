import { existsSync } from "node:fs";
import { basename } from "node:path";
import { type Bot, builtInBots } from "../../games/core/bot.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { foldName, readName } from "../../replays/session/names.ts";
import { fieldProblem } from "../check/fields.ts";
import { MODULE } from "../load-game.ts";
import { copyEntry, type Entry, pythonFile } from "./entry.ts";
import { runsAsItIs, splitName } from "./named.ts";
import { entryName, toPlayerName } from "./player-name.ts";
import { headOf, isFile, isFolder, programKind } from "./program.ts";
import type { LaunchOptions } from "./launch.ts";
import { BotProcess, type ProcessOptions } from "./process.ts";
import { sandboxCommand } from "./sandbox.ts";
import { inShell, isProgram, withoutFolders } from "./shell.ts";

/** The bot that `--bot` names, as plain data that can be sent to a worker. */
export interface BotSpec {
  /** What reports call it: an entry's name, the NAME of `NAME=BOT`, or the value of `--bot`. */
  name: string;
  /** The BOT of `NAME=BOT`, or the path at which an entry was found. Absent if `name` says it. */
  source?: string;
  /** Whether the name was chosen with `NAME=BOT`. */
  isNamed?: boolean;
  /** The player name under which the bot's sessions are stored. It is the same in any folder. */
  player: string;
  /** The permissions of a bot file. Absent for other kinds of bot. */
  allow?: readonly string[];
  /** The program to run and its arguments. Absent for a built-in bot. */
  command?: string[];
  /** Set for an entry, and for a Python file. Absent for a shell command or a plain bot file. */
  entry?: Entry;
  /** Set once `command` has been changed to run under bubblewrap. */
  sandbox?: LaunchOptions["sandbox"];
}

/**
 * Resolves a value of `--bot` to a built-in bot, a file, a folder that is one entry, or a shell
 * command, any of which may follow `NAME=`. `allow` lists the Deno permissions that a bot file
 * gets, such as `read=model.json`.
 */
export function readBotSpec(game: Game, text: string, allow: readonly string[] = []): BotSpec {
  const named = splitName(text);
  if (!named) return readUnnamed(game, text, allow);
  const name = withErrorPlace(`the name in ${quote(text)}`, () => readName(named.name));
  const spec = readUnnamed(game, named.bot, allow);
  // A stored seat that has a built-in bot's name is taken to be that bot's.
  if (builtInBots(game).has(foldName(name))) {
    if (!spec.command && spec.name === foldName(name)) return spec;
    throw new InputError(`${quote(name)} is a built-in bot's name; choose another`);
  }
  return { ...spec, name, player: name, source: spec.source ?? spec.name, isNamed: true };
}

function readUnnamed(game: Game, name: string, allow: readonly string[]): BotSpec {
  const builtIn = [...builtInBots(game).keys()];
  const word = name.trim().toLowerCase();
  const asEntry = (): BotSpec =>
    withErrorPlace(name, () => entrySpec(entryName(game, name), name, allow));
  if (namesFolder(game, name)) return asEntry();
  // A malformed `bots` field matters only if the name could refer to one of the game's own bots.
  const problem = word !== "random" && /^[\w-]+$/.test(word) && fieldProblem(game, "bots");
  if (problem && (builtIn.includes(word) || !isProgram(name.trim()))) {
    throw new InputError(`${game.id}: ${problem}`);
  }
  if (builtIn.includes(word)) return { name: word, player: word };
  const player = toPlayerName(basename(name));
  if (MODULE.test(name) && (existsSync(name) || !/\s/.test(name))) {
    if (!isFile(name)) throw new InputError(`there is no bot file ${name}`);
    // A script with a #! line and no default export is a program, such as one for Node.js.
    if (programKind(name) === "executable") return asEntry();
    return { name, player, allow, command: sandboxCommand(name, allow) };
  }
  if (isFile(name) && !runsAsItIs(name)) {
    const kind = programKind(name);
    if (kind === "python") return { name, player, ...withErrorPlace(name, () => pythonFile(name)) };
    if (kind && (!isProgram(name) || headOf(name).includes("\r\n"))) return asEntry();
  }
  if (/^[\w./-]+\.py$/i.test(name) && !existsSync(name) && !isProgram(name)) {
    throw new InputError(`there is no bot file ${name}`);
  }
  if (/^\S+[\\/]$/.test(name)) throw new InputError(`there is no folder ${name}`);
  if (/^[\w-]*$/.test(word) && !isProgram(name.trim())) {
    throw new InputError(
      `${quote(name)} is neither a program nor one of ${game.id}'s built-in bots ` +
        `(${builtIn.join(", ")}).${didYouMean(word, builtIn)}`,
    );
  }
  return { name, player: toPlayerName(withoutFolders(name)), command: inShell(name) };
}

/** Whether a value of `--bot` means a folder. A built-in bot or a program comes before one. */
export function namesFolder(game: Game, text: string): boolean {
  return isFolder(text) && !builtInBots(game).has(text.toLowerCase()) && !isProgram(text);
}

/** Returns the entry that is the program or folder at `path`. Throws if it cannot be run. */
export function entrySpec(name: string, path: string, allow: readonly string[]): BotSpec {
  return { name, player: name, source: path, ...copyEntry(path, allow) };
}

/** A bot that is ready to play. */
export interface OpenBot extends AsyncDisposable {
  /** Plays games one at a time. */
  bot: Bot;
  /** Set for a bot in another process, which may take several games at once. */
  process?: BotProcess;
}

export function launchOptions({ entry, sandbox }: BotSpec): LaunchOptions {
  // Without this variable, Python puts a set of strings in another order in each process.
  return { cwd: entry?.folder, env: entry && { PYTHONHASHSEED: "0" }, sandbox };
}

/** Prepares a bot to play. `options` are for a bot in another process. */
export function openBot(
  game: Game,
  spec: BotSpec,
  timeoutMs: number,
  options: ProcessOptions = {},
): OpenBot {
  const process = spec.command &&
    new BotProcess(game.id, spec.command, timeoutMs, { ...options, ...launchOptions(spec) });
  const bot = process?.inSlot(0) ?? builtInBots(game).get(spec.source ?? spec.name)!;
  return { bot, process, [Symbol.asyncDispose]: async () => await process?.close() };
}
