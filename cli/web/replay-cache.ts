// What a server's thread keeps of the replays that it has served. An entry's key holds the
// session's summary as it is stored now, so a session that has been renamed or has ended is never
// found under an old one. The caller must first ask secrets.ts whether the session may be seen.

import type { Game } from "../../games/core/game.ts";
import { packFrames, renderRange, STEPS_PER_FETCH } from "../../replays/screen/rendered-frames.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { canContinue, type Log, type Summary } from "../../replays/session/log.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { inputsBetween } from "../../replays/store/sessions/watchable.ts";
import { LruCache } from "./lru-cache.ts";
import type { GameEntry } from "./registry.ts";
import { packServedReplay, replayGame, spectated } from "./replay-data.ts";
import { runInSlices } from "./time-slices.ts";

/** The size of each cache, roughly in bytes. */
const MAX_SIZE = 2 ** 24;
/** A shorter session is quick to pack again, and is not kept. */
const MIN_KEPT_STEPS = 200;
/**
 * The page of a session in play may be a hundredth of its steps behind, up to this many. Its socket
 * sends the rest.
 */
const MAX_STEPS_BEHIND = 200;

const packs = new LruCache<{ steps: number; text: string }>(MAX_SIZE, ({ text }) => text.length);
const frames = new LruCache<string>(MAX_SIZE / 2, (text) => 2 * text.length);
const cursors = new LruCache<Cursor>(MAX_SIZE / 2, cursorSize);

/**
 * Returns a key that stays the same while a session gains steps, and changes with anything else.
 */
export function cacheKey(session: Summary, ...more: unknown[]): string {
  const steps = canContinue(session) ? null : session.steps;
  const summary = {
    ...session,
    steps,
    inputs: null,
    draws: null,
    checkpoints: null,
    notes: undefined,
  };
  return JSON.stringify([summary, ...more]);
}

/**
 * Estimates a cursor's memory. The game's own state cannot be measured, so it gets an allowance.
 */
export function cursorSize({ log }: Cursor): number {
  return 50_000 + 100 * log.inputs.length;
}

/**
 * Returns a cursor whose log has the steps of `session`. That is `earlier`, with the new steps
 * added, unless it has more steps than are stored now.
 */
export function upToDateCursor(
  db: Database,
  game: Game,
  session: Summary,
  earlier: Cursor | undefined,
): Cursor {
  const { id, steps } = session;
  if (!earlier || earlier.log.steps > steps) {
    const inputs = inputsBetween(db, id, 0, steps);
    return new Cursor(game, { ...session, inputs, draws: [], checkpoints: [] });
  }
  for (const row of inputsBetween(db, id, earlier.log.steps, steps)) earlier.log.inputs.push(row);
  earlier.log.steps = steps;
  return earlier;
}

/** Returns the `replay` of a session's page. `load` is called only if none has been kept. */
export async function cachedReplay(
  entry: GameEntry,
  session: Summary,
  sealed: boolean,
  load: () => Log,
): Promise<string> {
  const { steps } = session;
  const key = cacheKey(session, sealed);
  const kept = packs.get(key);
  const oldest = steps - Math.min(steps / 100, MAX_STEPS_BEHIND);
  if (kept && kept.steps >= oldest && kept.steps <= steps) return kept.text;
  const log = load();
  const text = await runInSlices(packServedReplay(entry, log, sealed));
  // The session may have ended since its summary was read.
  if (log.steps >= MIN_KEPT_STEPS) packs.set(cacheKey(log, sealed), { steps: log.steps, text });
  return text;
}

/** Returns the `RenderedFrames` of one fetch, from step `first`, as JSON. */
export async function cachedFrames(
  db: Database,
  entry: GameEntry,
  session: Summary,
  sealed: boolean,
  first: number,
): Promise<string> {
  const last = Math.min(first + STEPS_PER_FETCH - 1, session.steps);
  const key = cacheKey(session, sealed), framesKey = cacheKey(session, sealed, first, last);
  const kept = frames.get(framesKey);
  if (kept) return kept;
  const game = replayGame(entry.game, session);
  const shown = sealed ? spectated(game, session) : game;
  const cursor = upToDateCursor(db, shown, session, cursors.take(key));
  const steps = await runInSlices(renderRange(cursor, first, last));
  const text = JSON.stringify(packFrames(first, steps));
  cursors.set(key, cursor);
  frames.set(framesKey, text);
  return text;
}
