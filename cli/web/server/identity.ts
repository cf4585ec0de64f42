// Checks that the visitor who opened a socket has not since logged out or been replaced. A socket's
// cookies are read only when it opens, so the form handlers record each login and logout here.

import type { Player } from "../../../replays/session/names.ts";
import { hasExpired, loggedIn } from "../../../replays/store/club/logins.ts";
import { currentName } from "../../../replays/store/club/renames.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { Link } from "../protocol.ts";
import type { Visitor } from "../visitor.ts";
import { ExpiringMap } from "./expiring-map.ts";
import { DisconnectError } from "./socket.ts";

export type IdentityChange =
  /** The visitor has logged out, or as a guest has left. */
  | { kind: "left" }
  /** Another player has logged in over the visitor's login. */
  | { kind: "displaced" }
  /** The same player has a new login, as after changing their password. */
  | { kind: "renewed"; login: string }
  /** A guest has logged in. */
  | { kind: "loggedIn" };

/** Every socket is checked every few seconds, so a change is not needed for long. */
const changes = new ExpiringMap<IdentityChange>(60_000);

const keyOf = ({ guest, login }: Visitor): string => `${guest} ${login ?? ""}`;

/** Notes what a form has done to `visitor`, for their open sockets to find. */
export function noteChange(visitor: Visitor, change: IdentityChange): void {
  changes.set(keyOf(visitor), change);
  // The browser may also have a game open from before it logged in.
  const isGone = change.kind === "left" || change.kind === "displaced";
  if (isGone) changes.set(keyOf({ ...visitor, login: undefined }), change);
}

/** Whether the browser of a guest's socket has just logged in. */
export function hasJustLoggedIn(visitor: Visitor): boolean {
  return changes.get(keyOf(visitor))?.kind === "loggedIn";
}

/** Returns a link from a play page to the login form, which then leads to the route `then`. */
export function logInLink(then: string): Link {
  return { label: "Log in", href: `../login?${new URLSearchParams({ then })}` };
}

/**
 * Returns the present name of a socket's player, or undefined for a guest. Throws a
 * `DisconnectError` if they have gone or been logged out, with a link to log in and go to `route`.
 */
export function requireIdentity(db: Database, visitor: Visitor, route: string): Player | undefined {
  const change = changes.get(keyOf(visitor));
  const home = { label: "Back to the games", href: "../" };
  if (visitor.login === undefined) {
    if (change?.kind !== "left" && change?.kind !== "displaced") return;
    throw new DisconnectError("The guest who opened this page has left this browser.", [home]);
  }
  if (change?.kind === "renewed") {
    visitor.login = change.login;
    return requireIdentity(db, visitor, route);
  }
  const account = loggedIn(db, visitor.login);
  if (account) return { name: account.name, city: account.city };
  if (!currentName(db, visitor.player!, Date.now())) {
    throw new DisconnectError("You are logged out: the organiser has removed your account.", [
      home,
    ]);
  }
  const why = change?.kind === "left"
    ? "You have logged out."
    : change?.kind === "displaced"
    ? "You have been logged out, because another player has logged in on this browser."
    : hasExpired(db, visitor.login)
    ? "You have been logged out, because your login was 30 days old."
    : "You have been logged out, because your password has been changed.";
  throw new DisconnectError(`${why} Your games are kept: log in to go on.`, [logInLink(route)]);
}
