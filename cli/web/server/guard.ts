// Middleware that rejects foreign or excessive requests, and identifies the visitor.

import { isIP } from "node:net";
import { hostname } from "node:os";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { InputError } from "../../../games/core/errors.ts";
import { digest } from "../../../replays/session/digest.ts";
import { readName } from "../../../replays/session/names.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { GUEST, type Visitor } from "../visitor.ts";
import { MAX_REQUESTS, RateLimiter } from "./limits.ts";

/** Hono's environment type. `Variables` holds what the middleware here sets for the handlers. */
export interface AppEnv {
  Bindings: { remoteAddr: Deno.NetAddr };
  Variables: { address: string; visitor: Visitor; secure: boolean };
}

export interface ServerAddress {
  /** The name or address that the server listens on. */
  host: string;
  /** The server's public URL. Absent unless it is behind a reverse proxy. */
  url?: URL;
}

const YEAR_S = 365 * 24 * 3600;

export function writeCookie(
  c: Context<AppEnv>,
  name: string,
  value: string,
  maxAge = YEAR_S,
): void {
  setCookie(c, name, value, { httpOnly: true, sameSite: "Lax", secure: c.var.secure, maxAge });
}

/**
 * Returns middleware that rejects a request from another site's page (by its Origin header) or for
 * an unknown host name (by its Host header, against DNS rebinding). It also rate-limits each client
 * address.
 */
export function guard({ host, url }: ServerAddress): MiddlewareHandler<AppEnv> {
  const names = ["localhost", host, hostname(), `${hostname()}.local`, url?.hostname]
    .map((name) => name?.toLowerCase());
  const requests = new RateLimiter(MAX_REQUESTS);
  return async (c, next) => {
    const requestUrl = new URL(c.req.url);
    const origin = c.req.header("Origin");
    if (
      !names.includes(requestUrl.hostname) && !isIP(requestUrl.hostname.replace(/^\[|\]$/g, ""))
    ) {
      return c.text(
        "This server does not go by that name. Its organiser can add one with --url.\n",
        403,
      );
    }
    if (origin !== undefined && origin !== requestUrl.origin && origin !== url?.origin) {
      return c.text(
        "This server answers only its own pages. Behind a proxy, it needs --url.\n",
        403,
      );
    }
    // X-Forwarded-For is trusted only from a proxy on this machine. The proxy appends the address
    // that it saw, so only the last entry is reliable.
    const peer = c.env.remoteAddr.hostname;
    const forwarded = url && /^(127\.|::1$)/.test(peer) && c.req.header("X-Forwarded-For");
    const address = forwarded ? forwarded.split(",").at(-1)!.trim() : peer;
    if (!requests.take(address)) {
      return c.text("Too many requests. Wait a few seconds.\n", 429, { "Retry-After": "10" });
    }
    c.set("address", address);
    c.set("secure", url?.protocol === "https:" && (!!forwarded || requestUrl.host === url.host));
    await next();
  };
}

export const COOKIES = { guest: "reprise_guest", name: "reprise_name", login: "reprise_login" };

/**
 * Returns middleware that sets `visitor`. A guest and a login are each identified by a random
 * cookie, and the database stores only its hash.
 */
export function identifyVisitor(db: Database): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    const existingToken = getCookie(c, COOKIES.guest);
    const token = existingToken ?? crypto.randomUUID();
    const login = getCookie(c, COOKIES.login);
    const account = login && loggedIn(db, login);
    c.set("visitor", {
      guest: digest("guest", token),
      name: guestNameOrDefault(getCookie(c, COOKIES.name)),
      ...account && { login, player: { name: account.name, city: account.city } },
    });
    if (existingToken === undefined) writeCookie(c, COOKIES.guest, token);
    await next();
  };
}

/** Validates a guest's name. A comma is refused, as it could pass for a player's "NAME, CITY". */
export function readGuestName(typed: string): string {
  if (typed.normalize("NFKC").includes(",")) throw new InputError("it cannot hold a comma");
  return readName(typed);
}

function guestNameOrDefault(cookie = ""): string {
  try {
    return readGuestName(cookie);
  } catch {
    return GUEST;
  }
}
