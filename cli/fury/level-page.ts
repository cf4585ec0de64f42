// The home screen's level menus for FURY and the duel.

import { LEVELS } from "../../games/fury/levels.ts";
import { type Item, pick } from "../terminal/menu.ts";
import { heading } from "../terminal/questions.ts";
import type { Screen } from "../terminal/screen.ts";
import { DUEL_ITEMS, LEVEL_ITEMS, LOGO, nukeItem, RULES } from "./pages.ts";

const levelItems = (labels: readonly string[]): Item<string>[] =>
  Object.keys(LEVELS)
    .map((value, i) => ({ key: String(i + 1), label: labels[i], enterLabel: "play", value }));

/** Shows the duel's level menu. Returns the options, or undefined if the player goes back. */
export async function chooseDuel(screen: Screen): Promise<unknown> {
  const header = [...LOGO, heading("CHOOSE A DUEL"), ""];
  const chosen = await pick(screen, { header, items: levelItems(DUEL_ITEMS) });
  return chosen && { level: chosen.value };
}

/** Shows FURY's level menu. Returns the options, or undefined if the player goes back. */
export async function chooseBattle(screen: Screen): Promise<unknown> {
  for (let nuke = false, index = 0;;) {
    const chosen = await pick(screen, {
      header: [...LOGO, heading("CHOOSE A LEVEL"), ""],
      items: [
        ...levelItems(LEVEL_ITEMS),
        { key: "n", label: nukeItem(nuke), enterLabel: "switch", value: "nuke", gapBefore: true },
        { key: "r", label: "Rules", value: "rules" },
      ],
    }, index);
    if (!chosen) return;
    index = chosen.index;
    if (chosen.value === "nuke") nuke = !nuke;
    else if (chosen.value === "rules") await pick(screen, { header: RULES, items: [] });
    else return { level: chosen.value, nuke };
  }
}
