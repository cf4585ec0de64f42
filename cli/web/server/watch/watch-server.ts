// `serve --watch`. It stands in front of the usual server, and takes over the play pages of the
// author's games, so that none of those games can rank.

import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import {
  loadOwnGames,
  MODULE,
  moduleFor,
  ownModules,
  requireModule,
} from "../../../../bench/load-game.ts";
import { describeProblem, type Problem } from "../../../../bench/watch/problem.ts";
import { InputError, messageOf } from "../../../../games/core/errors.ts";
import { Database } from "../../../../replays/store/db/database.ts";
import { bundle } from "../../bundle.ts";
import { lowerSyntax } from "../../compatibility.ts";
import { CONTENT_SECURITY_POLICY } from "../../pages/document.tsx";
import { page } from "../../pages/layout.tsx";
import { WATCH_STYLE, watchPage } from "../../pages/watch.tsx";
import { CLOSED } from "../../protocol.ts";
import type { GameRegistry } from "../../registry.ts";
import { Assets } from "../bodies.ts";
import { identifyVisitor } from "../cookies.ts";
import { type AppEnv, guard } from "../guard.ts";
import type { Bindings } from "../http.ts";
import { SocketLimiter } from "../limits.ts";
import { closeOnError } from "../socket.ts";
import type { Supervisor } from "../supervisor.ts";
import { HostedWatches } from "./hosted-watches.ts";
import { WatchedModule } from "./watched-module.ts";

const SCRIPT = `import "reprise/cli/web/client/polyfills/methods.ts";
  import "reprise/cli/web/client/polyfills/unicode-sets.ts";
  import { playWatched } from "reprise/cli/web/client/watch.tsx";
  playWatched();`;

/** Shows the author's terminal what has happened. */
export interface WatchOutput {
  problem(problem: Problem): void;
  reloaded(path: string): void;
}

export class WatchServer implements Disposable {
  readonly #modules: WatchedModule[];
  /** The module of each game, under every id that it has had. */
  readonly #byId = new Map<string, WatchedModule>();
  readonly #script = bundle(SCRIPT).then(lowerSyntax);
  readonly #sockets = new SocketLimiter();
  readonly #cleanup = new DisposableStack();
  #games: HostedWatches | undefined;
  /** Whether the other pages, such as replays, still have an earlier version of a game. */
  #isStale = false;
  #refreshed = Promise.resolve();

  /** Starts to load the modules among `names`, and those in `REPRISE_GAMES`. */
  static async open(names: readonly string[], output: WatchOutput): Promise<WatchServer> {
    const given = (await Promise.all(names.map(moduleFor))).filter((name) => MODULE.test(name));
    const paths = [...new Set([...given, ...ownModules()])];
    if (paths.length === 0) {
      throw new InputError("--watch needs a game's module to watch, as in --game game.ts");
    }
    paths.forEach(requireModule);
    return new WatchServer(paths, output);
  }

  private constructor(paths: string[], readonly output: WatchOutput) {
    // A failure to build is thrown by `serve`.
    this.#script.catch(() => {});
    this.#modules = paths.map((path) =>
      this.#cleanup.use(new WatchedModule(path, (module) => this.#onLoad(module)))
    );
  }

  /** Resolves once every module has loaded, which may take a save that mends one. */
  get loaded(): Promise<unknown> {
    return Promise.all(this.#modules.map(({ loaded }) => loaded));
  }

  /** Returns the handler of every request. `openRegistry` loads the games as they are now. */
  async serve(
    path: string,
    supervisor: Supervisor,
    openRegistry: () => Promise<GameRegistry>,
  ): Promise<(request: Request, bindings: Bindings) => Response | Promise<Response>> {
    const { settings } = supervisor;
    for (const { game, names } of await loadOwnGames(this.#modules.map(({ path }) => path))) {
      const module = this.#modules.find(({ path }) => path === names[0])!;
      if (!this.#byId.has(game.id)) this.#byId.set(game.id, module);
    }
    const db = this.#cleanup.use(new Database(path, "write"));
    this.#games = this.#cleanup.use(new HostedWatches(db, this.output.problem));
    const script = await this.#script;
    const assets = new Assets();

    const own = new Hono<AppEnv>();
    own.use(guard(settings));
    own.use(secureHeaders({ referrerPolicy: "same-origin", strictTransportSecurity: false }));
    own.get("/assets/watch.js", (c) => assets.send(c, "text/javascript", script));
    own.get("/assets/watch.css", (c) => assets.send(c, "text/css", WATCH_STYLE));
    own.get("/play/:name", identifyVisitor(db), (c) => {
      const module = this.#moduleAt(c)!;
      if (c.env.upgrade) return this.#openSocket(c, module, supervisor);
      const { games, site } = supervisor.settings.registry;
      const route = c.req.path.slice(1);
      const context = { route, games, site, db, query: {}, visitor: c.var.visitor };
      return c.html(page(context, watchPage(module.game!)), 200, {
        "Content-Security-Policy": `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
        "Cache-Control": "no-store",
      });
    });

    const app = new Hono<AppEnv>();
    app.get("/assets/:name{watch\\.(?:js|css)}", (c) => own.fetch(c.req.raw, c.env));
    app.get("/play/:name", (c, next) => this.#moduleAt(c) ? own.fetch(c.req.raw, c.env) : next());
    app.all("*", async (c) => {
      // Building a game's script takes seconds, so that waits until another page is asked for.
      if (this.#isStale && !c.env.upgrade && !/^\/(assets\/|favicon)/.test(c.req.path)) {
        this.#isStale = false;
        this.#refreshed = this.#refreshed
          .then(async () => supervisor.restart(await openRegistry()))
          .catch((error) => settings.reportError(messageOf(error)));
      }
      await this.#refreshed;
      return supervisor.fetch(c.req.raw, c.env);
    });
    return app.fetch;
  }

  [Symbol.dispose](): void {
    this.#cleanup.dispose();
  }

  #moduleAt(c: Context<AppEnv>): WatchedModule | undefined {
    return this.#byId.get(c.req.param("name")!.toLowerCase());
  }

  #onLoad(module: WatchedModule): void {
    const { game, error, path, loads } = module;
    if (error) this.output.problem(describeProblem(error));
    else if (loads > 1) this.output.reloaded(path);
    if (!this.#games) return;
    this.#isStale ||= !error;
    if (!this.#byId.has(game!.id)) this.#byId.set(game!.id, module);
    this.#games.update();
  }

  #openSocket(c: Context<AppEnv>, module: WatchedModule, { settings }: Supervisor): Response {
    const { visitor, address } = c.var;
    const query = c.req.query();
    // Behind a proxy, anyone's request may seem to come from this machine.
    const isAuthor = /^(127\.|::1$|::ffff:127\.)/.test(address) && !settings.url &&
      !c.req.header("X-Forwarded-For") && !c.req.header("Forwarded");
    c.env.upgrade!((socket) => {
      const release = this.#sockets.acquire(address, visitor.guest);
      if (!release) return socket.close(CLOSED.later, "Too many games are open. Close a tab.");
      socket.addEventListener("close", release);
      try {
        const tab = { socket, isAuthor, narrow: query.narrow !== undefined };
        this.#games!.connect(module, visitor, query, tab);
      } catch (error) {
        closeOnError(error, [socket], settings.reportError);
      }
    });
    // This is never sent, as the handshake has answered the request.
    return c.body(null);
  }
}
