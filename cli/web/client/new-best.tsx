import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { NEW_BEST } from "../protocol.ts";

export function NewBest(): JSX.Element {
  return <strong class="new-best">{NEW_BEST}</strong>;
}

/**
 * Keeps the best score of a page with no server in the browser. Returns whether this one beat it.
 */
function beatsKeptBest({ game, log }: SessionEngine): boolean {
  if (log.seats || game.league || log.parent !== null) return false;
  const key = `reprise-best-${location.pathname}-${log.rules}-${JSON.stringify(log.options)}`;
  try {
    if (!(log.score! > Number(localStorage.getItem(key)))) return false;
    localStorage.setItem(key, String(log.score));
    return true;
  } catch {
    // The browser forbids storage.
    return false;
  }
}

/** Marks a game that was played in the page alone, if it is the best so far in this browser. */
export function LocalNewBest({ session }: { session: SessionEngine }): JSX.Element | null {
  return useMemo(() => beatsKeptBest(session), [session]) ? <NewBest /> : null;
}
