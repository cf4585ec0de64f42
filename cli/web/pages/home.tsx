import { stripVTControlCharacters } from "node:util";
import type { JSX } from "preact";
import { builtInBots, random } from "../../../games/bot.ts";
import { KnownError } from "../../../games/errors.ts";
import type { Frame } from "../../../games/frame.ts";
import { type Game, titleOf } from "../../../games/game.ts";
import { Cursor } from "../../../replays/cursor.ts";
import { frameOf } from "../../../replays/picture.ts";
import { BotDriver } from "../../../replays/play/bot.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { rivalOf } from "../../../replays/play/rival.ts";
import { Session } from "../../../replays/session.ts";
import { latestFinished, watchable } from "../../../replays/store/served.ts";
import type { Shelved } from "../shelf.ts";
import type { Visitor } from "../visitor.ts";
import { Unfinished } from "./account.tsx";
import { ChallengeList, openChallenges } from "./challenges.tsx";
import { type Content, link, type Place, playLink, Refusal } from "./layout.tsx";
import { Sessions } from "./lists.tsx";

/** The length of each list. */
export const LISTED = 8;
const PREVIEW_STEPS = 200;

const previews = new Map<Game, Promise<Frame>>();

/** The middle of a game that a bot plays. A game that throws has an empty picture. */
async function previewOf(game: Game): Promise<Frame> {
  try {
    const session = new Session(game, { origin: "bot", player: "preview", seed: 1 });
    // `search` would keep the first visitor waiting for seconds.
    const rival = rivalOf(game), bot = rival === "search" ? random : builtInBots(game).get(rival)!;
    await playOn(session, new BotDriver(session, bot), { maxSteps: PREVIEW_STEPS });
    const middle = new Cursor(game, session.log).seek(Math.floor(session.steps * 0.6)).session;
    const [narrow, wide] = [frameOf(middle, true), frameOf(middle, false)];
    // Whichever needs less shrinking. A preview has room for 2.5 columns to each line.
    const extent = (frame: Frame): number =>
      Math.max(2.5 * frame.length, ...frame.map((line) => stripVTControlCharacters(line).length));
    return extent(wide) < extent(narrow) ? wide : narrow;
  } catch (error) {
    if (error instanceof KnownError) return [];
    throw error;
  }
}

export async function homePage(place: Place): Promise<Content> {
  const { db, games, visitor } = place;
  for (const { game } of games) if (!previews.has(game)) previews.set(game, previewOf(game));
  const frames = await Promise.all(games.map(({ game }) => previews.get(game)!));
  const latest = latestFinished(db, games.map(({ game }) => game.id), LISTED);
  return {
    title: "reprise: games that you can replay",
    script: { data: { kind: "previews", frames } },
    body: (
      <>
        <div class="hero">
          <h1>Pick a game.</h1>
          <p>
            {visitor
              ? "Every move is recorded, so any game can be watched again, or taken over from any step."
              : "These games run in your browser. They are unranked, and you can download each as a recording."}
          </p>
        </div>
        <ul class="cards">
          {games.map((shelved) => <Card key={shelved.name} {...{ place, shelved }} />)}
        </ul>
        <div class="panels">
          {visitor && <Unfinished {...{ place, visitor }} />}
          <Sessions
            place={place}
            title="Being played now"
            entries={watchable(db, place.playing ?? [])}
          />
          <ChallengeList place={place} title="Open challenges" challenges={openChallenges(place)} />
          {visitor && !visitor.player && <GuestName {...{ place, visitor }} />}
          <Sessions place={place} title="Latest games" entries={latest} />
        </div>
      </>
    ),
  };
}

function Card(
  { place, shelved: { game, inPage } }: { place: Place; shelved: Shelved },
): JSX.Element {
  const title = titleOf(game);
  return (
    <li class="card">
      <div class="screen preview" aria-hidden="true" />
      <h2>{title}</h2>
      <div class="actions">
        {place.visitor || inPage
          ? (
            <a
              class="button primary"
              href={playLink(place, game)}
              aria-label={`Play ${title}`}
            >
              Play
            </a>
          )
          : <span class="hint">It needs a server to play.</span>}
        <a href={link(place, `scores/${game.id}`)} aria-label={`Leaderboard of ${title}`}>
          Leaderboard
        </a>
      </div>
    </li>
  );
}

function GuestName({ place, visitor }: { place: Place; visitor: Visitor }): JSX.Element {
  return (
    <section class="panel">
      <h2>Your name</h2>
      <form method="post" action={link(place, "")}>
        <label for="name">The leaderboards show it beside your next games.</label>
        <div class="entry">
          <input
            id="name"
            name="name"
            value={place.refusal?.name ?? visitor.name}
            maxLength={100}
            required
            autocomplete="nickname"
          />
          <button type="submit" class="button">Save</button>
        </div>
        <Refusal place={place} />
      </form>
      <p class="hint">
        <a href={link(place, "register")}>Register</a> or <a href={link(place, "login")}>log in</a>
        {" "}
        to enter challenges, and to have your games on any device.
      </p>
    </section>
  );
}
