// What the two forms of `env` share, and what they ask of a game.

import { InputError, quote } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import type { Observation } from "../../games/core/observation.ts";
import type { Log } from "../../replays/session/log.ts";

/** What all the episodes of one `env` command share. */
export interface Setup {
  readonly game: Game;
  readonly options: unknown;
  readonly maxSteps: number;
  readonly reactionMs: number;
  /** With `--record`: stores these episodes before it returns. */
  readonly store?: (logs: Log[]) => void;
}

/** The header of an episode's session, but for its seed and options. */
export const TRAINER = { origin: "bot", player: "env", epochMs: 0 } as const;
/** An action travels as 16 bits. */
const MAX_ACTIONS = 65_536;

/** The options of a reset, laid over the command's. */
export function resetOptions({ options }: Setup, given: unknown): unknown {
  if (typeof (given ?? {}) !== "object" || Array.isArray(given)) {
    throw new InputError('"options" must be an object');
  }
  return { ...Object(options), ...Object(given) };
}

export function requireOnePlayer(game: Game): void {
  if (!hasSeats(game)) return;
  throw new InputError(`${game.id} has ${game.seats} seats, and env trains games for one player`);
}

/** The game's observation, or an error that says what is wrong with it. */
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
