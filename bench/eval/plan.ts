import type { BotSpec } from "../bots/spec.ts";

/** A batch, as data that a worker can be sent. */
export interface Plan {
  /** A built-in game's id, or a module's path. */
  game: string;
  options: unknown;
  bots: BotSpec[];
  /** The games of each seed. Each lists the bot in every seat, by its place in `bots`. */
  lineups: number[][];
  /** The seeds, both ends included. */
  first: number;
  last: number;
  /** If set, the numbers from `first` to `last` are turned into seeds by a hash with this key. */
  secret?: string;
  maxSteps: number;
  reactionMs: number;
  timeoutMs: number;
  /** The database to record to and to take finished games from, and each bot's identity in it. */
  record?: { db: string; identities: string[] };
}

/** One lineup's game on one seed. */
export interface Result {
  seed: number;
  steps: number;
  /** The game's ending, `step_cap`, or the reason of the bot's failure. */
  ending: string;
  /** At the step cap, the score so far. After a bot's failure, that or 0, whichever is less. */
  score: number;
  /** Each seat's score, if the game has seats and was decided. */
  scores?: number[];
  /** The session's id, if it is recorded. */
  session?: string;
  /** Whether it was found in the database instead of played. */
  reused?: boolean;
  /** Which seat's bot failed, and how. */
  failure?: { seat: number; message: string };
}

/** What a batch asks of one of its threads: to play `count` seeds, or to end its bots' processes. */
export type ChunkRequest = { plan: Plan; from: number; count: number } | "stop";

export interface ChunkResult {
  /** For each seed, each lineup's result. */
  results: Result[][];
  /** How many games the thread can play at once. */
  slots: number;
}
