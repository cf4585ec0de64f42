// Reads a folder in which each file or subfolder is an entry.

import { existsSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { InputError, messageOf } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { foldName } from "../../replays/session/names.ts";
import { howToEnter, isStray, namesIn } from "./entry-files.ts";
import { entryName, wholeName } from "./player-name.ts";
import { isFile, isFolder, NotInstalled, programKind } from "./program.ts";
import { type BotSpec, entrySpec } from "./spec.ts";

/** An entry that does not play, and why. */
export interface LeftOut {
  name: string;
  error: string;
  /** Whether its files could not be read or run on this machine, though they may be sound. */
  isMachineFault?: boolean;
}

export interface FolderContents {
  bots: BotSpec[];
  leftOut: LeftOut[];
  /** The files that are no entries, with a reason where it is not obvious. */
  passedOver: { path: string; reason?: string }[];
}

export function readFolder(game: Game, folder: string, allow: readonly string[]): FolderContents {
  const contents: FolderContents = { bots: [], leftOut: [], passedOver: [] };
  const paths: string[] = [];
  for (const name of namesIn(folder)) {
    // A bare word could be taken for a built-in bot when the path is given to --bot again.
    const path = join(folder, name) === name ? `.${sep}${name}` : join(folder, name);
    try {
      const reason = isStray(path) ? "" : whyNoEntry(path);
      if (reason === undefined) paths.push(path);
      else contents.passedOver.push({ path, ...reason && { reason } });
    } catch (error) {
      contents.leftOut.push(leftOutBy(error, entryName(game, path)));
    }
  }
  const byName = Map.groupBy(paths, (path) => foldName(entryName(game, path)));
  for (const [, namesakes] of byName) {
    for (const path of namesakes) {
      const name = namesakes.length > 1 ? wholeName(path) : entryName(game, path);
      try {
        contents.bots.push(entrySpec(name, path, allow));
      } catch (error) {
        contents.leftOut.push(leftOutBy(error, name));
      }
    }
  }
  return contents;
}

function whyNoEntry(path: string): string | undefined {
  if (!existsSync(path)) {
    return path.includes("\ufffd") ? "its name is not in UTF-8; rename it" : "a broken link";
  }
  if (isFolder(path) || isFile(path) && programKind(path)) return;
  const advice = howToEnter(basename(path));
  return advice ? `to enter it, ${advice}` : "not a program";
}

function leftOutBy(error: unknown, name: string): LeftOut {
  const isMachineFault = error instanceof NotInstalled || !(error instanceof InputError);
  return { name, error: messageOf(error), isMachineFault };
}
