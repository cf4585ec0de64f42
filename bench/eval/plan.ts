import type { BotSpec } from "../bots/spec.ts";

/** The description of a batch, as plain data that can be sent to a worker. */
export interface Plan {
  /** A built-in game's id, or a module's path. */
  game: string;
  options: unknown;
  bots: BotSpec[];
  /**
   * The games to play on each seed. A lineup lists the bot in each seat, as an index into `bots`.
   */
  lineups: number[][];
  /** The first and last seeds, inclusive. */
  first: number;
  last: number;
  /** If set, the numbers from `first` to `last` are turned into seeds by a hash with this key. */
  secret?: string;
  maxSteps: number;
  reactionMs: number;
  timeoutMs: number;
  /** Whether each request has the screen as text. */
  text?: boolean;
  /** How many times in one step a bot is asked again after a refused answer. */
  retries?: number;
  /**
   * The database that games are recorded to and reused from, and each bot's identity there. Absent
   * if the batch is not recorded.
   */
  record?: { db: string; identities: string[] };
}

/** The result of one lineup's game on one seed. */
export interface GameResult {
  seed: number;
  steps: number;
  /** The game's ending, `step_cap`, or the reason of the bot's failure. */
  ending: string;
  /**
   * The final score or, at the step cap, the score so far. After a bot's failure it is the score so
   * far or 0, whichever is less.
   */
  score: number;
  /** Each seat's score, if the game has seats and was decided. */
  scores?: number[];
  /** The session's id, if it is recorded. */
  session?: string;
  /** Whether the game was found in the database instead of being played. */
  reused?: boolean;
  /** Which seat's bot failed, and how. */
  failure?: { seat: number; message: string };
  /** For each seat, how many of its answers were refused. Absent if none was. */
  slips?: number[];
  /** The unknown fields that this thread first saw in a bot's replies in this game. */
  unknownFields?: [bot: number, field: string][];
}

/** A request to a batch's thread: play `count` seeds, or stop the bots' processes. */
export type ChunkRequest = { plan: Plan; from: number; count: number } | "stop";

export interface ChunkResult {
  /** For each seed, each lineup's result. */
  results: GameResult[][];
  /** How many games the thread can play at once. */
  slots: number;
}
