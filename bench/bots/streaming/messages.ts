// The messages between the runner and a sandbox that runs the games as well as the bot file. The
// sandbox streams the bot's answers without waiting, and the runner replays them.

/** The runner's request: a list of games to play in order. */
export interface PlayRequest {
  game: string;
  options: unknown;
  maxSteps: number;
  reactionMs: number;
  text?: boolean;
  retries?: number;
  /** Whether the work limit is on. */
  limited: boolean;
  games: [seed: number, botSeed: number][];
}

/**
 * The sandbox writes lines of the form `{"ahead": [item, …]}`. Each item is either an answer (a
 * string or a number) or one of these events.
 */
export interface StreamEvent {
  /** An answer that has a note, or is neither a string nor a number. */
  input?: unknown;
  note?: unknown;
  /** The message of the error that the bot threw. */
  error?: string;
  /**
   * The bot is about to print or exit, and the sandbox is waiting for an empty line. The runner
   * sends that line once it has caught up, so it knows at which step any failure that follows
   * happened.
   */
  notice?: true;
  /** The game is over. Holds its {@link fingerprint}, or null if the game's own code threw. */
  over?: string | null;
}

/** The longest time that an answer is buffered in the sandbox before it is sent. */
export const FLUSH_INTERVAL_MS = 5;

/**
 * Returns a summary that is compared to check that the sandbox and the runner played the same game.
 * The runner never uses the sandbox's summary as a result.
 */
export function fingerprint({ steps, score }: { steps: number; score: number }): string {
  return `${steps} ${score}`;
}
