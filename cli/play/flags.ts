// The flags of the commands that play a game.

import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../replays/play/defaults.ts";
import type { Seat } from "../../replays/session/header.ts";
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

/** Who plays, and how. `resume` takes these too. */
export const PLAYER_FLAGS = {
  player: flag("--player <name>", 'who plays; "NAME, CITY" logs in (default: your user name)'),
  script: flag("--script <file>", "take the answers from a script", path).conflicts("bot"),
  bot: flag("--bot <bot>", `let a bot play: ${BOT_KINDS}`, repeated),
  headless: toggle("--headless", "play at full speed, and show only the end"),
  maxSteps: maxStepsFlag("stop after this many steps"),
  record: toggle("--no-record", "do not store the session"),
  ...BOT_FLAGS,
  workLimit: noWorkLimit,
  db,
  json,
};

/** The flags that a stored game has no use for, since it has its set-up and its player already. */
const NEW_GAME_ONLY = ["seed", "set", "level", "config", "ghost", "bot", "record"];

/** Which game to play, and then {@link PLAYER_FLAGS}. */
export const PLAY_FLAGS = {
  continue: toggle("--continue", "go on with your latest unfinished game").conflicts(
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

/** What playing a game depends on, whether a command line or a menu has chosen it. */
export interface PlayFlags extends FlagValues<typeof PLAY_FLAGS> {
  /** The values of {@link seatFlag}. */
  seat?: string[];
  /** The modules of the user's own games, for the commands that are suggested afterwards. */
  game?: string[];
  /** Whoever has logged in or given their name in a menu. They are not asked for a password again. */
  user?: Omit<Seat, "origin">;
}

/** The flags for a game that is begun from a replay or a menu, where none of them is typed. */
export function usualPlayFlags({ game, workLimit, db, json }: SessionFlags): PlayFlags {
  const defaults = { record: true, reaction: DEFAULT_REACTION_MS, timeout: DEFAULT_TIMEOUT_MS };
  return { ...defaults, game, workLimit, db, json };
}

/** `--level` is short for `--set level=...`. */
export function withLevel({ level, ...flags }: PlayFlags & { level?: string }): PlayFlags {
  return level ? { ...flags, set: [...flags.set ?? [], `level=${level}`] } : flags;
}
