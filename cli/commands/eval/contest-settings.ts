// The limits of a contest. Its first games fix them, so that a late entry gets the same.

import { InputError } from "../../../games/core/errors.ts";
import {
  DEFAULT_MAX_STEPS,
  DEFAULT_REACTION_MS,
  DEFAULT_TIMEOUT_MS,
} from "../../../replays/play/defaults.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Challenge } from "../../../replays/store/club/challenges.ts";
import { settingsOf } from "../../../replays/store/contests/entries.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { durationText } from "../../flags/parsers.ts";
import { shellWord } from "../../process/command-line.ts";
import { printNote } from "../../process/output.ts";
import type { EvalFlags } from "../eval.ts";
import { DEFAULT_GAME_TIME_MS, DEFAULT_MEMORY_MB } from "./limits.ts";

/** The values of the flags that shape a game, under the flags' own names. */
export interface Limits {
  maxSteps: number;
  reaction: number;
  timeout: number;
  gameTime: number;
  memory: number;
  text: boolean;
  retries: number;
  allow: string[];
}

export interface ContestSettings {
  limits: Limits;
  /** Whether every game so far was played in the sandbox. */
  sandbox: boolean;
}

const DEFAULTS: Limits = {
  maxSteps: DEFAULT_MAX_STEPS,
  reaction: DEFAULT_REACTION_MS,
  timeout: DEFAULT_TIMEOUT_MS,
  gameTime: DEFAULT_GAME_TIME_MS,
  memory: DEFAULT_MEMORY_MB,
  text: false,
  retries: 0,
  allow: [],
};
const KEYS = Object.keys(DEFAULTS) as (keyof Limits)[];

/** Returns a limit as it is typed, such as `--timeout 5s`, or as `no --text`. */
function flagText(key: keyof Limits, limits: Limits): string {
  const name = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  const value = limits[key];
  if (typeof value === "boolean") return value ? name : `no ${name}`;
  if (Array.isArray(value)) {
    return value.map((one) => `${name} ${shellWord(one)}`).join(" ") || `no ${name}`;
  }
  if (key !== "timeout" && key !== "gameTime") return `${name} ${value}`;
  return `${name} ${value % 1000 ? durationText(value) : `${value / 1000}s`}`;
}

/**
 * Returns the settings for this run. Once the contest has a game, a flag that is left out keeps its
 * value from then, and one that asks for another value is refused.
 */
export function settingsFor(db: Database, contest: Challenge, flags: EvalFlags): ContestSettings {
  const given = { ...flags, allow: flags.allow && [...new Set(flags.allow)].sort() };
  const asked = { ...DEFAULTS };
  for (const key of KEYS) Reflect.set(asked, key, given[key] ?? DEFAULTS[key]);
  const sandbox = flags.sandbox ?? true;
  const stored = settingsOf<ContestSettings>(db, contest);
  if (!stored) return { limits: asked, sandbox };
  const { limits } = stored;
  const differing = KEYS.filter((key) => flagText(key, asked) !== flagText(key, limits));
  const refused = differing.find((key) => flagText(key, asked) !== flagText(key, DEFAULTS));
  if (refused) {
    throw new InputError(
      `${contest.name} has been played with ${flagText(refused, limits)}, and every entry gets ` +
        `the same limits; for ${flagText(refused, asked)}, create another contest`,
    );
  }
  if (differing.length) {
    const kept = differing.map((key) => flagText(key, limits)).join(" ");
    printNote(escapeControls(`${contest.name} keeps the limits of its first games: ${kept}`));
  }
  if (stored.sandbox !== sandbox) {
    const how = stored.sandbox ? "in the sandbox, unlike these" : "with --no-sandbox";
    printNote(escapeControls(`Earlier games of ${contest.name} were played ${how}.`));
  }
  return { limits, sandbox: sandbox && stored.sandbox };
}
