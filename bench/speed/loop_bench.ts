// The cases of `reprise bench`, for `deno bench -A`. Each iteration plays the next prepared game.

import { GAMES } from "../../games/catalog.ts";
import { CASES, Workload } from "./workload.ts";

for (const game of GAMES) {
  const workload = await Workload.prepare(game, {});
  addEventListener("unload", () => workload[Symbol.dispose]());
  const steps = workload.games.flatMap(({ inputs }) => inputs).length / workload.games.length;
  for (const name of CASES) {
    Deno.bench(`${game.id} ${name} (${Math.round(steps)} steps)`, { group: game.id }, () => {
      workload.run(name);
    });
  }
}
