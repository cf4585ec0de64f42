// Starts a game from the home screen.

import { type Game, titleOf } from "../../games/core/game.ts";
import { type NextGame, playWithEndScreen } from "../play/loop.ts";
import { type Lineup, newSession } from "../play/setup.ts";
import { firstGame } from "../play/start.ts";
import { type HomeContext, pageHeader } from "./context.ts";

export async function play(home: HomeContext, game: Game): Promise<void> {
  const options = await chooseOptions(home, game);
  if (!options) return;
  const flags = home.releaseScreen(game);
  const { newGame } = home.extras.get(game)!;
  const setUp = (lineup: Lineup): NextGame | Promise<NextGame> =>
    newGame?.(flags, lineup) ??
      { session: newSession(game, flags, lineup, { options }), flags, lineup };
  await playWithEndScreen(await firstGame(game, flags, setUp));
}

async function chooseOptions(home: HomeContext, game: Game): Promise<unknown> {
  const customMenu = home.extras.get(game)!.chooseOptions;
  if (customMenu) return customMenu(home.screen);
  const presets = Object.entries(game.presets ?? {});
  if (presets.length < 2) return presets[0]?.[1] ?? {};
  return await home.choose({
    header: pageHeader(titleOf(game)),
    items: presets.map(([label, value], i) => ({
      key: i < 9 ? String(i + 1) : undefined,
      label,
      enterLabel: "play",
      value,
    })),
  });
}
