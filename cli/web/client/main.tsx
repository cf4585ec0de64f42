/// <reference lib="dom" />
// The entry point of a page's script. cli/web/bundle.ts bundles it with at most one game.

import { render } from "preact";
import { messageOf } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import type { PageData } from "../protocol.ts";
import { PageDisplay } from "./display.tsx";
import { showLobby } from "./lobby.tsx";
import { playLocal } from "./local.tsx";
import { playMatch } from "./match.tsx";
import { showReplay } from "./replay.tsx";
import { Screen } from "./screen.tsx";
import { playServed } from "./served.tsx";

export async function main(game?: Game): Promise<void> {
  const data: PageData = JSON.parse(document.getElementById("data")!.textContent);
  if (data.kind === "previews") {
    document.querySelectorAll(".preview").forEach((place, i) =>
      render(<Screen frame={data.frames[i]} />, place)
    );
    return;
  }
  const stage = document.getElementById("stage")!;
  if (data.kind === "lobby") return showLobby(stage);
  const display = new PageDisplay(stage);
  try {
    if (data.kind === "replay") await showReplay(display, game, data);
    else if (data.kind === "match") await playMatch(display);
    else if (data.served) await playServed(display, game, data.scores);
    else await playLocal(display, game!, data.scores);
  } catch (error) {
    try {
      display.halt(`The game cannot go on: ${messageOf(error)}`);
    } catch {
      // The display itself has failed. With an empty stage, the page shows its own notice.
      stage.replaceChildren();
      throw error;
    }
  }
}
