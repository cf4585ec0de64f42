// The server's routes. A request's path is never used as a file path.

import { type Context, Hono } from "hono";
import { etag } from "hono/etag";
import { secureHeaders } from "hono/secure-headers";
import { messageOf } from "../../../games/core/errors.ts";
import { hasSeats } from "../../../games/core/game.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { CONTENT_SECURITY_POLICY, STYLE } from "../pages/document.tsx";
import { type PageContext, scriptPath } from "../pages/layout.tsx";
import { CLOSED } from "../protocol.ts";
import type { GameRegistry } from "../registry.ts";
import { Assets, sendBody } from "./bodies.ts";
import { newSession, ownSession } from "./choose-session.ts";
import { identifyVisitor } from "./cookies.ts";
import { formRoutes } from "./forms.ts";
import { type AppEnv, guard, type ServerAddress } from "./guard.ts";
import type { HostedGames } from "./hosted-games.ts";
import { SocketLimiter } from "./limits.ts";
import { followLobby } from "./lobby-listing.ts";
import type { Lobby } from "./lobby.ts";
import { type PageWorker, threadFor } from "./pages.ts";
import { closeOnError, DisconnectError, type ErrorReporter } from "./socket.ts";
import { Spectators } from "./spectators.ts";

export interface AppOptions extends ServerAddress {
  db: Database;
  registry: GameRegistry;
  pages: PageWorker;
  games: HostedGames;
  lobby: Lobby;
  reportError: ErrorReporter;
  /** The code that a visitor must enter to register. Absent if anyone may register. */
  code?: string;
}

export function buildApp(options: AppOptions): Hono<AppEnv> {
  const { db, registry, pages, games, lobby, reportError } = options;
  const sockets = new SocketLimiter();
  const spectators = new Spectators(options);
  const assets = new Assets();

  /** Makes a handler that upgrades WebSocket requests, and passes others to the next handler. */
  const onSocket =
    (open: (socket: WebSocket, request: SocketRequest) => void | Promise<void>) =>
    (c: Context<AppEnv>, next: () => Promise<void>): Response | Promise<void> => {
      if (c.req.header("Upgrade")?.toLowerCase() !== "websocket") return next();
      const { upgrade } = c.env;
      if (!upgrade) return c.text("A WebSocket's request needs Connection: Upgrade.\n", 400);
      const request = { name: c.req.param("name")!, query: c.req.query(), visitor: c.var.visitor };
      const { address } = c.var;
      upgrade(async (socket) => {
        const release = sockets.acquire(address, request.visitor.guest);
        if (!release) {
          return socket.close(CLOSED.later, "Too many games are open. Close a tab, or wait.");
        }
        socket.addEventListener("close", release);
        try {
          await open(socket, request);
        } catch (error) {
          closeOnError(error, [socket], reportError);
        }
      });
      // This is never sent, as the handshake has answered the request.
      return c.body(null);
    };

  async function renderPage(
    c: Context<AppEnv>,
    refusal?: PageContext["refusal"],
  ): Promise<Response> {
    const route = c.req.path.slice(1);
    const { visitor, address } = c.var;
    const thread = threadFor(route, registry.games.map(({ game }) => game));
    const reply = await pages.get(thread, {
      route,
      query: c.req.query(),
      visitor,
      needsCode: options.code !== undefined,
      refusal,
    }, {
      // A client that keeps no cookies is a new guest at each request.
      client: c.req.header("Cookie") ? visitor.guest : address,
      signal: c.req.raw.signal,
    });
    if (reply.internalError) reportError(`/${route}: ${reply.internalError}`);
    return sendBody(c, reply, {
      "Content-Security-Policy": `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
      "Cache-Control": "no-store",
    });
  }

  const app = new Hono<AppEnv>();
  app.use(guard(options));
  // A page that has lost its socket asks this at its own address, to learn when the server is back.
  app.get("*", (c, next) => c.req.query("ping") === undefined ? next() : c.body(null, 204));
  app.use(identifyVisitor(db));
  app.get(
    "/play/:name",
    onSocket(async (socket, { name, visitor, query }) => {
      const entry = registry.find(name.toLowerCase());
      if (!entry) throw new DisconnectError("This server no longer has that game.");
      const connection = { socket, visitor, query, narrow: query.narrow !== undefined };
      if (hasSeats(entry.game)) return await lobby.join(entry, connection);
      const id = ownSession(db, entry.game, visitor, query);
      if (id) await games.resume(id, entry, 0, connection);
      else games.start(newSession(db, entry.game, visitor, query), entry, [connection]);
    }),
  );
  app.get("/lobby", onSocket((socket, { visitor }) => followLobby(socket, lobby, visitor)));
  app.get(
    "/sessions/:name",
    onSocket((socket, { query }) =>
      spectators.add(socket, query.session ?? "", Number(query.after))
    ),
  );

  // Under Hono's default policy, `no-referrer`, a browser would not send a form's Origin either.
  app.use(secureHeaders({ referrerPolicy: "same-origin", strictTransportSecurity: false }));
  app.get("/assets/:name", etag(), async (c, next) => {
    const path = c.req.path.slice(1);
    if (path === "assets/style.css") return assets.send(c, "text/css", STYLE);
    const [found] = [undefined, ...registry.games].filter((entry) => scriptPath(entry) === path)
      .map((entry) => registry.script(entry));
    return found ? assets.send(c, "text/javascript", await found) : next();
  });
  app.route("/", formRoutes(options, renderPage));
  app.get("*", (c) => renderPage(c));
  app.notFound((c) => c.text("This address takes no such request.\n", 405));
  app.onError((error, c) => {
    if ("getResponse" in error) return error.getResponse();
    // A request fails when its client leaves before its turn, and then nobody is there to answer.
    if (!c.req.raw.signal.aborted) reportError(`${c.req.path}: ${messageOf(error)}`);
    return c.text("The server has met an error.\n", 500);
  });
  return app;
}

interface SocketRequest {
  name: string;
  query: Record<string, string | undefined>;
  visitor: AppEnv["Variables"]["visitor"];
}
