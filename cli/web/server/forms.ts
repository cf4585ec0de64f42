// The handlers of the pages' forms. Each redirects on success, or renders the form's page again
// with the reason for the refusal.

import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { openAttempt } from "../../../replays/store/club/attempts.ts";
import { findChallenge } from "../../../replays/store/club/challenges.ts";
import { endLogin, LOGIN_MS } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { HttpError, orBadRequest } from "../errors.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { GameRegistry } from "../registry.ts";
import { Accounts, type Form } from "./accounts.ts";
import { type AppEnv, COOKIES, readGuestName, writeCookie } from "./guard.ts";
import { MAX_FORM_BYTES } from "./limits.ts";
import { retryWhileBusy } from "./saver.ts";

type RequestContext = Context<AppEnv>;

export function formRoutes(
  { db, registry, code }: { db: Database; registry: GameRegistry; code?: string },
  renderPage: (c: RequestContext, refusal: PageContext["refusal"]) => Promise<Response>,
): Hono<AppEnv> {
  const app = new Hono<AppEnv>();
  const accounts = new Accounts(db, code);

  /** Adds a POST route. `handle` returns the URL to redirect to, or throws an `HttpError`. */
  function post(
    path: string,
    handle: (c: RequestContext, form: Form) => string | Promise<string>,
  ): void {
    app.post(path, bodyLimit({ maxSize: MAX_FORM_BYTES }), async (c) => {
      const fields = new URLSearchParams(await c.req.text());
      const form: Form = (field) => fields.get(field) ?? "";
      try {
        return c.redirect(await handle(c, form), 303);
      } catch (error) {
        if (!(error instanceof HttpError)) throw error;
        const { status, message } = error;
        return renderPage(c, { status, message, name: form("name"), city: form("city") });
      }
    });
  }

  /**
   * Sets the login cookie. Returns the URL to redirect to: the `then` parameter if it is a route of
   * this site, or else the home page.
   */
  function finishLogin(c: RequestContext, token: string): string {
    writeCookie(c, COOKIES.login, token, LOGIN_MS / 1000);
    return /^(\w[\w-]*(\/[\w-]+)?)$/.exec(c.req.query("then") ?? "")?.[1] ?? "./";
  }

  post("/", (c, form) => {
    writeCookie(
      c,
      COOKIES.name,
      orBadRequest("That name cannot be used", () => readGuestName(form("name"))),
    );
    return "./";
  });
  post(
    "/register",
    async (c, form) => finishLogin(c, await accounts.register(form, c.var.address)),
  );
  post("/login", async (c, form) => finishLogin(c, await accounts.logIn(form, c.var.visitor)));
  post("/me", async (c, form) => {
    const { visitor } = c.var;
    const { login } = visitor;
    if (login === undefined) return "login";
    if (form("do") !== "logout") {
      finishLogin(c, await accounts.changePassword(form, visitor));
      return "me?changed";
    }
    await retryWhileBusy(db, () => endLogin(db, login));
    writeCookie(c, COOKIES.login, "", 0);
    return "./";
  });
  post("/challenges/:name", async (c) => {
    const { player } = c.var.visitor;
    const challenge = findChallenge(
      db,
      c.req.param("name")!,
      registry.games.map(({ game }) => game),
    );
    const game = challenge && registry.find(challenge.game)?.game;
    if (!game) throw new HttpError(404, "This server does not have that challenge's game.");
    if (!player) return `../login?then=challenges/${challenge.slug}`;
    const { session } = await retryWhileBusy(
      db,
      () => orBadRequest("No round can be played", () => openAttempt(db, game, challenge, player)),
    );
    return `../play/${game.id}?session=${session}`;
  });
  return app;
}
