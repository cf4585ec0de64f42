// Sets up a new session and its players, from the flags and a script's directives.

import { userInfo } from "node:os";
import type { BotSpec } from "../../bench/bots/spec.ts";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { type Game, gameWithRules } from "../../games/core/game.ts";
import { assignAll } from "../../games/core/set-options.ts";
import { Script } from "../../replays/formats/script.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Header } from "../../replays/session/header.ts";
import { readName } from "../../replays/session/names.ts";
import { withSettings } from "../lookup/games.ts";
import { fileBytes } from "../process/file-bytes.ts";
import { printNote } from "../process/output.ts";
import { hasTerminal } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";

/** Who will play: a script, a bot, or else the person at the keyboard. */
export interface Lineup {
  /** In a match, the player of each seat. `script` is then the script that sets up the game. */
  perSeat?: Lineup[];
  script?: Script;
  bot?: BotSpec;
  /** The fields of the session's header that identify the players. */
  who: Pick<Header, "origin" | "player"> & Partial<Pick<Header, "city" | "seats">>;
  /** Warnings for the player, such as that they are playing as a guest. */
  warnings?: string[];
}

export const STDIN = "standard input";

export function playerName({ player }: Pick<PlayFlags, "player">): string {
  if (player !== undefined) return withErrorPlace("--player", () => readName(player));
  try {
    return readName(Deno.env.get("USER") || userInfo().username, 100);
  } catch {
    // An account may have no name, as in many containers.
    return "player";
  }
}

export async function openScript(path: string): Promise<Script> {
  if (path === "-") return Script.open(STDIN, Deno.stdin.readable, "pipe");
  const script = await Script.open(path, fileBytes(path), "file");
  if (script.empty) printNote(`${path}: the script is empty.`);
  return script;
}

/** Returns whether the person at the keyboard plays. */
export function isLive(flags: PlayFlags): boolean {
  return !flags.bot && !flags.script && !flags.headless && hasTerminal();
}

export async function choosePlayer(game: Game, flags: PlayFlags): Promise<Lineup> {
  const player = playerName(flags);
  if (flags.bot) {
    if (flags.bot.length > 1) {
      throw new InputError("one bot plays at a time; `eval` compares several");
    }
    const { readBotSpec } = await import("../../bench/bots/spec.ts");
    const bot = readBotSpec(game, flags.bot[0], flags.allow);
    return { bot, who: { origin: "bot", player: flags.player ? player : bot.player } };
  }
  if (isLive(flags)) return { who: { origin: "live", player, ...!flags.player && flags.user } };
  // The game is not displayed, so if standard input is a terminal, use an empty script instead of
  // waiting for typed answers.
  const script = !flags.script && Deno.stdin.isTerminal()
    ? await Script.open(STDIN, ReadableStream.from([]), "pipe")
    : await openScript(flags.script ?? "-");
  return { script, who: { origin: "script", player } };
}

/**
 * Like `choosePlayer`, but first logs in if `--player` names an account, unless `asGuest` is set.
 * Returns undefined if the player quits at the password prompt.
 */
export async function choosePlayerWithLogin(
  game: Game,
  flags: PlayFlags & { asGuest?: boolean },
): Promise<Lineup | undefined> {
  // A game that is not stored needs no database, unless it has a league to log in to.
  const mayLogIn = flags.player && !flags.asGuest && isLive(flags) && (flags.record || game.league);
  return mayLogIn
    ? (await import("./login.ts")).namedPlayer(game, flags, () => choosePlayer(game, flags))
    : choosePlayer(game, flags);
}

/**
 * Returns `game` under the script's rules, and `options` with the script's `@set` lines applied.
 */
export function applyScriptDirectives(
  game: Game,
  options: unknown,
  script: Script | undefined,
): { game: Game; options: unknown } {
  if (!script) return { game, options };
  if (script.game !== undefined && script.game !== game.id) {
    throw new InputError(
      `${script.name}: it is a script for ${quote(script.game)}, not for ${game.id}`,
    );
  }
  const { rules = game.rules } = script;
  game = withErrorPlace(script.name, () => gameWithRules(game, rules));
  return { game, options: assignAll(game, options, script.assignments) };
}

/** Returns the lineup's scripts, without duplicates. */
export function scriptsOf(lineup: Lineup): Script[] {
  return [...new Set((lineup.perSeat ?? [lineup]).flatMap(({ script }) => script ?? []))];
}

/**
 * Throws if a script in the lineup asks for a seed or options that differ from those of `log`.
 * `messageStart` is the part of the error message before "seed and options".
 */
export function requireSameSetup(
  game: Game,
  log: Header,
  lineup: Lineup,
  messageStart: string,
): void {
  const setup = (seed: number, given: unknown): string =>
    JSON.stringify([seed, game.options(given)]);
  for (const script of scriptsOf(lineup)) {
    const { options } = applyScriptDirectives(game, log.options, script);
    if (setup(script.seed ?? log.seed, options) !== setup(log.seed, log.options)) {
      throw new InputError(`${script.name}: ${messageStart} seed and options`);
    }
  }
}

/** Creates a session. Flags override the script's directives, which override `base`. */
export function newSession(
  latest: Game,
  flags: PlayFlags,
  lineup: Lineup,
  base: Partial<Header> = {},
): SessionEngine {
  const { script, who } = lineup;
  const { game, options } = applyScriptDirectives(latest, base.options ?? {}, script);
  // A seeded script or bot must play the same game every time, as in `eval`, so its clock starts at
  // 0 instead of the real time.
  const repeatable = script?.seed !== undefined ||
    (who.origin === "bot" && flags.seed !== undefined);
  const session = new SessionEngine(game, {
    ...who,
    ...base,
    options: withSettings(game, flags, options),
    seed: flags.seed ?? script?.seed ?? base.seed,
    epochMs: script?.epochMs ?? base.epochMs ?? (repeatable ? 0 : undefined),
  }, { rows: flags.record || isLive(flags) });
  const perSeat = lineup.perSeat?.filter((other) => other.script !== script);
  if (perSeat) {
    requireSameSetup(game, session.log, { who, perSeat }, "every seat's script needs the same");
  }
  return session;
}
