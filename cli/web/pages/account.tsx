// Logging in, registering, and a player's own page.

import type { JSX } from "preact";
import { titleOf } from "../../../games/core/game.ts";
import type { Player } from "../../../replays/session/names.ts";
import { personalBests } from "../../../replays/store/boards/scores.ts";
import { MIN_PASSWORD } from "../../../replays/store/club/passwords.ts";
import {
  unfinishedMatches,
  unfinishedOf,
  unfinishedOfGuest,
} from "../../../replays/store/sessions/unfinished.ts";
import { ownerOf, type Visitor } from "../visitor.ts";
import { type Content, link, type PageContext, Refusal } from "./layout.tsx";
import { Name, ScoreLink, Timestamp } from "./lists.tsx";
import { pageNumber, Pager } from "./pager.tsx";
import { SessionList, sessionsOnPage } from "./session-list.tsx";

const MAX_LISTED = 20;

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

export function loginPage(context: PageContext): Content {
  const isNew = context.route === "register";
  const title = isNew ? "Register" : "Log in";
  const player = context.visitor?.player;
  const then = context.route === "me" ? "me" : context.query.then;
  const to = (route: string): string =>
    link(context, route) + (then ? `?${new URLSearchParams({ then })}` : "");
  return {
    title,
    body: (
      <form class="panel sheet" method="post" action={to(isNew ? "register" : "login")}>
        <h1>{title}</h1>
        <Refusal context={context} />
        <p class="hint">
          {isNew ? "Registered already? " : "New here? "}
          <a href={to(isNew ? "login" : "register")}>{isNew ? "Log in" : "Register"}</a>. One
          account plays every game.
        </p>
        {player && (
          <p class="hint">
            <Name {...player} /> is logged in here. Anyone else who{" "}
            {isNew ? "registers" : "logs in"} logs them out.
          </p>
        )}
        <Field
          label="Name"
          name="name"
          value={context.refusal?.name}
          autocomplete="username"
          autofocus={!context.refusal}
        />
        <Field
          label="City or team"
          name="city"
          value={context.refusal?.city}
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
        {isNew && context.needsCode && (
          <Field label="The club's code" name="code" autocomplete="off" />
        )}
        <button type="submit" class="button primary">{title}</button>
      </form>
    ),
  };
}

export function UnfinishedGames(
  { context, visitor }: { context: PageContext; visitor: Visitor },
): JSX.Element {
  const { db } = context;
  const { player, guest } = visitor;
  const entries = [
    ...unfinishedMatches(db, ownerOf(visitor), MAX_LISTED),
    ...player
      ? unfinishedOf(db, player, { seated: false })
      : unfinishedOfGuest(db, guest, MAX_LISTED),
  ];
  return (
    <SessionList
      context={context}
      title="Your unfinished games"
      entries={entries.slice(0, MAX_LISTED)}
      own
      continues
    />
  );
}

export function playerPage(context: PageContext, player: Player): Content {
  const { entries, hasNext } = sessionsOnPage(context, { player });
  const isFirst = pageNumber(context) === 1;
  return {
    title: "Your page",
    body: (
      <>
        <div class="bar">
          <h1>
            <Name context={context} {...player} />
          </h1>
          <form method="post" action={link(context, "me")}>
            <button type="submit" class="button" name="do" value="logout">Log out</button>
          </form>
        </div>
        <div class="panels">
          <div class="column">
            {isFirst && <UnfinishedGames context={context} visitor={context.visitor!} />}
            <SessionList context={context} title="Your games" entries={entries} own />
            {entries.length === 0 && (
              <div class="empty">
                <p>
                  {isFirst
                    ? "The games that you play will be listed here."
                    : "You have no earlier games."}
                </p>
                <a class="button primary" href={link(context, "")}>Pick a game</a>
              </div>
            )}
            <Pager context={context} hasNext={hasNext} />
          </div>
          <div class="column">
            <Bests context={context} player={player} />
            <form
              class="panel"
              id="password"
              method="post"
              action={`${link(context, "me")}#password`}
            >
              <h2>Change your password</h2>
              <Refusal context={context} />
              {"changed" in context.query && (
                <p role="status">Changed. Any other browser has been logged out.</p>
              )}
              <Field
                label="Present password"
                name="present"
                type="password"
                autocomplete="current-password"
              />
              <NewPassword label="New password" />
              <button type="submit" class="button">Change it</button>
            </form>
          </div>
        </div>
      </>
    ),
  };
}

function Bests({ context, player }: { context: PageContext; player: Player }): JSX.Element | null {
  const bests = personalBests(context.db, player);
  const rows = context.games.flatMap(({ game }) =>
    bests.filter((best) => best.game === game.id).map(({ score, session, date }) => (
      <tr key={game.id}>
        <td>
          <a href={link(context, `scores/${game.id}`)}>{titleOf(game)}</a>
        </td>
        <td class="wide">
          <Timestamp ms={Date.parse(date)} />
        </td>
        <td class="figure score">
          <ScoreLink context={context} session={session} score={score} />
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
