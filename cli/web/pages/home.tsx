import type { JSX } from "preact";
import { titleOf } from "../../../games/core/game.ts";
import { beingPlayed } from "../../../replays/store/sessions/listing.ts";
import { latestFinished } from "../../../replays/store/sessions/watchable.ts";
import type { GameEntry } from "../registry.ts";
import { GUEST, type Visitor } from "../visitor.ts";
import { UnfinishedGames } from "./account.tsx";
import { ChallengeList, openChallenges, shownContests } from "./challenges.tsx";
import { type Content, link, type PageContext, playLink, Refusal, siteName } from "./layout.tsx";
import { previewOf } from "./previews.ts";
import { SessionList } from "./session-list.tsx";
import { TodaysChallenges } from "./today.tsx";

/** The maximum length of the home page's lists of running and finished games. */
export const MAX_LISTED = 8;

export async function homePage(context: PageContext): Promise<Content> {
  const { db, games, visitor } = context;
  const previews = await Promise.all(games.map(({ game }) => previewOf(game)));
  const latest = latestFinished(db, games.map(({ game }) => game.id), MAX_LISTED);
  const isAlone = games.length === 1;
  const ownName = (isAlone || context.site?.title !== undefined) && siteName(context);
  return {
    title: ownName || "reprise: games that you can replay",
    script: { data: { kind: "previews", previews } },
    body: (
      <>
        <div class="hero">
          <h1>{ownName ? <bdi>{ownName}</bdi> : "Pick a game."}</h1>
          <p>
            {visitor
              ? "Every move is recorded, so any game can be watched again, or taken over from any step."
              : isAlone
              ? "It runs in your browser. Your games are unranked, and you can download each as a recording."
              : "These games run in your browser. They are unranked, and you can download each as a recording."}
          </p>
        </div>
        {visitor && !visitor.player && "left" in context.query && visitor.name === GUEST && (
          <p class="news" role="status">This browser is ready for the next player.</p>
        )}
        <ul class={isAlone ? "cards games alone" : "cards games"}>
          {games.map((entry) => <Card key={entry.name} context={context} entry={entry} />)}
        </ul>
        {visitor && <TodaysChallenges context={context} visitor={visitor} />}
        <div class="panels activity">
          {visitor && <UnfinishedGames context={context} visitor={visitor} />}
          {visitor && (
            <SessionList
              context={context}
              title="Being played now"
              entries={beingPlayed(db, MAX_LISTED)}
            />
          )}
          <ChallengeList
            context={context}
            title="Open challenges"
            challenges={openChallenges(context)}
          />
          <ChallengeList
            context={context}
            title="Contests of bots"
            challenges={shownContests(context).slice(0, MAX_LISTED)}
          />
          {visitor && !visitor.player && <GuestName context={context} visitor={visitor} />}
          <SessionList context={context} title="Latest games" entries={latest}>
            {visitor && <a href={link(context, "sessions")}>Find any game</a>}
          </SessionList>
        </div>
      </>
    ),
  };
}

function Card(
  { context, entry: { game, runsInBrowser } }: { context: PageContext; entry: GameEntry },
): JSX.Element {
  const title = titleOf(game);
  const isAlone = context.games.length === 1;
  return (
    <li class="card">
      <div class="screen preview" aria-hidden="true" />
      {!(isAlone && title === siteName(context)) && <h2>{title}</h2>}
      <div class="actions">
        {context.visitor || runsInBrowser
          ? (
            <a
              class="button primary"
              href={playLink(context, game)}
              aria-label={`Play ${title}`}
              autofocus={isAlone && !context.refusal && Object.keys(context.query).length === 0}
            >
              Play
            </a>
          )
          : <span class="hint">It needs a server to play.</span>}
        <a href={link(context, `scores/${game.id}`)} aria-label={`Leaderboard of ${title}`}>
          Leaderboard
        </a>
      </div>
    </li>
  );
}

function GuestName({ context, visitor }: { context: PageContext; visitor: Visitor }): JSX.Element {
  return (
    <section class="panel" id="guest">
      <h2>Your name</h2>
      <form method="post" action={`${link(context, "")}#guest`}>
        <label for="name">The leaderboards show it beside your next games.</label>
        <div class="entry">
          <input
            id="name"
            name="name"
            value={context.refusal?.name ?? visitor.name}
            maxLength={100}
            required
            autocomplete="nickname"
          />
          <button type="submit" class="button">Save</button>
        </div>
        <Refusal context={context} />
        {"saved" in context.query && <p role="status">Saved.</p>}
      </form>
      <p class="hint">
        <a href={link(context, "register")}>Register</a> or{" "}
        <a href={link(context, "login")}>log in</a>{" "}
        to enter challenges, and to have your games on any device.
      </p>
      <form class="actions" method="post" action={link(context, "")}>
        <button type="submit" class="button" name="do" value="leave">Leave this browser</button>
        <span class="hint">It forgets your name, and your unfinished games for good.</span>
      </form>
    </section>
  );
}
