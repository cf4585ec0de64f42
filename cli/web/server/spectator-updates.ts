// Makes the messages for a session's spectators. This runs in a worker thread.

import { type Game, gameWithRules } from "../../../games/core/game.ts";
import {
  listAsks,
  packAsks,
  packFrames,
  type RenderedStep,
  renderRange,
  STEPS_PER_FETCH,
} from "../../../replays/screen/rendered-frames.ts";
import type { Cursor } from "../../../replays/session/cursor.ts";
import { canContinue, type Summary } from "../../../replays/session/log.ts";
import type { Work } from "../../../replays/session/work.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { inputsBetween, notesBetween } from "../../../replays/store/sessions/watchable.ts";
import { LruCache } from "../lru-cache.ts";
import type { PageContext } from "../pages/layout.tsx";
import { statusText } from "../pages/session.tsx";
import { cacheKey, cursorSize, upToDateCursor } from "../replay-cache.ts";
import { spectated, spectatedInputs } from "../replay-data.ts";
import type { SpectatorUpdate } from "../replay-protocol.ts";
import { isRealTime, visibilityOfStored } from "../secrets.ts";
import { runInSlices } from "../time-slices.ts";

/**
 * A {@link SpectatorUpdate} as `json`, by the number of steps that its spectator has. A number
 * that is past the session's end has none.
 */
export type Progress = Map<number, { steps: number; isLast: boolean; json: string }>;

/** The most steps in one message. A tick is far smaller than a rendered step's ask. */
const MAX_SENT = { ticks: 20_000, rendered: 1000 };

/** A session as spectators see it, rendered as far as the cursor. */
interface Rendering {
  cursor: Cursor;
  /** The ask after each step, as JSON. */
  asks: string[];
  /** The latest steps. A page fetches the frames of earlier ones when it shows them. */
  recent: RenderedStep[];
}

const renderings = new LruCache<Rendering>(
  2 ** 24,
  ({ cursor, asks, recent }) =>
    cursorSize(cursor) + 16 * asks.length + 2 * recent.length * JSON.stringify(recent[0]).length,
);

/** Returns undefined if session `id` does not exist or may not be watched. */
export async function progressFor(
  { db, games }: Pick<PageContext, "db" | "games">,
  id: string,
  positions: number[],
): Promise<Progress | undefined> {
  const session = summaryOf(db, id);
  const entry = games.find(({ game }) => game.id === session?.game);
  if (!session || !entry) return;
  const { kind } = visibilityOfStored(db, entry.game, session);
  if (kind === "hidden") return;
  const game = gameWithRules(entry.game, session.rules);
  const isRendered = !entry.runsInBrowser || !isRealTime(game, session);
  return await runInSlices(updatesFor(db, game, session, positions, isRendered, kind === "sealed"));
}

function* updatesFor(
  db: Database,
  game: Game,
  session: Summary,
  positions: number[],
  isRendered: boolean,
  isSealed: boolean,
): Work<Progress> {
  const rendering = isRendered ? yield* renderingOf(db, game, session) : undefined;
  const progress: Progress = new Map();
  for (const after of positions.filter((after) => after <= session.steps)) {
    const steps = Math.min(session.steps, after + MAX_SENT[rendering ? "rendered" : "ticks"]);
    const isCaughtUp = steps === session.steps;
    const isLast = isCaughtUp && !canContinue(session);
    const update: SpectatorUpdate = {
      steps,
      ending: isCaughtUp ? session.ending : null,
      score: isCaughtUp ? session.score : null,
      inputs: spectatedInputs(session, inputsBetween(db, session.id, after, steps)),
      notes: isSealed ? undefined : notesBetween(db, session.id, after, steps),
      ...rendering && renderedBetween(rendering, after, steps),
      over: isLast ? statusText(game, session) : undefined,
    };
    progress.set(after, { steps, isLast, json: JSON.stringify(update) });
    yield;
  }
  return progress;
}

/**
 * Brings the session's rendering up to date. Each step is played once, and rendered at most once.
 */
function* renderingOf(db: Database, game: Game, session: Summary): Work<Rendering> {
  const key = cacheKey(session);
  const cached = renderings.take(key);
  const cursor = upToDateCursor(db, spectated(game, session), session, cached?.cursor);
  const { asks = [], recent = [] } = cursor === cached?.cursor ? cached : {};
  const firstRendered = Math.max(asks.length, session.steps + 1 - STEPS_PER_FETCH);
  yield* listAsks(cursor, asks, firstRendered - 1);
  const added = yield* renderRange(cursor, firstRendered, session.steps);
  for (const { ask } of added) asks.push(JSON.stringify(ask));
  const rendering = { cursor, asks, recent: [...recent, ...added].slice(-STEPS_PER_FETCH) };
  renderings.set(key, rendering);
  return rendering;
}

/** Returns the asks of the steps after `after` and up to `last`, and the frames of recent ones. */
function renderedBetween(
  { asks, recent }: Rendering,
  after: number,
  last: number,
): Pick<SpectatorUpdate, "asks" | "rendered"> {
  const firstRecent = asks.length - recent.length;
  const first = Math.min(Math.max(after + 1, firstRecent), last + 1);
  return {
    asks: packAsks(asks.slice(after + 1, first)),
    rendered: packFrames(
      first,
      first > last ? [] : recent.slice(first - firstRecent, last + 1 - firstRecent),
    ),
  };
}
