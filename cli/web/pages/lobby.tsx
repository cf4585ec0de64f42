import type { JSX } from "preact";
import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { UnfinishedGames } from "./account.tsx";
import { Stage } from "./document.tsx";
import { type Content, link, type PageContext } from "./layout.tsx";

export function lobbyPage(context: PageContext): Content | undefined {
  const { visitor } = context;
  return visitor && {
    title: "Lobby",
    script: { data: { kind: "lobby" } },
    body: (
      <>
        <div class="bar">
          <h1>Lobby</h1>
          {!visitor.player && (
            <p class="hint">
              <a href={`${link(context, "login")}?then=lobby`}>Log in</a>{" "}
              to have your matches rated.
            </p>
          )}
        </div>
        <p class="hint">
          A quick match pairs you with another player who is waiting. An invitation is a link that
          you send.
        </p>
        <div class="panels">
          {context.games.map(({ game }) =>
            hasSeats(game) && <MatchForm key={game.id} context={context} game={game} />
          )}
        </div>
        <Stage />
        <UnfinishedGames context={context} visitor={visitor} />
      </>
    ),
  };
}

/** The form that starts a match: a quick match, an invitation, or a match against the bot. */
function MatchForm({ context, game }: { context: PageContext; game: Game }): JSX.Element {
  const presets = Object.keys(game.presets ?? {});
  const title = titleOf(game);
  return (
    <form
      class="card ways"
      id={game.id}
      action={link(context, `play/${game.id}`)}
      aria-label={title}
    >
      <div class="bar">
        <h2>{title}</h2>
        <a href={link(context, `scores/${game.id}`)} aria-label={`Ratings of ${title}`}>Ratings</a>
      </div>
      <div class="actions">
        {presets.length > 0 && (
          <select name="preset" aria-label={`Set-up of ${title}`}>
            {presets.map((preset) => <option key={preset} value={preset}>{preset}</option>)}
          </select>
        )}
        <button type="submit" class="button primary" name="with" value="anyone">Quick match</button>
        <button type="submit" class="button" name="with" value="friend">Invite a friend</button>
        <button type="submit" class="button" name="with" value="bot">Play the bot</button>
      </div>
    </form>
  );
}
