// The settings and the checks on a game that both protocols of `env` (JSON lines and binary) use.

import { InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Observation } from "../../games/core/observation.ts";
import type { HeaderInit } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";

/** The settings shared by all the episodes of one `env` command. */
export interface EnvConfig {
  readonly game: Game;
  readonly options: unknown;
  readonly maxSteps: number;
  readonly reactionMs: number;
  /** The name to store episodes under, or in a game with seats, perhaps one name for each. */
  readonly players?: readonly string[];
  /** Whether replies have the screen and the instructions as text. */
  readonly text?: boolean;
  /** Stores episodes that are over, synchronously. Absent without `--record`. */
  readonly store?: (logs: Log[]) => void;
  /** Stores running episodes as far as they go. Absent without `--record`. */
  readonly storeSoFar?: (logs: Log[]) => void;
}

/** The start time that every episode's game is given. */
export const EPOCH_MS = 0;
/**
 * A running episode is stored whenever its agent has spent this long on steps that are not stored
 * yet. So a kill loses little work, and the saves take a small share of a quick trainer's time.
 */
export const SAVE_AFTER_MS = 50;
/** An action is sent as a 16-bit number. */
const MAX_ACTIONS = 65_536;

/** Returns the command's options, overridden by those given in a reset request. */
export function resetOptions({ options }: EnvConfig, given: unknown): unknown {
  if (typeof (given ?? {}) !== "object" || Array.isArray(given)) {
    throw new InputError('"options" must be an object');
  }
  return { ...Object(options), ...Object(given) };
}

/** Returns the header of an episode's session, apart from its seed and options. */
export function episodeHeader({ players = ["env"] }: EnvConfig): HeaderInit {
  const seats = players.map((player) => ({ origin: "bot", player, city: null } as const));
  return { origin: "bot", player: players[0], epochMs: EPOCH_MS, seats };
}

/** Returns the game's observation. Throws if it is missing or malformed. */
export function observationOf(game: Game): Observation {
  if (!game.observation) {
    throw new InputError(
      `${game.id} declares no observation, which --envs and reprise_gym need; see docs/bots/training.md`,
    );
  }
  const { actions, encode } = game.observation;
  const named = Array.isArray(actions) && actions.every((name) => typeof name === "string");
  if (!named || actions.length === 0 || actions.length > MAX_ACTIONS) {
    throw new InputError(
      `${game.id}: observation.actions must list 1 to ${MAX_ACTIONS} strings, not ${
        quote(actions)
      }`,
    );
  }
  if (typeof encode === "function") return game.observation;
  throw new InputError(`${game.id}: its observation has no encode(view)`);
}
