import type { GameDefinition } from "../../games/core/definition.ts";
import { withErrorPlace } from "../../games/core/errors.ts";
import { validateGame } from "../../games/core/game.ts";
import { readSeed } from "../../games/core/rng.ts";
import { crashedSession } from "../session/crash.ts";
import { SessionEngine } from "../session/engine.ts";
import { readName } from "../session/names.ts";
import { resolveGame } from "./arguments.ts";
import { type Session, wrapEngine } from "./session.ts";

/**
 * Starts a session. A built-in game may be given by its id. If `seed` is left out, a random one is
 * generated. Throws if the seed, an option or the player's name is not valid. If the game crashes
 * in its set-up, the error has a `session` that holds the crash, and can be saved like any other.
 *
 * @example
 * ```ts
 * import { fury, play } from "reprise";
 *
 * const session = play(fury, { seed: 7, options: { level: "hard" } });
 * session.answer("b4");
 * console.log(session.frame().join("\n"));
 * ```
 */
export function play<Options, View>(
  definition: GameDefinition<Options, View> | string,
  setup: { seed?: number; options?: Partial<Options>; player?: string } = {},
): Session<View> {
  const game = resolveGame(definition);
  validateGame(game);
  try {
    return wrapEngine(
      new SessionEngine(game, {
        origin: "library",
        player: withErrorPlace("player", () => readName(setup.player ?? "program")),
        seed: setup.seed === undefined ? undefined : readSeed(setup.seed),
        options: setup.options,
      }),
    );
  } catch (error) {
    const crashed = crashedSession(error);
    if (crashed) Object.defineProperty(error, "session", { value: wrapEngine(crashed) });
    throw error;
  }
}
