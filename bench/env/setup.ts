// The settings and the checks on a game that both protocols of `env` (JSON lines and binary) use.

import { InputError, quote } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import type { Observation } from "../../games/core/observation.ts";
import type { Log } from "../../replays/session/log.ts";

/** The settings shared by all the episodes of one `env` command. */
export interface EnvConfig {
  readonly game: Game;
  readonly options: unknown;
  readonly maxSteps: number;
  readonly reactionMs: number;
  /** Stores episodes synchronously. Absent without `--record`. */
  readonly store?: (logs: Log[]) => void;
}

/** The header of an episode's session, apart from its seed and options. */
export const EPISODE_HEADER = { origin: "bot", player: "env", epochMs: 0 } as const;
/** An action is sent as a 16-bit number. */
const MAX_ACTIONS = 65_536;

/** Returns the command's options, overridden by those given in a reset request. */
export function resetOptions({ options }: EnvConfig, given: unknown): unknown {
  if (typeof (given ?? {}) !== "object" || Array.isArray(given)) {
    throw new InputError('"options" must be an object');
  }
  return { ...Object(options), ...Object(given) };
}

export function requireOnePlayer(game: Game): void {
  if (!hasSeats(game)) return;
  throw new InputError(`${game.id} has ${game.seats} seats, and env trains games for one player`);
}

/** Returns the game's observation. Throws if it is missing or malformed. */
export function observationOf(game: Game): Observation {
  if (!game.observation) {
    throw new InputError(
      `${game.id} declares no observation, which --envs and Gymnasium need; see docs/training.md`,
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
