// The handlers of the pages' forms. Each redirects on success, or renders the form's page again
// with the reason for the refusal.

import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { crashedSession } from "../../../replays/session/crash.ts";
import { digest } from "../../../replays/session/digest.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import { playerKey } from "../../../replays/session/names.ts";
import { nextRound, openAttempt } from "../../../replays/store/club/attempts.ts";
import { findChallenge, findPastDaily } from "../../../replays/store/club/challenges.ts";
import { endLogin, loggedIn } from "../../../replays/store/club/logins.ts";
import { lastRenamedMs } from "../../../replays/store/club/renames.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { HttpError, orBadRequest } from "../errors.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { GameRegistry } from "../registry.ts";
import { Accounts, type Form } from "./accounts.ts";
import { readGuestName } from "./cookies.ts";
import { secretAdvice } from "./crashes.ts";
import { ExpiringMap } from "./expiring-map.ts";
import { giveUpOwn } from "./give-up.ts";
import type { AppEnv } from "./guard.ts";
import type { HostedGames } from "./hosted-games.ts";
import { noteChange } from "./identity.ts";
import { MAX_FORM_BYTES } from "./limits.ts";
import { retryWhileBusy } from "./saver.ts";
import type { ErrorReporter } from "./socket.ts";
import { storageTrouble } from "./storage-trouble.ts";

type RequestContext = Context<AppEnv>;

interface Login {
  token: string;
  /** Whether it has ended another player's login on the same browser. */
  hasDisplaced: boolean;
}

/** Matches the routes of this site that a form may lead to. */
const RETURN_ROUTE = /^\w[\w-]*(\/[\w-]+)?(\?session=[\w-]+)?$/;
/** For this long, a form that has logged someone in is answered the same if it comes again. */
const REPEAT_MS = 60_000;

export function formRoutes(
  { db, registry, games, code, reportError }: {
    db: Database;
    registry: GameRegistry;
    games: Pick<HostedGames, "refresh" | "keepCrash">;
    code?: string;
    reportError: ErrorReporter;
  },
  renderPage: (c: RequestContext, refusal: PageContext["refusal"]) => Promise<Response>,
): Hono<AppEnv> {
  const app = new Hono<AppEnv>();
  const accounts = new Accounts(db, code);
  const recentLogins = new ExpiringMap<Promise<Login | undefined>>(REPEAT_MS);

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
        const { status, message } = refusalFor(c, error);
        return renderPage(c, { status, message, name: form("name"), city: form("city") });
      }
    });
  }

  /**
   * Returns what the visitor is told of an error. Throws the error if it is not an expected one.
   */
  function refusalFor(c: RequestContext, error: unknown): HttpError {
    if (error instanceof HttpError) return error;
    if (!(error instanceof StorageError)) throw error;
    reportError(`${c.req.path}: ${error.message}`);
    const advice = "Tell the organiser, and try again later.";
    return new HttpError(503, `${storageTrouble(error)}, so that could not be saved. ${advice}`);
  }

  /** Says why a round did not begin. A crash's message is left out, as it may hold a draw. */
  async function refuseRound(error: unknown): Promise<never> {
    const crashed = crashedSession(error);
    if (!crashed) {
      return orBadRequest("No round can be played", () => {
        throw error;
      });
    }
    await games.keepCrash(crashed);
    const what = "The game crashed while setting this round up, so your attempt has not been used.";
    throw new HttpError(409, `${what} ${secretAdvice(crashed.id)}`);
  }

  /** Returns the `then` parameter if it is a route of this site, or else the home page. */
  function returnRoute(c: RequestContext): string {
    return RETURN_ROUTE.exec(c.req.query("then") ?? "")?.[0] ?? "./";
  }

  /**
   * Logs the browser in with the token that `start` returns. After a double click a browser reads
   * only the second reply, so a form that comes again gets the first one's login, without `start`.
   */
  async function logIn(c: RequestContext, start: () => Promise<string>): Promise<void> {
    const { visitor, cookies } = c.var;
    const key = digest(visitor.guest, c.req.path, await c.req.text());
    const login = Promise.resolve(recentLogins.get(key)).then((earlier) =>
      earlier && loggedIn(db, earlier.token) ? earlier : replaceLogin(c, start)
    );
    recentLogins.set(key, login.catch(() => undefined));
    const { token, hasDisplaced } = await login;
    if (hasDisplaced) cookies.forgetVisitor();
    cookies.write("login", token);
  }

  /** Starts a login, ends any that the browser had, and tells its open games. */
  async function replaceLogin(c: RequestContext, start: () => Promise<string>): Promise<Login> {
    const { visitor, cookies: { logins } } = c.var;
    const token = await start();
    const hasDisplaced = visitor.player !== undefined &&
      playerKey(visitor.player) !== playerKey(loggedIn(db, token)!);
    if (hasDisplaced) noteChange(visitor, { kind: "displaced" });
    else if (visitor.login) noteChange(visitor, { kind: "renewed", login: token });
    else noteChange(visitor, { kind: "loggedIn" });
    await endLogins(logins);
    return { token, hasDisplaced };
  }

  async function endLogins(tokens: string[]): Promise<void> {
    for (const token of tokens) await retryWhileBusy(db, () => endLogin(db, token));
    games.refresh();
  }

  /** Leaves nothing of a player or a guest for the next person at the browser. */
  async function leave({ var: { visitor, cookies } }: RequestContext): Promise<string> {
    noteChange(visitor, { kind: "left" });
    // The cookies go first, so that the browser is logged out even if the disk is full.
    cookies.forgetVisitor();
    await endLogins(cookies.logins);
    return "./?left";
  }

  post("/", (c, form) => {
    if (form("do") === "leave") return leave(c);
    const name = orBadRequest("That name cannot be used", () => readGuestName(form("name")));
    c.var.cookies.write("name", name);
    return "./?saved#guest";
  });
  post("/register", async (c, form) => {
    await logIn(c, () => accounts.register(form, c.var.address));
    return returnRoute(c);
  });
  post("/login", async (c, form) => {
    await logIn(c, () => accounts.logIn(form, c.var.cookies.browser));
    return returnRoute(c);
  });
  post("/me", async (c, form) => {
    const { visitor: { player }, cookies } = c.var;
    if (form("do") === "logout") return leave(c);
    if (form("do") === "noted") {
      if (player) cookies.write("renamed", String(lastRenamedMs(db, player) ?? ""));
      return returnRoute(c);
    }
    await logIn(c, () => {
      if (player) return accounts.changePassword(form, player, cookies.browser);
      throw new HttpError(403, "You have been logged out, so your password was not changed.");
    });
    return "me?changed#password";
  });
  post("/sessions", (c, form) => giveUpOwn(db, registry, c.var.visitor, form));
  post("/challenges/:name", async (c, form) => {
    const { player } = c.var.visitor;
    const name = c.req.param("name")!;
    const offered = registry.games.map(({ game }) => game);
    const challenge = findChallenge(db, name, offered) ?? findPastDaily(db, name, offered);
    const game = challenge && registry.find(challenge.game)?.game;
    if (!game) throw new HttpError(404, "This server does not have that challenge's game.");
    if (challenge.bots) {
      throw new HttpError(400, "No round can be played: this contest is for bots.");
    }
    if (!challenge.open) {
      throw new HttpError(400, "No round can be played: this challenge has closed.");
    }
    if (!player) return `../login?then=challenges/${challenge.slug}`;
    const next = nextRound(db, challenge, player);
    if (next && form("round") && form("round") !== String(next.round)) {
      throw new HttpError(409, `Your next round is ${next.round}, so that button began nothing.`);
    }
    const { session } = await retryWhileBusy(db, () => openAttempt(db, game, challenge, player))
      .catch(refuseRound);
    return `../play/${game.id}?session=${session}`;
  });
  return app;
}
