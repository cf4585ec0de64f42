// The socket messages of a play page under `serve --watch`. See protocol.ts.

import type { End } from "../../replays/screen/picture.ts";
import type { GameState } from "./protocol.ts";

/** The server's message. Every change is sent to each of a browser's tabs. */
export interface WatchState {
  /** It changes at every reload, step back and new game. An answer to an earlier one is dropped. */
  session: string;
  step: number;
  /** How many answers are kept. It is more than `step` after a step back or a misfit. */
  steps: number;
  /** What the last save changed, or "". */
  news: string;
  /** `ask` is null unless the game is waiting for a person's answer. */
  picture: NonNullable<GameState["picture"]>;
  refused?: string;
  end?: End;
  /** Why the game is waiting for a save, and for its author the place in the source. */
  problem?: { message: string; place: string[] };
  /** Whether the game waits for `go`. */
  isPaused: boolean;
}

/** A page's message. */
export type WatchRequest =
  | { kind: "answer"; session: string; step: number; typed: string; ms: number | null }
  | { kind: "move"; count: number }
  | { kind: "go" };
