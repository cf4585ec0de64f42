// Progress reports from the process that checks a game. supervisor.ts reads them, and treats a long
// silence as an endless loop.

import { writeFileSync } from "node:fs";
import type { Header } from "../../replays/session/header.ts";
import type { Verdict } from "./fuzz.ts";

/** A message to the supervisor. Every message also shows that the game is not stuck. */
export type ProgressMessage =
  | { alive: true }
  | { loaded: true }
  /** The number of games, including the one about to start, and of answers in the earlier ones. */
  | { games: number; steps: number }
  /** A game begins. */
  | { header: Header }
  /** An answer is about to be played. Two workers may report the same answer. */
  | { index: number; text: string; step: number }
  | { verdict: Verdict }
  | { error: string };

/** Separates a progress message from anything that the game prints. */
export const PROGRESS_MARK = "\x1e";
const HEARTBEAT_MS = 100;
/** Bound at load time, before forbidden-calls.ts intercepts `performance.now`. */
const now = performance.now.bind(performance);
let lastSentAt = now();

export const progress = {
  /** Whether this thread has a supervisor, which reads standard output. */
  supervised: false,
  send(message: ProgressMessage): void {
    if (!this.supervised) return;
    // Write synchronously, because the game's code runs next and may never return.
    writeFileSync(1, `${PROGRESS_MARK}${JSON.stringify(message)}\n`);
    lastSentAt = now();
  },
  heartbeat(): void {
    if (this.supervised && now() - lastSentAt > HEARTBEAT_MS) this.send({ alive: true });
  },
};
