// What a replay's page is given, and what a spectator's socket is sent. See protocol.ts.

import type { ShownStop } from "../../replays/play/display.ts";
import type { AskRuns, RenderedFrames } from "../../replays/screen/rendered-frames.ts";
import type { InputRow, Log, NotesRow, Summary } from "../../replays/session/log.ts";
import type { MatchFields } from "./match-protocol.ts";

export interface ReplayPageData {
  kind: "replay";
  /** A {@link ReplayData} as JSON, gzipped, in base 64. */
  replay: string;
  /** The URL of the page that plays a take-over. Absent if take-overs run in this page. */
  play?: string;
  /** Whether to follow the session's new steps over a socket. */
  live: boolean;
  /** Whether someone was playing the session when the page was made. */
  isBeingPlayed?: boolean;
}

/** A session in the form that the replay viewer receives. */
export interface ReplayData {
  /**
   * The draws and checkpoints are left out, unless the session is unsealed and `rendered` is
   * present. Without `rendered`, the page recomputes them by running the game.
   */
  log: Log;
  /**
   * Frames rendered in advance. Present if the page cannot run the game or is not sent the seed.
   * A server gives only those that the page opens at, and the page fetches others by
   * `?frames=STEP`.
   */
  rendered?: RenderedFrames;
  /** The ask of every step. Present if `rendered` may leave steps out. */
  asks?: AskRuns;
  /** Whether the seed, the draws, the checkpoints, the notes and the error are withheld. */
  sealed: boolean;
  /**
   * Present if the session does not verify. `log` then has only the steps before the difference.
   */
  mismatch?: ShownStop;
  /** True if the game cannot be set up, so that `rendered` has only an empty picture. */
  isUnstarted?: true;
}

/** The message that a spectator receives when the session has new steps, has changed or is over. */
export interface SpectatorUpdate extends Pick<Summary, "steps" | "ending" | "score"> {
  inputs: InputRow[];
  /** The notes of the new steps. Absent while the session is sealed. */
  notes?: NotesRow[];
  /** The players, the turn and the clock. Present while this server is running the match. */
  match?: MatchFields;
  /** Whether anyone is playing, as the heading says it. Absent from the last message. */
  status?: string;
  isBeingPlayed?: boolean;
  /** How the session ended, as its heading says it. Present only in the last message. */
  over?: string;
  /** The asks of the new steps that come before those of `rendered`. */
  asks?: AskRuns;
  rendered?: RenderedFrames;
}
