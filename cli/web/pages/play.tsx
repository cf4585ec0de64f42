import { titleOf } from "../../../games/game.ts";
import type { Shelved } from "../shelf.ts";
import { type Content, link, type Place, Stage } from "./layout.tsx";
import { Name } from "./lists.tsx";

export function playPage(place: Place, shelved: Shelved): Content {
  const { game } = shelved, { visitor } = place;
  const presets = Object.keys(game.presets ?? {});
  const scores = link(place, `scores/${game.id}`);
  return {
    title: titleOf(game),
    script: { game: shelved, data: { kind: "play", served: visitor !== undefined, scores } },
    body: (
      <>
        <div class="bar">
          <h1>{titleOf(game)}</h1>
          {visitor && (
            <span class="who">
              as{" "}
              <a href={`${link(place, "")}#name`}>
                <Name name={visitor.name} />
              </a>
            </span>
          )}
          <nav class="tabs" aria-label="New game">
            {presets.length > 0 && <span>New:</span>}
            {presets.map((preset) => (
              <a key={preset} href={`?${new URLSearchParams({ preset, new: "1" })}`}>{preset}</a>
            ))}
            {presets.length === 0 && <a href="?new=1">New game</a>}
          </nav>
        </div>
        <Stage />
      </>
    ),
  };
}
