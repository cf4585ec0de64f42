// What of a stored session may be sent to a page.

import { gzipSync } from "node:zlib";
import { type Game, underRules } from "../../games/game.ts";
import { Cursor } from "../../replays/cursor.ts";
import { shoot } from "../../replays/film.ts";
import type { Header } from "../../replays/header.ts";
import type { Log, Summary } from "../../replays/log.ts";
import { Session } from "../../replays/session.ts";
import { challengeOf, isSecret } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import { sharesOpenSeed } from "../../replays/store/served.ts";
import type { Reel } from "./protocol.ts";
import type { Shelved } from "./shelf.ts";

/** Whether a game begins with a tick. A page runs such a game itself, and so knows its seed. */
export function isRealTime(game: Game, header: Header): boolean {
  return new Session(underRules(game, header.rules), header, { rows: false }).ask.kind === "tick";
}

/**
 * An unfinished game of prompts keeps its seed, draws and checkpoints to itself. A round of a
 * challenge is withheld whole while that is open, and has nothing to keep afterwards.
 */
export function isSealed(db: Database, game: Game, session: Summary): boolean {
  return session.ending === null && !isRealTime(game, session) && !challengeOf(db, session.id);
}

/** Why not even a session's pictures may be shown yet, as a sentence, if that is so. */
export function whyWithheld(db: Database, game: Game, session: Summary): string | undefined {
  if (isSecret(db, session)) return "This game is secret until its challenge closes.";
  // A branch has its parent's seed, so its pictures would give the parent's secrets away.
  if (sharesOpenSeed(db, session) && !isRealTime(game, session)) {
    return "This game branched from one that is still being played, and is secret until that ends.";
  }
}

/** Only what a recording holds, less what the page can make again. */
export function bare(log: Log): Log {
  const { unranked: _, imported: __, ...plain } = log as Log & Record<string, unknown>;
  return { ...plain, draws: [], checkpoints: [] };
}

/** The reel of a session that verifies, packed for a page. */
export function packReel({ game, inPage }: Shelved, log: Log, sealed: boolean): string {
  const reel: Reel = { log: bare(log), sealed };
  if (sealed || !inPage) {
    reel.film = shoot(new Cursor(underRules(game, log.rules), log), 0);
    const { draws, checkpoints } = log;
    Object.assign(reel.log, sealed ? { seed: 0 } : { draws, checkpoints });
  }
  return gzipSync(JSON.stringify(reel)).toString("base64");
}
