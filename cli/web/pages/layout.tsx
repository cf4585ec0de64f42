// What all pages share, whether a server sends them, a static site holds them, or one is a file.

import type { ComponentChildren, JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { toJson } from "../../../replays/formats/json.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { PageData } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import type { Visitor } from "../visitor.ts";
import type { HttpError } from "./error.tsx";

/** Where a page is, and what it may draw on. */
export interface PageContext {
  /** The page's route, such as `scores/fury`. The home page's is "". */
  route: string;
  games: readonly GameEntry[];
  db: Database;
  query: Record<string, string | undefined>;
  /** A static site has none, nor any of what follows. */
  visitor?: Visitor;
  /** The ids of some games that are open now. */
  playing?: string[];
  /** Whether registering takes the club's code. */
  needsCode?: boolean;
  /** Why the page's form was refused, with what is worth putting back into it. */
  refusal?: Pick<HttpError, "status" | "message"> & { name: string; city: string };
}

export const STYLE: string = Deno.readTextFileSync(new URL("style.css", import.meta.url));

/** A page may load its own script and style, and nothing else. */
export const POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; " +
  "connect-src 'self'; form-action 'self'; base-uri 'none'";

const ICON = "data:image/svg+xml," + encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="3" fill="#0b100e"/>` +
    `<path d="M3 4h2v8H3zM13 4v8L6 8z" fill="#6ee787"/></svg>`,
);

/** A file's address from this page. Being relative, it works in a folder and under any path. */
export function fileLink({ route }: PageContext, path: string): string {
  return "../".repeat(route.split("/").length - 1) + path;
}

/** The file in which a static site keeps a route. */
export function fileOf(route: string): string {
  return `${route || "index"}.html`;
}

export function link(context: PageContext, route: string): string {
  return fileLink(context, context.visitor ? route : fileOf(route)) || "./";
}

export function scriptPath(entry?: GameEntry): string {
  return entry?.inPage ? `assets/game-${entry.game.id}.js` : "assets/page.js";
}

/** A whole document. */
export function html(title: string, head: ComponentChildren, body: ComponentChildren): string {
  return "<!doctype html>\n" + renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href={ICON} />
        {head}
      </head>
      <body>{body}</body>
    </html>,
  );
}

/** Every "<" of JSON is inside a string, where its escape means the same. */
export function Data({ data }: { data: PageData }): JSX.Element {
  const __html = toJson(data).replaceAll("<", "\\u003c");
  // deno-lint-ignore react-no-danger
  return <script id="data" type="application/json" dangerouslySetInnerHTML={{ __html }} />;
}

/** Where the script puts a game. */
export function Stage(): JSX.Element {
  return (
    <div id="stage">
      <noscript>
        <p class="empty">The games need JavaScript, which is turned off.</p>
      </noscript>
    </div>
  );
}

export interface Content {
  title: string;
  body: ComponentChildren;
  /** What the script is to do, and the game that it needs for that. */
  script?: { data: PageData; game?: GameEntry };
}

export function page(context: PageContext, { title, body, script }: Content): string {
  const { visitor } = context;
  const head = (
    <>
      {!visitor && <meta http-equiv="Content-Security-Policy" content={POLICY} />}
      <link rel="stylesheet" href={fileLink(context, "assets/style.css")} />
      {script && <script src={fileLink(context, scriptPath(script.game))} defer />}
    </>
  );
  const tab = (route: string, name: string): JSX.Element => (
    <a href={link(context, route)} aria-current={context.route === route ? "page" : undefined}>
      {name}
    </a>
  );
  return html(
    context.route ? `${title} · reprise` : title,
    head,
    <>
      <header class="top">
        <a class="logo" href={link(context, "")}>reprise</a>
        <nav aria-label="Main">
          {tab("", "Games")}
          {tab(`scores/${(script?.game ?? context.games[0]).game.id}`, "Boards")}
          {visitor && tab("lobby", "Lobby")}
          {tab("challenges", "Challenges")}
          {visitor?.player ? tab("me", "You") : visitor && tab("login", "Log in")}
        </nav>
      </header>
      <main>{body}</main>
      {script && <Data data={script.data} />}
    </>,
  );
}

/** Where a game is begun. On a server, a game with seats begins in the lobby. */
export function playLink(context: PageContext, game: Game): string {
  return link(context, context.visitor && hasSeats(game) ? "lobby" : `play/${game.id}`);
}

/** A row of links, one for each game. */
export function GameTabs({ context, under }: { context: PageContext; under: string }): JSX.Element {
  return (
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

/** Why a form was refused, beside it. */
export function Refusal({ context }: { context: PageContext }): JSX.Element | null {
  return context.refusal ? <p class="refusal" role="alert">{context.refusal.message}</p> : null;
}
