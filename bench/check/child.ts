// Loads the module that its argument names, and then does the task that it is sent.

import { buffer } from "node:stream/consumers";
import { deserialize } from "node:v8";
import { at, messageOf } from "../../games/core/errors.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { loadGame } from "../load-game.ts";
import { progress } from "./endless.ts";
import { requireFields } from "./fields.ts";
import { checkGame } from "./fuzz.ts";

progress.watched = true;
try {
  const [name] = Deno.args;
  progress.tell({ alive: true });
  // The supervisor is about to make these calls too, and could not stop a loop in its own process.
  const game = await loadGame(name);
  at(game.id, () => game.options({}));
  requireFields(name, game);
  progress.tell({ loaded: true });
  const { task, limited } = deserialize(await buffer(Deno.stdin.readable));
  workLimit.on = limited;
  progress.tell({ verdict: await checkGame(task) });
} catch (error) {
  progress.tell({ error: messageOf(error) });
}
Deno.exit();
