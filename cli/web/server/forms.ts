// What the pages' forms do. Each leads on to another page, or shows its own again with a refusal.

import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { openAttempt } from "../../../replays/store/club/attempts.ts";
import { findChallenge } from "../../../replays/store/club/challenges.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { endLogin, LOGIN_MS } from "../../../replays/store/club/logins.ts";
import type { PageContext } from "../pages/layout.tsx";
import { HttpError, orBadRequest } from "../pages/error.tsx";
import type { GameRegistry } from "../registry.ts";
import { Accounts, type Form } from "./accounts.ts";
import { COOKIES, type Guarded, readGuestName, remember } from "./guard.ts";
import { MAX_FORM } from "./limits.ts";
import { retryWhileBusy } from "./saver.ts";

type Request = Context<Guarded>;

export function forms(
  { db, registry, code }: { db: Database; registry: GameRegistry; code?: string },
  show: (c: Request, refusal: PageContext["refusal"]) => Promise<Response>,
): Hono<Guarded> {
  const app = new Hono<Guarded>(), accounts = new Accounts(db, code);

  /** `act` gives the address to go on to. */
  function post(path: string, act: (c: Request, form: Form) => string | Promise<string>): void {
    app.post(path, bodyLimit({ maxSize: MAX_FORM }), async (c) => {
      const fields = new URLSearchParams(await c.req.text());
      const form: Form = (field) => fields.get(field) ?? "";
      try {
        return c.redirect(await act(c, form), 303);
      } catch (error) {
        if (!(error instanceof HttpError)) throw error;
        const { status, message } = error;
        return show(c, { status, message, name: form("name"), city: form("city") });
      }
    });
  }

  /** Keeps the login, and leads back to where the visitor was, if that is one of our pages. */
  function enter(c: Request, token: string): string {
    remember(c, COOKIES.login, token, LOGIN_MS / 1000);
    return /^(\w[\w-]*(\/[\w-]+)?)$/.exec(c.req.query("then") ?? "")?.[1] ?? "./";
  }

  post("/", (c, form) => {
    remember(
      c,
      COOKIES.name,
      orBadRequest("That name cannot be used", () => readGuestName(form("name"))),
    );
    return "./";
  });
  post("/register", async (c, form) => enter(c, await accounts.register(form, c.var.address)));
  post("/login", async (c, form) => enter(c, await accounts.logIn(form, c.var.visitor)));
  post("/me", async (c, form) => {
    const { visitor } = c.var, { login } = visitor;
    if (login === undefined) return "login";
    if (form("do") !== "logout") {
      enter(c, await accounts.changePassword(form, visitor));
      return "me?changed";
    }
    await retryWhileBusy(db, () => endLogin(db, login));
    remember(c, COOKIES.login, "", 0);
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
