// Keeps the steps of a real-time game in the browser until the server has them. So a reload or a
// closed tab neither loses a finished game nor undoes a crash.

import type { SessionEngine } from "../../../replays/session/engine.ts";
import { rowsOf } from "../../../replays/session/log.ts";
import { restore } from "../../../replays/session/restore.ts";
import type { Answers } from "../protocol.ts";
import { attemptedSteps } from "./connection.ts";

type Unsent = Answers & { keptMs: number };

const PREFIX = "reprise-unsent-";
/** The steps of a game that is never opened again are dropped after 30 days. */
const EXPIRY_MS = 30 * 86_400_000;

const keyOf = ({ id }: SessionEngine): string => PREFIX + id;
const read = (key: string): Unsent | null => JSON.parse(localStorage.getItem(key) ?? "null");

/** Keeps the steps after the first `from`, which the server has. With none, keeps nothing. */
export function keepUnsent(session: SessionEngine, from: number): void {
  const { steps: to, inputs } = attemptedSteps(session.log);
  const unsent: Unsent = { keptMs: Date.now(), from, to, inputs: rowsOf(inputs, from + 1, to) };
  try {
    if (from === to) localStorage.removeItem(keyOf(session));
    else localStorage.setItem(keyOf(session), JSON.stringify(unsent));
  } catch {
    // A browser may forbid storage. The page still warns before it is left with a game unsaved.
  }
}

/** Plays the steps that an earlier page kept, unless the game has since gone another way. */
export function playUnsent(session: SessionEngine): void {
  const { game, log } = session;
  let unsent: Unsent | null;
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      if (Date.now() - read(key)!.keptMs > EXPIRY_MS) localStorage.removeItem(key);
    }
    unsent = read(keyOf(session));
  } catch {
    return;
  }
  if (!unsent || unsent.from > log.steps || unsent.to <= log.steps) return;
  const { from, to, inputs } = unsent;
  const [stored, kept] = [log.inputs, inputs].map((rows) =>
    JSON.stringify(rowsOf(rows, from + 1, log.steps))
  );
  if (stored === kept) restore(game, { ...log, steps: to, inputs }, session);
}
