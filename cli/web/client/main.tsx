/// <reference lib="dom" />
// The entry point of a page's script. cli/web/bundle.ts bundles it with at most one game. A game's
// script calls only `main`, so it is spared the code of the pages that run no game.

import { messageOf } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import type { PageData } from "../protocol.ts";
import { PageDisplay } from "./display.tsx";
import { showLobby } from "./lobby.tsx";
import { playLocal } from "./local.tsx";
import { playMatch } from "./match.tsx";
import { showPreviews } from "./previews.tsx";
import { showReplay } from "./replay.tsx";
import { playServed } from "./served.tsx";

const pageData = (): PageData => JSON.parse(document.getElementById("data")!.textContent);
const stage = (): HTMLElement => document.getElementById("stage")!;

/** Starts a replay or a play page. `game` is absent if a browser cannot run it. */
export function main(game?: Game): Promise<void> {
  const data = pageData();
  return withDisplay(async (display) => {
    if (data.kind === "replay") await showReplay(display, game, data);
    else if (data.kind !== "play") throw new Error("this page has another page's script");
    else if (data.served) await playServed(display, game, data.scores);
    else await playLocal(display, game!, data.scores);
  });
}

/** Starts any page whose script has no game. A match is one, since the server runs it. */
export async function mainWithoutGame(): Promise<void> {
  const data = pageData();
  if (data.kind === "previews") showPreviews(data.previews);
  else if (data.kind === "lobby") showLobby(stage());
  else await (data.kind === "match" ? withDisplay(playMatch) : main());
}

async function withDisplay(run: (display: PageDisplay) => Promise<void>): Promise<void> {
  const display = new PageDisplay(stage());
  try {
    await run(display);
  } catch (error) {
    try {
      display.halt(`The game cannot go on: ${messageOf(error)}`);
    } catch {
      // The display itself has failed. With an empty stage, the page shows its own notice.
      stage().replaceChildren();
      throw error;
    }
  }
}
