// The server's routes. No path of a request ever names a file.

import { type Context, Hono } from "hono";
import { compress } from "hono/compress";
import { etag } from "hono/etag";
import { secureHeaders } from "hono/secure-headers";
import { messageOf } from "../../../games/core/errors.ts";
import { hasSeats } from "../../../games/core/game.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { LISTED } from "../pages/home.tsx";
import { type PageContext, POLICY, scriptPath, STYLE } from "../pages/layout.tsx";
import { CLOSED } from "../protocol.ts";
import type { GameRegistry } from "../registry.ts";
import { forms } from "./forms.ts";
import { guard, type Guarded, identify, type Reach } from "./guard.ts";
import type { HostedGames } from "./hosted-games.ts";
import { Sockets } from "./limits.ts";
import type { Lobby } from "./lobby.ts";
import { newSession, ownSession } from "./opening.ts";
import type { Pages } from "./pages.ts";
import { closeFor, type Complain, Refused } from "./socket.ts";
import { follow, followLobby } from "./spectators.ts";

export interface Parts extends Reach {
  db: Database;
  registry: GameRegistry;
  pages: Pages;
  games: HostedGames;
  lobby: Lobby;
  complain: Complain;
  /** The word that registering takes. */
  code?: string;
}

export function buildApp(parts: Parts): Hono<Guarded> {
  const { db, registry, pages, games, lobby, complain } = parts;
  const sockets = new Sockets();

  /** Takes a request for a socket, and passes any other on. */
  const upgrade =
    (open: (socket: WebSocket, request: Opened) => void | Promise<void>) =>
    (c: Context<Guarded>, next: () => Promise<void>): Response | Promise<void> => {
      if (c.req.header("Upgrade")?.toLowerCase() !== "websocket") return next();
      const request = { name: c.req.param("name")!, query: c.req.query(), visitor: c.var.visitor };
      const { address } = c.var, { socket, response } = Deno.upgradeWebSocket(c.req.raw);
      socket.onopen = async () => {
        const free = sockets.admit(address, request.visitor.guest);
        if (!free) {
          return socket.close(CLOSED.later, "Too many games are open. Close a tab, or wait.");
        }
        socket.addEventListener("close", free);
        try {
          await open(socket, request);
        } catch (error) {
          closeFor(error, [socket], complain);
        }
      };
      return response;
    };

  async function show(c: Context<Guarded>, refusal?: PageContext["refusal"]): Promise<Response> {
    const route = c.req.path.slice(1);
    const { status, type, body, fault } = await pages.get({
      route,
      query: c.req.query(),
      visitor: c.var.visitor,
      playing: route ? [] : beingPlayed(games).slice(-LISTED),
      needsCode: parts.code !== undefined,
      refusal,
    });
    if (fault) complain(`/${route}: ${fault}`);
    return c.body(body, status as 200, {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Security-Policy": `${POLICY}; frame-ancestors 'none'`,
      "Cache-Control": "no-store",
    });
  }

  const app = new Hono<Guarded>();
  app.use(guard(parts), identify(db));
  app.get(
    "/play/:name",
    upgrade(async (socket, { name, visitor, query }) => {
      const entry = registry.find(name.toLowerCase());
      if (!entry) throw new Refused("This server no longer has that game.");
      const connection = { socket, visitor, opening: query, narrow: query.narrow !== undefined };
      if (hasSeats(entry.game)) return await lobby.join(entry, connection);
      const id = ownSession(db, entry.game, visitor, query);
      if (id) await games.resume(id, entry, 0, connection);
      else games.start(newSession(db, entry.game, visitor, query), entry, [connection]);
    }),
  );
  app.get("/lobby", upgrade((socket) => followLobby(socket, lobby)));
  app.get(
    "/sessions/:name",
    upgrade((socket, { query }) =>
      follow(socket, parts, registry, query.session ?? "", Number(query.after))
    ),
  );

  // A browser that may send no referrer would send no Origin with a form, either.
  app.use(
    secureHeaders({ referrerPolicy: "same-origin", strictTransportSecurity: false }),
    compress(),
  );
  app.get("/assets/:name", etag(), async (c, next) => {
    const path = c.req.path.slice(1), headers = { "Cache-Control": "no-cache" };
    if (path === "assets/style.css") {
      return c.body(STYLE, 200, { ...headers, "Content-Type": "text/css; charset=utf-8" });
    }
    const [found] = [undefined, ...registry.games].filter((entry) => scriptPath(entry) === path)
      .map((entry) => registry.script(entry));
    return found
      ? c.body(await found, 200, { ...headers, "Content-Type": "text/javascript; charset=utf-8" })
      : next();
  });
  app.route("/", forms(parts, show));
  app.get("*", (c) => show(c));
  app.notFound((c) => c.text("This address takes no such request.\n", 405));
  app.onError((error, c) => {
    if ("getResponse" in error) return error.getResponse();
    complain(`${c.req.path}: ${messageOf(error)}`);
    return c.text("The server has met an error.\n", 500);
  });
  return app;
}

/** The ids of the games that are worth watching. A game for one is so from its first step. */
function beingPlayed(games: HostedGames): string[] {
  return games.running().map(({ session }) => session)
    .filter(({ log, steps }) => log.seats || steps > 0).map(({ id }) => id);
}

interface Opened {
  name: string;
  query: Record<string, string | undefined>;
  visitor: Guarded["Variables"]["visitor"];
}
