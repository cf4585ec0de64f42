// Decides what may be seen of a session.

import { type Game, gameWithRules } from "../../games/core/game.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Header } from "../../replays/session/header.ts";
import { isDecided, type Summary } from "../../replays/session/log.ts";
import { challengeOf, isSecret } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { sharesOpenSeed } from "../../replays/store/sessions/watchable.ts";

/**
 * Returns whether the first ask is a tick. A page runs such a game itself, so it knows the seed.
 */
export function isRealTime(game: Game, header: Header): boolean {
  return new SessionEngine(gameWithRules(game, header.rules), header, { rows: false }).ask.kind ===
    "tick";
}

/**
 * Returns whether a session's seed, draws and checkpoints must be withheld, which is so while a
 * game of prompts is unfinished. A challenge's round is never sealed: {@link whyWithheld} hides all
 * of it while the challenge is open, and it has no secrets afterwards.
 */
export function isSealed(db: Database, game: Game, session: Summary): boolean {
  return !isDecided(session) && !isRealTime(game, session) && !challengeOf(db, session.id);
}

/**
 * Returns a sentence that says why a session cannot be shown at all yet, or undefined if it can.
 */
export function whyWithheld(db: Database, game: Game, session: Summary): string | undefined {
  if (isSecret(db, session)) return "This game is secret until its challenge closes.";
  // A branch has its parent's seed, so its frames would reveal the parent's secrets.
  if (sharesOpenSeed(db, session) && !isRealTime(game, session)) {
    return "This game branched from one that is still being played, and is secret until that ends.";
  }
}
