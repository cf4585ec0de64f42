// The flags of the commands that play a game.

import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../replays/play/defaults.ts";
import type { Seat } from "../../replays/session/header.ts";
import { retries, text } from "../flags/agent.ts";
import { flag, type FlagValues, toggle } from "../flags/declare.ts";
import { path, repeated, seed } from "../flags/parsers.ts";
import {
  BOT_FLAGS,
  BOT_KINDS,
  db,
  json,
  maxStepsFlag,
  noWorkLimit,
  type SessionFlags,
  set,
} from "../flags/shared.ts";

/** The flags that say who plays, and how. `resume` takes these too. */
export const PLAYER_FLAGS = {
  player: flag("--player <name>", 'who plays; "NAME, CITY" logs in (default: your user name)'),
  script: flag("--script <file>", "take the answers from a script", path).conflicts("bot"),
  bot: flag("--bot <bot>", `let a bot play: ${BOT_KINDS}`, repeated),
  headless: toggle("--headless", "play at full speed, and show only the end"),
  maxSteps: maxStepsFlag("stop after this many steps"),
  record: toggle("--no-record", "do not store the session"),
  ...BOT_FLAGS,
  text,
  retries,
  workLimit: noWorkLimit,
  db,
  json,
};

/** The flags that conflict with continuing a stored session, whose set-up and player are fixed. */
const NEW_GAME_ONLY = ["seed", "set", "level", "config", "ghost", "bot", "record"];

/** The flags that choose the game to play, followed by {@link PLAYER_FLAGS}. */
export const PLAY_FLAGS = {
  continue: toggle("--continue", "continue your latest unfinished game").conflicts(
    ...NEW_GAME_ONLY,
  ),
  challenge: flag(
    "--challenge <name>",
    "play your next round of a challenge, such as daily",
    repeated,
  )
    .conflicts(...NEW_GAME_ONLY),
  seed: flag("--seed <n>", "play a known game (unranked)", seed),
  set,
  ...PLAYER_FLAGS,
};

export const seatFlag = flag(
  "--seat <n=player>",
  "fill a seat with human, human:NAME, script:FILE or a bot; repeatable",
  repeated,
);

/** The settings for playing a game, from either the command line or a menu. */
export interface PlayFlags extends FlagValues<typeof PLAY_FLAGS> {
  /** The values of {@link seatFlag}. */
  seat?: string[];
  /** The user's own game modules, which the commands suggested after a game must repeat. */
  game?: string[];
  /** The player who logged in or gave a name in a menu. They are not asked for a password again. */
  user?: Omit<Seat, "origin">;
}

/** Returns the default flags, for a game that is started from a replay or a menu. */
export function defaultPlayFlags({ game, workLimit, db, json }: SessionFlags): PlayFlags {
  const defaults = { record: true, reaction: DEFAULT_REACTION_MS, timeout: DEFAULT_TIMEOUT_MS };
  return { ...defaults, game, workLimit, db, json };
}

/** Expands `--level`, which is short for `--set level=...`. */
export function withLevel({ level, ...flags }: PlayFlags & { level?: string }): PlayFlags {
  return level ? { ...flags, set: [...flags.set ?? [], `level=${level}`] } : flags;
}
