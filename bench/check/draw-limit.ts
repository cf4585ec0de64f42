import { InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Rng } from "../../games/core/rng.ts";
import { workLimit } from "../../games/core/work-limit.ts";

const MAX_DRAWS = 2_000_000;

export class DrawLimitError extends InputError {}

/**
 * Wraps `game` so that it throws when `draws.count` passes the limit, if the work limit is on. The
 * caller resets the count at each step. Every draw is logged, so an endless loop that draws would
 * exhaust memory before it timed out.
 */
export function limitDraws(game: Game, draws: { count: number }): Game {
  if (!workLimit.on) return game;
  const start: Game["start"] = (options, world) => {
    const int: Rng["int"] = (label, min, max) => {
      if (++draws.count <= MAX_DRAWS) return world.rng.int(label, min, max);
      throw new DrawLimitError(
        `the game keeps drawing ${quote(label)}: ${MAX_DRAWS / 1e6} million draws in one step`,
      );
    };
    return game.start(options, { ...world, rng: { int } });
  };
  const options: Game["options"] = (given) => game.options(given);
  const render: Game["render"] = (view) => game.render(view);
  return { id: game.id, rules: game.rules, seats: game.seats, options, start, render };
}
