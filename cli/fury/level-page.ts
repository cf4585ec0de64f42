// FURY's levels, as the home screen offers them.

import { LEVELS } from "../../games/fury/levels.ts";
import { type Item, pick } from "../terminal/menu.ts";
import { heading } from "../terminal/questions.ts";
import type { Screen } from "../terminal/screen.ts";
import { DUEL_ITEMS, LEVEL_ITEMS, LOGO, nukeItem, RULES } from "./pages.ts";

const levelItems = (labels: readonly string[]): Item<string>[] =>
  Object.keys(LEVELS)
    .map((value, i) => ({ key: String(i + 1), label: labels[i], verb: "play", value }));

/** The options of a duel, or nothing if the player goes back. */
export async function chooseDuel(screen: Screen): Promise<unknown> {
  const head = [...LOGO, heading("CHOOSE A DUEL"), ""];
  const chosen = await pick(screen, { head, items: levelItems(DUEL_ITEMS) });
  return chosen && { level: chosen.value };
}

/** The options of a battle, or nothing if the player goes back. */
export async function chooseBattle(screen: Screen): Promise<unknown> {
  for (let nuke = false, at = 0;;) {
    const chosen = await pick(screen, {
      head: [...LOGO, heading("CHOOSE A LEVEL"), ""],
      items: [
        ...levelItems(LEVEL_ITEMS),
        { key: "n", label: nukeItem(nuke), verb: "switch", value: "nuke", apart: true },
        { key: "r", label: "Rules", value: "rules" },
      ],
    }, at);
    if (!chosen) return;
    at = chosen.at;
    if (chosen.value === "nuke") nuke = !nuke;
    else if (chosen.value === "rules") await pick(screen, { head: RULES, items: [] });
    else return { level: chosen.value, nuke };
  }
}
