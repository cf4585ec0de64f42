// The entry point of the process that supervisor.ts starts. Loads the game module whose path and
// URL are its arguments, then runs the check that it reads from standard input.

import { buffer } from "node:stream/consumers";
import { deserialize } from "node:v8";
import { messageOf, withErrorPlace } from "../../games/core/errors.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { setModuleUrl } from "../modules/import.ts";
import { requireFields } from "./fields.ts";
import { checkGame } from "./fuzz.ts";
import { InexactMathWatcher } from "./inexact-math.ts";
import { loadWatched } from "./load.ts";
import { progress } from "./progress.ts";

progress.supervised = true;
try {
  const [name, url] = Deno.args;
  setModuleUrl(name, url);
  progress.send({ alive: true });
  // Make these calls here first: the supervisor repeats them, and cannot interrupt an endless loop
  // in its own process.
  const math = new InexactMathWatcher();
  const { game } = await loadWatched(name);
  withErrorPlace(game.id, () => game.options({}));
  requireFields(name, game);
  progress.send({ loaded: true });
  const { task, limited } = deserialize(await buffer(Deno.stdin.readable));
  workLimit.on = limited;
  progress.send({ verdict: await checkGame(task, math) });
} catch (error) {
  progress.send({ error: messageOf(error) });
}
Deno.exit();
