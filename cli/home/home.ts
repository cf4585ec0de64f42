// The home screen, shown when `reprise` is run at a terminal with no arguments.

import { ownModules } from "../../bench/load-game.ts";
import { ink } from "../../games/core/frame.ts";
import { titleOf } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { startWatchdog } from "../process/watchdog.ts";
import type { Item } from "../terminal/menu.ts";
import { QuitError } from "../terminal/questions.ts";
import { chooseBoard, leaderOf } from "./boards.ts";
import { challengesItem } from "./challenges.ts";
import { askForPlayer } from "./choose-player.ts";
import { type Action, HomeContext } from "./context.ts";
import { play } from "./games.ts";
import { LOGO } from "./logo.ts";
import { continueItem, replaysItem } from "./sessions.ts";

export async function run(): Promise<void> {
  if (ownModules().length) await startWatchdog();
  using home = await HomeContext.open();
  try {
    await home.browse(() => {
      const { name, city } = home.player ?? { name: home.who.player };
      const who = city ? `${name} of ${city}` : `${name}, a guest`;
      return {
        header: [...LOGO, `  Playing as ${ink("bold", escapeControls(who))}`, ""],
        items: mainItems(home),
        exitLabel: "quit",
      };
    });
  } catch (error) {
    if (!(error instanceof QuitError)) throw error;
  }
}

function mainItems(home: HomeContext): Item<Action>[] {
  return home.read((db) => [
    ...continueItem(home, db),
    ...home.games.map((game, i) => ({
      key: i < 9 ? String(i + 1) : undefined,
      label: titleOf(game),
      detail: leaderOf(db, game),
      enterLabel: "play",
      value: () => play(home, game),
      gapBefore: i === 0,
    })),
    { ...challengesItem(home, db), gapBefore: true },
    replaysItem(home, db),
    { key: "b", label: "Boards", value: () => chooseBoard(home) },
    {
      key: "p",
      label: "Player",
      detail: home.player ? "Change who is playing" : "Register, log in or change your name",
      value: () => askForPlayer(home),
    },
  ]);
}
