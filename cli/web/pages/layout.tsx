// The layout, links and types shared by the server's pages, static sites and exported files.

import type { ComponentChildren, JSX } from "preact";
import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { LOGIN_MS } from "../../../replays/store/club/logins.ts";
import { lastRenamedMs } from "../../../replays/store/club/renames.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { HttpError } from "../errors.ts";
import type { PageData } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import type { SiteSettings } from "../site-settings.ts";
import type { Visitor } from "../visitor.ts";
import { CONTENT_SECURITY_POLICY, html, PageDataScript } from "./document.tsx";

/** A page's route, and the data available for rendering it. */
export interface PageContext {
  /** The page's route, such as `scores/fury`. The home page's is "". */
  route: string;
  games: readonly GameEntry[];
  site?: SiteSettings;
  db: Database;
  query: Record<string, string | undefined>;
  /** In a static site, the ids of the contests' games that it holds. */
  replays?: ReadonlySet<string>;
  /** Absent in a static site, as are all the fields below. */
  visitor?: Visitor;
  /** Whether a visitor must enter the club's code to register. */
  needsCode?: boolean;
  /** Why the submitted form was refused, and the values to fill in again. Absent otherwise. */
  refusal?: Pick<HttpError, "status" | "message"> & { name: string; city: string };
}

/** Returns the URL of a file, relative to this page so that it works on disk and under any path. */
export function fileLink({ route }: PageContext, path: string): string {
  return "../".repeat(route.split("/").length - 1) + path;
}

/** Returns the path of the file that holds a route in a static site. */
export function fileOf(route: string): string {
  return `${route || "index"}.html`;
}

export function link(context: PageContext, route: string): string {
  return fileLink(context, context.visitor ? route : fileOf(route)) || "./";
}

export function scriptPath(entry?: GameEntry): string {
  return entry?.runsInBrowser ? `assets/game-${entry.game.id}.js` : "assets/page.js";
}

/**
 * Returns the site's name. A site that has only one game is named after it, unless it has a title.
 */
export function siteName({ site, games }: PageContext): string {
  return site?.title ?? (games.length === 1 ? titleOf(games[0].game) : "reprise");
}

export interface Content {
  title: string;
  body: ComponentChildren;
  /**
   * The data for the page's script, and the game to bundle with it. Absent if there is no script.
   */
  script?: { data: PageData; game?: GameEntry };
  /** An error page reads nothing from the database, which may be what has failed. */
  isError?: boolean;
}

export function page(context: PageContext, { title, body, script, isError }: Content): string {
  const { visitor, games } = context;
  const name = siteName(context);
  // The server runs a match, so its page needs none of the game's code.
  const scriptGame = script?.data.kind === "match" ? undefined : script?.game;
  // The play page of a site with one game has the site's name as its heading.
  const isNamedBelow = context.route.startsWith("play/") && title === name;
  const head = (
    <>
      {!visitor && <meta http-equiv="Content-Security-Policy" content={CONTENT_SECURITY_POLICY} />}
      <link rel="stylesheet" href={fileLink(context, "assets/style.css")} />
      {script && <script src={fileLink(context, scriptPath(scriptGame))} defer />}
    </>
  );
  const tab = (route: string, label: string): JSX.Element => {
    const isInSection = context.route.split("/")[0] === route.split("/")[0] ? "true" : undefined;
    const current = context.route === route ? "page" : isInSection;
    return <a href={link(context, route)} aria-current={current}>{label}</a>;
  };
  return html(
    context.route && title !== name ? `${title} · ${name}` : title,
    head,
    <>
      <header class="top">
        <a
          class="logo"
          href={link(context, "")}
          aria-label={isNamedBelow ? "Start page" : undefined}
        >
          <bdi hidden={isNamedBelow}>{name}</bdi>
        </a>
        <nav aria-label="Main">
          {tab("", games.length === 1 ? "Home" : "Games")}
          {tab(`scores/${(script?.game ?? games[0]).game.id}`, "Boards")}
          {visitor && tab("sessions", "Find")}
          {visitor && games.some(({ game }) => hasSeats(game)) && tab("lobby", "Lobby")}
          {tab("challenges", "Challenges")}
          {visitor?.player ? tab("me", "You") : visitor && tab("login", "Log in")}
        </nav>
      </header>
      <main>
        {!isError && <RenameNotice context={context} />}
        {body}
      </main>
      {script && <PageDataScript data={script.data} />}
    </>,
  );
}

/**
 * Tells a renamed player their name, until they dismiss it or every login from before the rename
 * has expired. A play page has no room for it, and its heading has the name.
 */
function RenameNotice({ context }: { context: PageContext }): JSX.Element | null {
  const { db, route, visitor: { player, knownRenameMs = 0 } = {} } = context;
  if (!player || route.startsWith("play/")) return null;
  if ((lastRenamedMs(db, player) ?? 0) <= Math.max(knownRenameMs, Date.now() - LOGIN_MS)) {
    return null;
  }
  const action = `${link(context, "me")}?${new URLSearchParams({ then: route })}`;
  return (
    <form class="news" method="post" action={action}>
      <p>
        The organiser has changed your account. You are now <bdi>{escapeControls(player.name)}</bdi>
        {" of "}
        <bdi>{escapeControls(player.city)}</bdi>, and your old name still logs you in.
      </p>
      <button type="submit" class="button" name="do" value="noted">OK</button>
    </form>
  );
}

/** Returns the URL that starts a game. On a server, a game with seats starts in the lobby. */
export function playLink(context: PageContext, game: Game): string {
  return link(context, context.visitor && hasSeats(game) ? "lobby" : `play/${game.id}`);
}

/** A row of links, one for each game, if there is more than one. */
export function GameTabs(
  { context, under }: { context: PageContext; under: string },
): JSX.Element | null {
  return context.games.length === 1 ? null : (
    <nav class="tabs" aria-label="Games">
      {context.games.map(({ game }) => (
        <a
          key={game.id}
          href={link(context, `${under}/${game.id}`)}
          aria-current={context.route === `${under}/${game.id}` ? "page" : undefined}
        >
          {titleOf(game)}
        </a>
      ))}
    </nav>
  );
}

/** Shows why the submitted form was refused, if it was. */
export function Refusal({ context }: { context: PageContext }): JSX.Element | null {
  return context.refusal ? <p class="refusal" role="alert">{context.refusal.message}</p> : null;
}
