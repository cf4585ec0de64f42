// Decides what may be seen of a session. The server's pages and sockets, take-overs, static sites
// and exported pages all ask `visibilityOf` or `visibilityOfStored`.

import { mayBeSecret } from "../../bench/eval/hidden.ts";
import { InputError } from "../../games/core/errors.ts";
import { type Game, versionOf } from "../../games/core/game.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Header } from "../../replays/session/header.ts";
import { canContinue, type Log, MAX_STEPS, type Summary } from "../../replays/session/log.ts";
import { challengeOf, isSecret } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { inputsBetween, runningWithSeed } from "../../replays/store/sessions/watchable.ts";

export type Visibility =
  /** Nothing may be seen. `reason` is a sentence for the visitor. */
  | { kind: "hidden"; reason: string }
  /**
   * A spectator's frames may be seen, but not the seed, the draws, the checkpoints, the notes, the
   * error or a seat's inputs.
   */
  | { kind: "sealed" }
  | { kind: "open" };

/**
 * Returns whether the first ask is a tick. A page runs such a game itself, so it knows the seed. A
 * game that cannot be set up has no ask.
 */
export function isRealTime(game: Game, header: Header): boolean {
  try {
    const version = versionOf(game, header.rules) ?? game;
    return new SessionEngine(version, header, { rows: false }).ask.kind === "tick";
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/**
 * Returns what anyone may see of `log`, which need not be stored in `db`. Frames give away what a
 * seed holds, so a session is judged by its seed, however it came by it.
 */
export function visibilityOf(db: Database, game: Game, log: Log): Visibility {
  return judge(db, game, log, () => isStartOfStored(db, log));
}

/** Like {@link visibilityOf}, for a session that was read from `db`. It reads none of its steps. */
export function visibilityOfStored(db: Database, game: Game, session: Summary): Visibility {
  return judge(db, game, session, () => canContinue(session));
}

/** `isStoredOne` tells whether `log` shows no more than the running session with its id does. */
function judge(db: Database, game: Game, log: Summary, isStoredOne: () => boolean): Visibility {
  if (isSecret(db, log)) {
    return { kind: "hidden", reason: "This game is secret until its challenge closes." };
  }
  const hasSecrets = !isRealTime(game, log);
  const running = runningWithSeed(db, log).filter((other) => hasSecrets || other.game !== log.game);
  if (running.some(({ id }) => id !== log.id || !isStoredOne())) {
    const reason =
      "This game has the seed of one that is still being played, and is secret until that ends.";
    return { kind: "hidden", reason };
  }
  // A seed that was chosen is known already, but the seats of a match also hide their answers.
  const isRunning = running.length > 0 ||
    (canContinue(log) && (log.freshSeed || !!log.seats || isInHiddenBatch(log)) &&
      // A game that counts in a contest is over, even if it stopped at the step cap.
      !challengeOf(db, log.id)?.bots);
  return { kind: hasSecrets && isRunning ? "sealed" : "open" };
}

/** A batch stores a slow game as it goes, and does not mark a `--hidden` seed as fresh. */
function isInHiddenBatch({ origin, stopped, seed }: Summary): boolean {
  return origin === "bot" && stopped === null && mayBeSecret(seed);
}

/** Whether `log` is unfinished, and the stored session with its id has played all its inputs. */
function isStartOfStored(db: Database, log: Log): boolean {
  const stored = inputsBetween(db, log.id, 0, MAX_STEPS);
  return log.inputs.every(([, input], i) => input === stored[i]?.[1]) && canContinue(log);
}
