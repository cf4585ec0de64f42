// Identifies a visitor by their cookies. A browser sends a host's cookies to all its ports, so each
// database has cookie names of its own, and a server never writes another's.

import { realpathSync } from "node:fs";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { InputError } from "../../../games/core/errors.ts";
import { digest } from "../../../replays/session/digest.ts";
import { readName } from "../../../replays/session/names.ts";
import { loggedIn, LOGIN_MS } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { ownsAnything } from "../../../replays/store/sessions/owners.ts";
import { GUEST, type Visitor } from "../visitor.ts";
import type { AppEnv } from "./guard.ts";

/** `guest` and `login` are random tokens, of which the database stores only the hashes. */
type Kind = "guest" | "login" | "name" | "renamed";

const YEAR_S = 365 * 24 * 3600;
/** The most cookies of one kind that are looked up for one request. */
const MAX_CANDIDATES = 16;

/** Returns middleware that sets `cookies` and `visitor`. */
export function identifyVisitor(db: Database): MiddlewareHandler<AppEnv> {
  const suffix = digest(realpathSync(db.path)).slice(0, 8);
  return async (c, next) => {
    const cookies = new VisitorCookies(c, db, suffix);
    c.set("cookies", cookies);
    c.set("visitor", cookies.identify());
    await next();
  };
}

/**
 * The cookies of one request. One under another name is honoured, and copied, if this database
 * knows its token. So a visitor is still known after the database's file has moved, or if their
 * cookies have the unsuffixed names that older versions set.
 */
export class VisitorCookies {
  readonly #all: Record<string, string>;
  /** The part of the guest token that names the browser. It stays the same from guest to guest. */
  #browserToken = "";

  constructor(readonly c: Context<AppEnv>, readonly db: Database, readonly suffix: string) {
    this.#all = getCookie(c);
  }

  /** Identifies the browser, whoever is using it. */
  get browser(): string {
    return digest("browser", this.#browserToken);
  }

  /** The tokens that are logged in to this database, with that of this server's cookie first. */
  get logins(): string[] {
    return this.#candidates("login").filter((token) => loggedIn(this.db, token));
  }

  identify(): Visitor {
    const guestToken = this.#own("guest") ??
      this.#candidates("guest").find((token) => ownsAnything(this.db, digest("guest", token))) ??
      this.#all.reprise_guest ?? crypto.randomUUID();
    this.#browserToken = guestToken.split(".")[0];
    const [login] = this.logins;
    const account = login && loggedIn(this.db, login);
    if (this.#own("guest") === undefined) this.write("guest", guestToken);
    if (account && login !== this.#own("login")) this.#adoptLogin(login);
    return {
      guest: digest("guest", guestToken),
      name: guestNameOrDefault(this.#own("name") ?? this.#all.reprise_name),
      ...account && {
        login,
        player: { name: account.name, city: account.city },
        knownRenameMs: Number(this.#own("renamed")) || undefined,
      },
    };
  }

  /** Sets one of this server's cookies. An empty value deletes it. */
  write(kind: Kind, value: string): void {
    const maxAge = !value ? 0 : kind === "login" ? LOGIN_MS / 1000 : YEAR_S;
    this.#set(`reprise_${kind}_${this.suffix}`, value, this.#path, maxAge);
  }

  /** Makes the browser a new guest, with no login, name or games. */
  forgetVisitor(): void {
    this.write("guest", `${this.#browserToken}.${crypto.randomUUID()}`);
    this.write("name", GUEST);
    this.write("login", "");
    this.write("renamed", "");
  }

  get #path(): string {
    return this.c.var.publicUrl?.pathname.replace(/(.)\/$/, "$1") ?? "/";
  }

  #adoptLogin(token: string): void {
    this.write("login", token);
    // The unsuffixed cookie is sent to the whole host, which may serve other sites.
    if (this.#path !== "/" && token === this.#all.reprise_login) {
      this.#set("reprise_login", "", "/", 0);
    }
  }

  #set(name: string, value: string, path: string, maxAge: number): void {
    const secure = this.c.var.publicUrl?.protocol === "https:";
    setCookie(this.c, name, value, { httpOnly: true, sameSite: "Lax", secure, path, maxAge });
  }

  #own(kind: Kind): string | undefined {
    return this.#all[`reprise_${kind}_${this.suffix}`];
  }

  /** Returns the values of every server's cookie of a kind, with this server's first. */
  #candidates(kind: Kind): string[] {
    const names = Object.keys(this.#all).filter((name) => name.startsWith(`reprise_${kind}`));
    const values = [this.#own(kind) ?? [], names.map((name) => this.#all[name])].flat();
    return [...new Set(values)].slice(0, MAX_CANDIDATES);
  }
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
