// Gives different bots of one command different names to be stored under.

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, quote } from "../../games/core/errors.ts";
import { foldName } from "../../replays/session/names.ts";
import { toPlayerName } from "./player-name.ts";
import { withoutFolders, wordsOf } from "./shell.ts";
import type { BotSpec } from "./spec.ts";

const MAX_FOLDERS = 8;

/**
 * Returns the bots, with the clashing names made longer: `ann/bot.ts` and `bob/bot.ts` get back as
 * many of their folders as tell them apart. A name that does not clash stays as it is, as does one
 * that was chosen with `NAME=BOT`. The order of the bots makes no difference.
 */
export function withDistinctNames(bots: BotSpec[]): BotSpec[] {
  const keys = bots.map(keyOf);
  let players = bots.map(({ player }) => player);
  const clashes = (bot: number): boolean =>
    players.some((other, i) => keys[i] !== keys[bot] && foldName(other) === foldName(players[bot]));
  const rename = (to: (spec: BotSpec, bot: number) => string): void => {
    players = bots.map((spec, i) =>
      spec.command && !spec.isNamed && clashes(i) ? to(spec, i) : players[i]
    );
  };
  for (let folders = 1; folders <= MAX_FOLDERS; folders++) {
    rename((spec) => withFolders(spec, folders));
  }
  // What is left differs only in letter case, in quotes, or beyond the length of a name.
  rename(({ player }, bot) => {
    const namesakes = keys.filter((_, i) => foldName(bots[i].player) === foldName(player));
    const number = [...new Set(namesakes)].sort().indexOf(keys[bot]) + 1;
    return `${player.slice(0, 94).toWellFormed()} (${number})`;
  });
  const twice = players.find((_, bot) => clashes(bot));
  if (twice) throw new InputError(`two different bots are called ${quote(twice)}; rename one`);
  return bots.map((spec, i) => {
    const name = spec.name === spec.player && spec.source ? players[i] : spec.name;
    return { ...spec, name, player: players[i] };
  });
}

/** Returns a text that is equal for two ways to write the same bot, such as `a.ts` and `./a.ts`. */
function keyOf({ name, source = name, command, entry, allow }: BotSpec): string {
  if (!command) return source;
  if (entry || allow) return resolve(source);
  return JSON.stringify(wordsOf(source).map((word) => existsSync(word) ? resolve(word) : word));
}

function withFolders(spec: BotSpec, folders: number): string {
  const { name, source = name, player, entry, allow } = spec;
  if (!entry && !allow) return toPlayerName(withoutFolders(source, Deno.build.os, folders));
  return toPlayerName(join(dirname(source), player).split(/[\\/]/).slice(-folders - 1).join("/"));
}
