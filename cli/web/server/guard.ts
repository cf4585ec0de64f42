// Who a request comes from, and whether it was meant for this server.

import { isIP } from "node:net";
import { hostname } from "node:os";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { InputError } from "../../../games/core/errors.ts";
import { digest } from "../../../replays/session/digest.ts";
import { readName } from "../../../replays/session/names.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import { GUEST, type Visitor } from "../visitor.ts";
import { MAX_REQUESTS, RateLimiter } from "./limits.ts";

/** What the guard has learnt of a request, for the handlers. */
export interface Guarded {
  Bindings: { remoteAddr: Deno.NetAddr };
  Variables: { address: string; visitor: Visitor; secure: boolean };
}

export interface Reach {
  /** The name or address that the server listens on. */
  host: string;
  /** Where a reverse proxy makes it public. */
  url?: URL;
}

const YEAR_S = 365 * 24 * 3600;

export function remember(c: Context<Guarded>, name: string, value: string, maxAge = YEAR_S): void {
  setCookie(c, name, value, { httpOnly: true, sameSite: "Lax", secure: c.var.secure, maxAge });
}

/**
 * Refuses another site's pages, which a browser names in Origin, and another site's name that has
 * been pointed at this machine, which it gives as Host.
 */
export function guard({ host, url }: Reach): MiddlewareHandler<Guarded> {
  const names = ["localhost", host, hostname(), `${hostname()}.local`, url?.hostname]
    .map((name) => name?.toLowerCase());
  const requests = new RateLimiter(MAX_REQUESTS);
  return async (c, next) => {
    const own = new URL(c.req.url), origin = c.req.header("Origin");
    if (!names.includes(own.hostname) && !isIP(own.hostname.replace(/^\[|\]$/g, ""))) {
      return c.text(
        "This server does not go by that name. Its organiser can add one with --url.\n",
        403,
      );
    }
    if (origin !== undefined && origin !== own.origin && origin !== url?.origin) {
      return c.text(
        "This server answers only its own pages. Behind a proxy, it needs --url.\n",
        403,
      );
    }
    // Only a proxy on this machine is believed, and it puts the address that it saw last.
    const peer = c.env.remoteAddr.hostname;
    const forwarded = url && /^(127\.|::1$)/.test(peer) && c.req.header("X-Forwarded-For");
    const address = forwarded ? forwarded.split(",").at(-1)!.trim() : peer;
    if (!requests.take(address)) {
      return c.text("Too many requests. Wait a few seconds.\n", 429, { "Retry-After": "10" });
    }
    c.set("address", address);
    c.set("secure", url?.protocol === "https:" && (!!forwarded || own.host === url.host));
    await next();
  };
}

export const COOKIES = { guest: "reprise_guest", name: "reprise_name", login: "reprise_login" };

/** A guest and a login are each known by a random cookie, of which the database holds a hash. */
export function identify(db: Database): MiddlewareHandler<Guarded> {
  return async (c, next) => {
    const known = getCookie(c, COOKIES.guest), token = known ?? crypto.randomUUID();
    const login = getCookie(c, COOKIES.login), account = login && loggedIn(db, login);
    c.set("visitor", {
      guest: digest("guest", token),
      name: nameIn(getCookie(c, COOKIES.name)),
      ...account && { login, player: { name: account.name, city: account.city } },
    });
    if (known === undefined) remember(c, COOKIES.guest, token);
    await next();
  };
}

/** With a comma, a guest's name could be read as a registered player's "NAME, CITY". */
export function readGuestName(typed: string): string {
  if (typed.normalize("NFKC").includes(",")) throw new InputError("it cannot hold a comma");
  return readName(typed);
}

function nameIn(cookie = ""): string {
  try {
    return readGuestName(cookie);
  } catch {
    return GUEST;
  }
}
