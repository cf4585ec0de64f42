// The sentences that say which games the statistics count, for a terminal and for a page.

import type { Distribution, Stats } from "../store/boards/stats.ts";
import { countOf } from "../store/boards/tally.ts";
import { formatCount, formatNumber } from "./numbers.ts";

/** `all` is the option of that name in the query. */
export function describeCounted({ seats, secret }: Stats, all = false): string[] {
  const counted = `Ranked and unranked games count${seats ? ", those against a bot too" : ""}.`;
  const bots = `Bots' games and branches ${all ? "count too" : "are left out"}.`;
  if (!secret) return [counted, bots];
  const hidden = `Left out while their challenge is open: ${formatCount(secret, "finished game")}.`;
  return [counted, bots, hidden];
}

/** Returns a sentence if some of the finished games are not in `ends`, for lack of its field. */
export function describeMissing({ finished, by }: Stats, ends: Distribution): string | undefined {
  const missing = finished - countOf(ends.bins);
  if (missing > 0) return `No ${by} was recorded for ${formatNumber(missing)} of the games.`;
}
