import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { dirname, resolve } from "node:path";
import { digest } from "../../replays/session/digest.ts";
import { isFile } from "../bots/program.ts";
import { wordsOf } from "../bots/shell.ts";
import type { BotSpec } from "../bots/spec.ts";
import { MODULE } from "../load-game.ts";
import { localFilesOf } from "../modules/bundler.ts";
import { isBundled } from "../modules/import.ts";
import type { Plan } from "./plan.ts";

/**
 * New identities for built-in bots that play differently from a released version, so that the
 * stored games of that version are not reused.
 */
const REVISED = new Map([["oregon best", "best 2"]]);

/**
 * Returns an identity for a bot that is the same in any folder and on any machine. It changes with
 * the contents of the bot's files, as far as they can be detected, so that an edited bot is not
 * credited with the old version's games. `game` is a built-in game's id, or a module's path.
 */
export async function botIdentity(spec: BotSpec, game = ""): Promise<string> {
  const { name, source = name, player, allow, command, entry } = spec;
  if (!command) {
    const own = MODULE.test(game) && source !== "random"
      ? digest(source, await hashFiles(game))
      : REVISED.get(`${game} ${source}`) ?? source;
    return player === source ? own : digest(player, own);
  }
  const readable = allow?.flatMap((grant) => /^read=(.+)/.exec(grant)?.[1].split(",") ?? []);
  const words = entry ? readable ?? [] : readable ? [source, ...readable] : wordsOf(source);
  const parts = entry ? [entry.hash] : [];
  for (const word of words) parts.push(isFile(word) ? await hashFiles(word) : word);
  return digest(player, parts, allow?.toSorted());
}

/**
 * Hashes a file and, if it is a module, the files that it refers to as "./x" or "../x",
 * or through its project's import map.
 */
async function hashFiles(path: string): Promise<string> {
  const hash = createHash("sha256");
  const mapped = MODULE.test(path) && isBundled(path) ? await localFilesOf(path) : [];
  const files = new Set([resolve(path), ...mapped.filter(isFile)]);
  for (const file of files) {
    for await (const bytes of createReadStream(file)) hash.update(bytes);
    if (!MODULE.test(file)) continue;
    for (const [, named] of Deno.readTextFileSync(file).matchAll(/["'](\.\.?\/[^"'\n]+)["']/g)) {
      if (isFile(resolve(dirname(file), named))) files.add(resolve(dirname(file), named));
    }
  }
  return hash.digest("hex");
}

/** Adds to an identity the flags that change a bot's requests. Without them, it is unchanged. */
export function withFlags(identity: string, { text = false, retries = 0 }: Plan): string {
  return text || retries > 0 ? digest(identity, text, retries) : identity;
}
