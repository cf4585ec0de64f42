// Beginning a game from the home screen.

import { builtInGame } from "../../games/catalog.ts";
import { type Game, titleOf } from "../../games/game.ts";
import defer * as furyPages from "../fury/level-page.ts";
import { conduct } from "../play/conduct.ts";
import { newSession } from "../play/setup.ts";
import { start } from "../play/start.ts";
import { headed, type House } from "./house.ts";

export async function play(house: House, game: Game): Promise<void> {
  if (game.id === "flappy") return (await import("../flappy/command.ts")).run(house.handOver());
  const options = await chooseOptions(house, game);
  if (!options) return;
  const flags = house.handOver(game);
  await start(
    game,
    flags,
    (lineup) => conduct(newSession(game, flags, lineup, { options }), flags, lineup),
  );
}

async function chooseOptions(house: House, game: Game): Promise<unknown> {
  if (game.id === "fury") return furyPages.chooseBattle(house.screen);
  if (game === builtInGame("duel")) return furyPages.chooseDuel(house.screen);
  const presets = Object.entries(game.presets ?? {});
  if (presets.length < 2) return presets[0]?.[1] ?? {};
  return await house.choose({
    head: headed(titleOf(game)),
    items: presets.map(([label, value], i) => ({
      key: i < 9 ? String(i + 1) : undefined,
      label,
      verb: "play",
      value,
    })),
  });
}
