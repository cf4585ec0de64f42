// Middleware that rejects foreign or excessive requests.

import { isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import type { Visitor } from "../visitor.ts";
import type { VisitorCookies } from "./cookies.ts";
import type { Bindings } from "./http.ts";
import { MAX_REQUESTS, RateLimiter } from "./limits.ts";

/** Hono's environment type. `Variables` holds what the middleware here sets for the handlers. */
export interface AppEnv {
  Bindings: Bindings;
  Variables: {
    address: string;
    /** The server's public URL, if the request was made to it. */
    publicUrl: URL | undefined;
    visitor: Visitor;
    cookies: VisitorCookies;
  };
}

export interface ServerAddress {
  /** The name or address that the server listens on. */
  host: string;
  /** The server's public URL. Absent unless it is behind a reverse proxy. */
  url?: URL;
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
    c.set("publicUrl", forwarded || requestUrl.host === url?.host ? url : undefined);
    await next();
  };
}
