// Keeps a static page's unfinished game in the browser. Each tab keeps its own game across a
// reload, and a new tab goes on with the one that was played last.

import { InputError } from "../../../games/core/errors.ts";
import { type Game, gameWithRules } from "../../../games/core/game.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { canContinue, type Log } from "../../../replays/session/log.ts";
import { restore } from "../../../replays/session/restore.ts";
import { randomId } from "./socket.ts";

interface Kept {
  /** Absent once the tab's game is over, so that a reload starts another. */
  log?: Log;
  /** Whether the page has been left. If not, the tab that reads this is a duplicate of that one. */
  isLeft?: boolean;
}

/** A store is reached by its name, since even reading `localStorage` throws if it is forbidden. */
type Store = "sessionStorage" | "localStorage";

const KEEP_INTERVAL_MS = 500;

/** Sites on one host, and all files on a disk, may share their storage. */
const key = (): string => `reprise-game-${location.pathname}`;

function read(store: Store): Kept | null {
  try {
    return JSON.parse(globalThis[store].getItem(key()) ?? "null");
  } catch {
    return null;
  }
}

/** Returns false if the store is forbidden or full. It then has no older state to go back to. */
function write(store: Store, kept: Kept): boolean {
  try {
    globalThis[store].removeItem(key());
    globalThis[store].setItem(key(), JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

/** Returns the unfinished or crashed game that this page should open with, if there is one. */
export function keptLog({ id }: Game): Log | undefined {
  const own = read("sessionStorage");
  const log = (own ?? read("localStorage"))?.log;
  if (log?.game !== id) return;
  // Another tab may still be playing this game, and two games must never share an id.
  return own?.isLeft ? log : { ...log, id: randomId() };
}

/** Rebuilds a kept game. Returns undefined if today's code does not play it the same way. */
export function restoreKept(game: Game, log: Log): SessionEngine | undefined {
  const proofOf = ({ steps, ending, draws, checkpoints }: Log): string =>
    JSON.stringify([steps, ending, draws, checkpoints]);
  try {
    const session = restore(gameWithRules(game, log.rules), log);
    if (proofOf(session.log) === proofOf(log)) return session;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** Forgets a game that is over. Its tab still keeps a crash, so that a reload does not lose it. */
function keepEnded(log: Log): void {
  write("sessionStorage", log.error ? { log, isLeft: true } : {});
  if (read("localStorage")?.log?.id === log.id) write("localStorage", {});
}

/**
 * Keeps `log` as it grows, until the returned function is called. Calls `onChange` whenever the
 * browser begins to refuse that, or stops refusing.
 */
export function keepGame(log: Log, onChange: (isKept: boolean) => void): () => void {
  const listening = new AbortController();
  let keptSteps = -1;
  let isKept = true;
  function keep(isLeft = false): void {
    if (!canContinue(log)) return keepEnded(log);
    const isInTab = write("sessionStorage", { log, isLeft });
    // A tab that is only closed must not replace the game that another has played since.
    const isLatest = log.steps > keptSteps && write("localStorage", { log });
    if (log.steps > keptSteps && isKept !== (isInTab || isLatest)) onChange(isKept = !isKept);
    keptSteps = log.steps;
  }
  const timer = setInterval(() => log.steps > keptSteps && keep(), KEEP_INTERVAL_MS);
  addEventListener("pagehide", () => keep(true), listening);
  addEventListener("pageshow", () => keep(), listening);
  addEventListener("beforeunload", (event) => {
    if (!isKept && log.steps > 0) event.preventDefault();
  }, listening);
  keep();
  return () => {
    clearInterval(timer);
    listening.abort();
    keep();
  };
}
