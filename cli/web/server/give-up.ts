// The handler of the form that gives up a session.

import type { Database } from "../../../replays/store/db/database.ts";
import { giveUp } from "../../../replays/store/sessions/give-up.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { seatToGiveUp } from "../../../replays/store/sessions/unfinished.ts";
import { HttpError, orBadRequest } from "../errors.ts";
import type { GameRegistry } from "../registry.ts";
import { ownerOf, type Visitor } from "../visitor.ts";
import type { Form } from "./accounts.ts";
import { retryWhileBusy } from "./saver.ts";

/** The routes that have the form, apart from the home page. */
const ROUTES = ["me", "lobby", "sessions"];

/** Gives up one of the visitor's own sessions, and returns the address of the form's page. */
export async function giveUpOwn(
  db: Database,
  registry: GameRegistry,
  visitor: Visitor,
  form: Form,
): Promise<string> {
  const session = summaryOf(db, form("session"));
  const game = session && registry.find(session.game)?.game;
  if (!game) throw new HttpError(404, "That game is not on this server.");
  const seat = seatToGiveUp(db, session, ownerOf(visitor));
  if (seat === undefined) {
    throw new HttpError(403, "That game is someone else's, or you have been logged out.");
  }
  await retryWhileBusy(
    db,
    () => orBadRequest("That game was not given up", () => giveUp(db, game, session.id, seat)),
  );
  const route = ROUTES.includes(form("route")) ? form("route") : "./";
  const query = new URLSearchParams(form("query")).toString();
  return query ? `${route}?${query}` : route;
}
