// The home screen: `reprise` alone, at a terminal.

import { ink } from "../../games/frame.ts";
import { titleOf } from "../../games/game.ts";
import { ownModules } from "../../bench/load-game.ts";
import { inert } from "../../replays/screen/inert.ts";
import type { Item } from "../terminal/menu.ts";
import { Left } from "../terminal/questions.ts";
import { startWatchdog } from "../watchdog.ts";
import { chooseBoard, leaderOf } from "./boards.ts";
import { challengesItem } from "./challenges.ts";
import { play } from "./games.ts";
import { type Action, House } from "./house.ts";
import { LOGO } from "./logo.ts";
import { choosePlayer } from "./players.ts";
import { continueItem, replaysItem } from "./sessions.ts";

export async function run(): Promise<void> {
  const modules = ownModules();
  if (modules.length) await startWatchdog();
  using house = await House.open(modules);
  try {
    await house.browse(() => {
      const { name, city } = house.player ?? { name: house.who.player };
      const who = city ? `${name} of ${city}` : `${name}, a guest`;
      return {
        head: [...LOGO, `  Playing as ${ink("bold", inert(who))}`, ""],
        items: mainItems(house),
        exit: "quit",
      };
    });
  } catch (error) {
    if (!(error instanceof Left)) throw error;
  }
}

function mainItems(house: House): Item<Action>[] {
  return house.read((db) => [
    ...continueItem(house, db),
    ...house.games.map((game, i) => ({
      key: i < 9 ? String(i + 1) : undefined,
      label: titleOf(game),
      detail: leaderOf(db, game),
      verb: "play",
      value: () => play(house, game),
      apart: i === 0,
    })),
    { ...challengesItem(house, db), apart: true },
    replaysItem(house, db),
    { key: "b", label: "Boards", value: () => chooseBoard(house) },
    {
      key: "p",
      label: "Player",
      detail: house.player ? "Change who is playing" : "Register, log in or change your name",
      value: () => choosePlayer(house),
    },
  ]);
}
