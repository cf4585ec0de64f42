// The names that bots are stored under, unless `NAME=BOT` chooses one.

import { basename, resolve } from "node:path";
import { builtInBots } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import { foldName } from "../../replays/session/names.ts";
import { isFolder } from "./program.ts";

const EXTENSION = /(?<=.)\.(m?[jt]s|pyw?|sh|bash|rb|pl|lua|php|exe)$/i;

export function toPlayerName(name: string): string {
  return name.replace(/[\p{C}\s]+/gu, " ").slice(0, 100).toWellFormed().trim() || "bot";
}

/** Returns the name of the entry at `path`, which is never that of a built-in bot. */
export function entryName(game: Game, path: string): string {
  const whole = wholeName(path);
  const name = isFolder(path) ? whole : whole.replace(EXTENSION, "").trim();
  if (!builtInBots(game).has(foldName(name))) return name;
  return name === whole ? `${name} (entry)` : whole;
}

/** Returns the name of a file, with its extension. */
export function wholeName(path: string): string {
  return toPlayerName(basename(resolve(path)).normalize());
}
