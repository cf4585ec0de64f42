// Beginning a game from the home screen.

import { builtInGame } from "../../games/catalog.ts";
import { type Game, titleOf } from "../../games/core/game.ts";
import defer * as furyPages from "../fury/level-page.ts";
import { playWithEndScreen } from "../play/play-once.ts";
import { newSession } from "../play/setup.ts";
import { start } from "../play/start.ts";
import { headed, type HomeContext } from "./context.ts";

export async function play(home: HomeContext, game: Game): Promise<void> {
  if (game.id === "flappy") return (await import("../flappy/command.ts")).run(home.handOver());
  const options = await chooseOptions(home, game);
  if (!options) return;
  const flags = home.handOver(game);
  await start(
    game,
    flags,
    (lineup) => playWithEndScreen(newSession(game, flags, lineup, { options }), flags, lineup),
  );
}

async function chooseOptions(home: HomeContext, game: Game): Promise<unknown> {
  if (game.id === "fury") return furyPages.chooseBattle(home.screen);
  if (game === builtInGame("duel")) return furyPages.chooseDuel(home.screen);
  const presets = Object.entries(game.presets ?? {});
  if (presets.length < 2) return presets[0]?.[1] ?? {};
  return await home.choose({
    head: headed(titleOf(game)),
    items: presets.map(([label, value], i) => ({
      key: i < 9 ? String(i + 1) : undefined,
      label,
      verb: "play",
      value,
    })),
  });
}
