// The play page of a game under `serve --watch`. Its script and styles are loaded by no other page.

import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { Stage } from "./document.tsx";
import type { Content } from "./layout.tsx";

export const WATCH_STYLE: string = Deno.readTextFileSync(
  new URL("styles/watch.css", import.meta.url),
);

type NewGame = [label: string, query: Record<string, string>];

export function watchPage(game: Game): Content {
  const presets = Object.keys(game.presets ?? {});
  const newGames: NewGame[] = presets.map((preset) => [preset, { preset }]);
  if (presets.length === 0) newGames.push([hasSeats(game) ? "against bots" : "game", { new: "1" }]);
  if (hasSeats(game)) newGames.push(["every seat", { with: "friend" }]);
  return {
    title: titleOf(game),
    body: (
      <>
        <link rel="stylesheet" href="../assets/watch.css" />
        <script src="../assets/watch.js" defer />
        <div class="bar" id="heading">
          <h1>{titleOf(game)}</h1>
          <nav class="tabs" aria-label="New game">
            <span>New:</span>
            {newGames.map(([label, query]) => (
              <a key={label} href={`?${new URLSearchParams(query)}`}>{label}</a>
            ))}
          </nav>
        </div>
        <div id="watch" />
        <Stage />
        <p class="hint aside">
          This game reloads whenever its author saves it. It is not ranked, and does not count for a
          challenge.
        </p>
      </>
    ),
  };
}
