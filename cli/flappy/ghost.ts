import type { ColourOptions } from "../../games/core/colour-render.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { hasDefaultSkins } from "../../games/flappy/options.ts";
import { type FlappyView, render } from "../../games/flappy/view.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { Log } from "../../replays/session/log.ts";
import type { PlayFlags } from "../play/flags.ts";
import type { NextGame } from "../play/loop.ts";
import { type Lineup, newSession } from "../play/setup.ts";
import { skinsOf } from "./skins.ts";

/**
 * Sets up a race against the flight `log`. The race uses that flight's seed and settings, so that
 * the course is the same, and the skins from `userOptions`.
 */
export function race(
  game: Game,
  log: Log,
  flags: PlayFlags,
  lineup: Lineup,
  userOptions: unknown,
): NextGame {
  if (game.id !== flappy.id) {
    throw new InputError(`--ghost needs a flappy session, not ${log.game}`);
  }
  const skins = skinsOf(flappy.options(userOptions));
  const options = { ...Object(log.options), ...skins };
  const session = newSession(game, flags, lineup, {
    options,
    seed: log.seed,
    epochMs: log.epochMs,
  });
  const setupOf = ({ seed, options }: Log): string =>
    JSON.stringify([seed, game.options({ ...Object(options), ...skins })]);
  if (setupOf(session.log) !== setupOf(log)) {
    throw new InputError("--ghost takes its seed and rules from the ghost; only skins can change");
  }
  const ghost = new Cursor(game, log);
  const frame = (colour?: ColourOptions): Frame => {
    const { steps } = session.log;
    const checkpoint = ghost.seek(steps).session.checkpoint();
    const flying = ghost.step === steps ? checkpoint : undefined;
    const view = session.view() as FlappyView;
    if (!colour || !hasDefaultSkins(view.skins)) return render(view, flying?.high);
    return session.frame(undefined, undefined, false, { ...colour, ghost: flying });
  };
  const remark = `The ghost scored ${ghost.seek(log.steps).session.score}.`;
  return { session, flags, lineup, frame, remark, ghost: log };
}
