// Logging in, registering, and a player's own page.

import type { JSX } from "preact";
import { titleOf } from "../../../games/game.ts";
import { isDecided } from "../../../replays/log.ts";
import type { Player } from "../../../replays/names.ts";
import { isSecret } from "../../../replays/store/challenges.ts";
import { bestsOf } from "../../../replays/store/scores.ts";
import { unfinishedMatches, unfinishedOfGuest } from "../../../replays/store/served.ts";
import { latestSessions } from "../../../replays/store/sessions.ts";
import { unfinishedOf } from "../../../replays/store/unfinished.ts";
import type { Visitor } from "../visitor.ts";
import { type Content, link, type Place, Refusal } from "./layout.tsx";
import { Name, Replayed, Sessions, When } from "./lists.tsx";

export const MIN_PASSWORD = 8;
const LISTED = 20;

function Field(
  { label, ...input }: { label: string; name: string } & JSX.IntrinsicElements["input"],
): JSX.Element {
  return (
    <label class="field">
      {label}
      <input required maxLength={200} autocapitalize="off" spellcheck={false} {...input} />
    </label>
  );
}

function NewPassword({ label }: { label: string }): JSX.Element {
  return (
    <Field
      label={`${label} (${MIN_PASSWORD} characters or more)`}
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={MIN_PASSWORD}
    />
  );
}

export function loginPage(place: Place): Content {
  const isNew = place.route === "register", title = isNew ? "Register" : "Log in";
  const then = place.route === "me" ? "me" : place.query.then;
  const to = (route: string): string =>
    link(place, route) + (then ? `?${new URLSearchParams({ then })}` : "");
  return {
    title,
    body: (
      <form class="panel sheet" method="post" action={to(isNew ? "register" : "login")}>
        <h1>{title}</h1>
        <p class="hint">
          {isNew ? "Registered already? " : "New here? "}
          <a href={to(isNew ? "login" : "register")}>{isNew ? "Log in" : "Register"}</a>. One
          account plays every game.
        </p>
        <Field
          label="Name"
          name="name"
          value={place.refusal?.name}
          autocomplete="username"
          autofocus
        />
        <Field
          label="City or team"
          name="city"
          value={place.refusal?.city}
          autocomplete="organization"
        />
        {isNew ? <NewPassword label="Password" /> : (
          <Field
            label="Password"
            name="password"
            type="password"
            autocomplete="current-password"
          />
        )}
        {isNew && place.needsCode && (
          <Field label="The club's code" name="code" autocomplete="off" />
        )}
        <Refusal place={place} />
        <button type="submit" class="button primary">{title}</button>
      </form>
    ),
  };
}

export function Unfinished({ place, visitor }: { place: Place; visitor: Visitor }): JSX.Element {
  const { db } = place, { player, guest } = visitor;
  const entries = [
    ...unfinishedMatches(db, player ?? guest, LISTED),
    ...player ? unfinishedOf(db, player, { seated: false }) : unfinishedOfGuest(db, guest, LISTED),
  ];
  return (
    <Sessions place={place} title="Your unfinished games" entries={entries.slice(0, LISTED)} own />
  );
}

export function playerPage(place: Place, player: Player): Content {
  const { db } = place;
  const finished = latestSessions(db, { player }, 10 * LISTED)
    .filter((session) => isDecided(session) && !isSecret(db, session)).slice(0, LISTED);
  return {
    title: "Your page",
    body: (
      <>
        <div class="bar">
          <h1>
            <Name {...player} />
          </h1>
          <form method="post">
            <button type="submit" class="button" name="do" value="logout">Log out</button>
          </form>
        </div>
        <div class="panels">
          <div class="column">
            <Unfinished place={place} visitor={place.visitor!} />
            <Sessions place={place} title="Your latest games" entries={finished} dated />
            {finished.length === 0 && (
              <div class="empty">
                <p>The games that you finish will be listed here.</p>
                <a class="button primary" href={link(place, "")}>Pick a game</a>
              </div>
            )}
          </div>
          <div class="column">
            <Bests {...{ place, player }} />
            <form class="panel" method="post" action={link(place, "me")}>
              <h2>Change your password</h2>
              <Field
                label="Present password"
                name="present"
                type="password"
                autocomplete="current-password"
              />
              <NewPassword label="New password" />
              <Refusal place={place} />
              {"changed" in place.query && (
                <p role="status">Changed. Any other browser has been logged out.</p>
              )}
              <button type="submit" class="button">Change it</button>
            </form>
          </div>
        </div>
      </>
    ),
  };
}

function Bests({ place, player }: { place: Place; player: Player }): JSX.Element | null {
  const bests = bestsOf(place.db, player);
  const rows = place.games.flatMap(({ game }) =>
    bests.filter((best) => best.game === game.id).map(({ score, session, date }) => (
      <tr key={game.id}>
        <td>
          <a href={link(place, `scores/${game.id}`)}>{titleOf(game)}</a>
        </td>
        <td class="wide">
          <When ms={Date.parse(date)} />
        </td>
        <td class="figure score">
          <Replayed {...{ place, session, score }} />
        </td>
      </tr>
    ))
  );
  return rows.length === 0 ? null : (
    <table class="board">
      <thead>
        <tr>
          <th>Your bests</th>
          <th class="wide">Played</th>
          <th class="figure">Score</th>
        </tr>
      </thead>
      <tbody>{rows}</tbody>
    </table>
  );
}
