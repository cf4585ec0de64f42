// What a bot in the game's own process is handed, so that nothing it does can change the game.

import { type Ask, plainAsk } from "../../games/ask.ts";
import type { Session } from "../session.ts";

/** A game's first views are all tested, and after those one in every few. */
const ALL_TESTED = 1000, TESTED_EVERY = 251;

/** For each game, the views that it has given, and whether one of them broke the contract. */
const records = new WeakMap<object, { views: number; broken: boolean }>();

/**
 * Returns what makes each view of `session` the bot's own. By the contract a view is a copy
 * already, and another costs more than a step. So only the views of a game that is seen to break
 * the contract go through `copy`.
 */
export function viewCopier(
  session: Session,
  copy: (view: unknown) => unknown,
): (view: unknown, seat: number | undefined) => unknown {
  const record = records.get(session.game) ?? { views: 0, broken: false };
  records.set(session.game, record);
  return (view, seat) => {
    if (!record.broken && (++record.views <= ALL_TESTED || record.views % TESTED_EVERY === 0)) {
      record.broken = !areCopies(view, session.view(seat));
    }
    return record.broken ? copy(view) : view;
  };
}

/** Whether two views of one state are plain JSON, and have no object in common. */
function areCopies(a: unknown, b: unknown, depth = 0): boolean {
  if (typeof a !== "object" || a === null) {
    return a === null || typeof a === "string" || typeof a === "boolean" || Number.isFinite(a);
  }
  const isPlain = Array.isArray(a) || Object.getPrototypeOf(a) === Object.prototype;
  // The depth ends the walk of a view that holds itself.
  return a !== b && isPlain && depth < 100 &&
    Object.entries(a).every(([key, value]) => areCopies(value, Object(b)[key], depth + 1));
}

/** The lists and tables of an ask, which hold only text. */
const FLAT = new Set(["choices", "candidates", "keys", "labels", "aliases", "barred"]);

/** A copy of an ask, without the game's parser, which could be probed for secrets. */
export function copyAsk(ask: Ask): Ask {
  if (ask.kind === "tick") return { ...ask, keys: { ...ask.keys } };
  const copy: Record<string, unknown> = { ...plainAsk(ask) };
  for (const field in copy) {
    const value = copy[field];
    if (typeof value !== "object" || value === null) continue;
    if (!FLAT.has(field)) copy[field] = structuredClone(value);
    else copy[field] = Array.isArray(value) ? value.slice() : { ...value };
  }
  return copy as Ask;
}
