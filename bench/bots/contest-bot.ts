// Reads a bot that is named by itself for a contest, where it must be the same from one run to the
// next, however it was given.

import { dirname, parse, resolve } from "node:path";
import { withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { entryName, toPlayerName } from "./player-name.ts";
import { isFile, isFolder, programKind } from "./program.ts";
import { withoutFolders, wordsOf } from "./shell.ts";
import { type BotSpec, entrySpec, namesFolder, readBotSpec } from "./spec.ts";

/**
 * Like `readBotSpec`, but a program's file is the entry that it would be in its folder. A name such
 * as `bot.py` would pass to the next entrant who used it, so the file's folder is taken instead.
 */
export function readContestBot(game: Game, text: string, allow: readonly string[]): BotSpec {
  const spec = readBotSpec(game, text, allow);
  const { name, source = name, isNamed } = spec;
  if (!spec.command || isFolder(source)) return spec;
  if (isFile(source) && programKind(source)) {
    const own = isNamed ? name : entryName(game, isUsualName(source) ? dirname(source) : source);
    return { ...withErrorPlace(source, () => entrySpec(own, source, allow)), isNamed };
  }
  if (isNamed || !wordsOf(source).some(isUsualName)) return spec;
  return { ...spec, player: toPlayerName(withoutFolders(source, Deno.build.os, 1)) };
}

/** Returns the absolute path of the folder that `text` names, by itself or by its main file. */
export function folderNamedBy(game: Game, text: string): string | undefined {
  if (namesFolder(game, text)) return resolve(text);
  if (isFile(text) && isUsualName(text)) return resolve(dirname(text));
}

function isUsualName(path: string): boolean {
  return /^(main|__main__|bot|index)$/i.test(parse(path).name);
}

/** Returns what {@link rereadBot} needs to find a bot again: an absolute path, where it has one. */
export function originOf({ name, source = name, entry }: BotSpec): string {
  return entry ? resolve(source) : source;
}

/** Returns a contest's bot as it is now, from its stored name and origin. Throws if it is gone. */
export function rereadBot(
  game: Game,
  player: string,
  origin: string,
  allow: readonly string[] = [],
): BotSpec {
  const spec = readContestBot(game, origin, allow);
  return { ...spec, name: player, player, source: origin, isNamed: true };
}
