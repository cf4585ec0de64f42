// FURY's levels, as the home screen offers them.

import { LEVELS } from "../../games/fury/levels.ts";
import { pick } from "../terminal/menu.ts";
import { heading } from "../terminal/questions.ts";
import type { Screen } from "../terminal/screen.ts";
import { LEVEL_ITEMS, LOGO, nukeItem, RULES } from "./pages.ts";

/** The options of a battle, or nothing if the player goes back. */
export async function chooseBattle(screen: Screen): Promise<unknown> {
  const levels = Object.keys(LEVELS)
    .map((value, i) => ({ key: String(i + 1), label: LEVEL_ITEMS[i], verb: "play", value }));
  for (let nuke = false, at = 0;;) {
    const chosen = await pick(screen, {
      head: [...LOGO, heading("CHOOSE A LEVEL"), ""],
      items: [
        ...levels,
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
