import type { BotSpec } from "../bots/spec.ts";
import type { GameCounter } from "./game-counter.ts";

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
  /**
   * Set for a contest: the seed of each round, from `first` to `last`. A stored forfeit then
   * stands, and a unit that is only partly stored is played again from its start.
   */
  contestSeeds?: number[];
  maxSteps: number;
  reactionMs: number;
  timeoutMs: number;
  /** The most time that a bot in another process may take over all its answers in one game. */
  gameTimeMs?: number;
  /** Whether each request has the screen as text. */
  text?: boolean;
  /** How many times in one step a bot is asked again after a refused answer. */
  retries?: number;
  /**
   * The database that games are recorded to and reused from, and each bot's identity there. Absent
   * if the batch is not recorded.
   */
  record?: { db: string; identities: string[] };
  /** If set, each game is counted here as soon as it ends. */
  counter?: GameCounter;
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

/** One lineup's games on a block of seeds. New processes play them, and play nothing else. */
export interface Unit {
  /** An index into the plan's `lineups`. */
  lineup: number;
  /** The number of the first seed, which is from the plan's `first` to its `last`. */
  from: number;
  count: number;
}

export interface UnitResult {
  unit: Unit;
  /** The result on each of the unit's seeds, in order. */
  results: GameResult[];
}

/** `count` seeds to play: a {@link Unit} if it names a lineup, and otherwise with every lineup. */
export type Chunk = Omit<Unit, "lineup"> & { lineup?: number };

/** A request to a batch's thread. Only the first has the plan. "stop" ends the bots' processes. */
export type ChunkRequest = { plan?: Plan; chunk: Chunk } | "stop";

export interface ChunkResult {
  /** For each seed, each lineup's result. */
  results: GameResult[][];
  /** How many games the thread can play at once. */
  slots: number;
}
