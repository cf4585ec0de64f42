import { gameWithRules, hasSeats, titleOf } from "../../../games/core/game.ts";
import { isNewBest } from "../../../replays/reports/new-best.ts";
import { standingAfter } from "../../../replays/reports/standing.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { NEW_BEST } from "../protocol.ts";
import { PlayingAs } from "../client/heading.tsx";
import type { PageData } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { Stage } from "./document.tsx";
import { type Content, link, type PageContext } from "./layout.tsx";

export function playPage(context: PageContext, entry: GameEntry): Content {
  const { game } = entry;
  const { visitor } = context;
  const player = visitor?.player;
  const presets = Object.keys(game.presets ?? {});
  const scores = link(context, `scores/${game.id}`);
  const isMatch = visitor && hasSeats(game);
  const data: PageData = isMatch ? { kind: "match" } : { kind: "play", served: !!visitor, scores };
  return {
    title: titleOf(game),
    script: { game: entry, data },
    body: (
      <>
        <div class="bar" id="heading">
          <h1>{titleOf(game)}</h1>
          {visitor && (
            <span class="who">
              <PlayingAs
                name={escapeControls(player?.name ?? visitor.name)}
                city={player ? escapeControls(player.city) : null}
              />
            </span>
          )}
          {!isMatch && (
            <nav class="tabs" aria-label="New game">
              {presets.length > 0 && <span>New:</span>}
              {presets.map((preset) => (
                <a key={preset} href={`?${new URLSearchParams({ preset, new: "1" })}`}>{preset}</a>
              ))}
              {presets.length === 0 && <a href="?new=1">New game</a>}
            </nav>
          )}
        </div>
        <Stage />
        {visitor && <div id="news" role="status" />}
        {visitor && !player && game.league && (
          <p class="hint aside">
            A guest's games are not ranked.{" "}
            <a href={`${link(context, "login")}?then=${context.route}`}>Log in or register</a>{" "}
            to be on the leaderboard.
          </p>
        )}
      </>
    ),
  };
}

/** Returns the end screen's text about the rank that session `id` has earned, as in a terminal. */
export function standingText({ db }: PageContext, { game }: GameEntry, id: string): string {
  const log = summaryOf(db, id);
  if (log?.game !== game.id) return "";
  const played = gameWithRules(game, log.rules);
  const lines = standingAfter(db, { game: played, log });
  return escapeControls([...isNewBest(db, played, log) ? [NEW_BEST] : [], ...lines].join(" "));
}
