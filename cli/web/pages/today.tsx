// The home page's panel for the daily challenges.

import type { JSX } from "preact";
import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { playerKey } from "../../../replays/session/names.ts";
import { challengeTable, nextRound } from "../../../replays/store/club/attempts.ts";
import { dailyOf } from "../../../replays/store/club/challenges.ts";
import type { Visitor } from "../visitor.ts";
import { link, type PageContext } from "./layout.tsx";

interface Props {
  context: PageContext;
  visitor: Visitor;
}

export function TodaysChallenges({ context, visitor }: Props): JSX.Element | null {
  const games = context.games.map(({ game }) => game).filter((game) => !hasSeats(game));
  return games.length === 0 ? null : (
    <section class="panel today">
      <div>
        <h2>Today's challenge</h2>
        <p class="hint">
          Everyone gets the same game, and one try at it, until midnight.{!visitor.player &&
            " You need an account."}
        </p>
      </div>
      <ul>{games.map((game) => <Daily key={game.id} {...{ context, visitor, game }} />)}</ul>
    </section>
  );
}

function Daily({ context, visitor: { player }, game }: Props & { game: Game }): JSX.Element {
  const challenge = dailyOf(context.db, game);
  const href = link(context, `challenges/${challenge.slug}`);
  const title = titleOf(game);
  const table = challengeTable(context.db, [challenge]).filter(({ rounds }) => rounds > 0);
  const own = player && table.find((line) => playerKey(line) === playerKey(player));
  const next = player && nextRound(context.db, challenge, player);
  const action = next?.session ? "Continue" : "Play";
  return (
    <li>
      <div>
        <a href={href}>{title}</a>
        <p class="hint">
          {own
            ? `You scored ${own.score}: rank ${own.rank} of ${table.length}`
            : table.length > 0
            ? (
              <>
                <bdi>{escapeControls(table[0].name)}</bdi> leads with {table[0].score}
              </>
            )
            : challenge.open
            ? "No score yet"
            : "Closed"}
        </p>
      </div>
      {/* This is a POST form, so that following a link can never use up an attempt. */}
      {(player ? next : challenge.open) && (
        <form method="post" action={href}>
          <button type="submit" class="button" aria-label={`${action} today's ${title}`}>
            {action}
          </button>
        </form>
      )}
    </li>
  );
}
