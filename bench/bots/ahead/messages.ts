// A bot file may play ahead: its sandbox runs the games too, and streams the bot's answers to the
// runner, which plays them again. These are the messages between the two.

/** The runner's line: games to play, one after another. */
export interface Order {
  game: string;
  options: unknown;
  maxSteps: number;
  reactionMs: number;
  /** Whether the work limit is on. */
  limited: boolean;
  games: [seed: number, botSeed: number][];
}

/**
 * The sandbox's lines are `{"ahead": [item, …]}`. An item is an answer that is a string or a number,
 * or one of these.
 */
export interface Item {
  /** An answer of another type. */
  input?: unknown;
  /** What the bot threw. */
  error?: string;
  /**
   * The bot is about to print or exit, and waits for an empty line. The runner sends that once it
   * has caught up, and so knows which answer to blame for what follows.
   */
  notice?: true;
  /** The game is over, and this is its {@link tally}. Null if the game's own code threw. */
  over?: string | null;
}

/** The longest that an answer waits in the sandbox before it is sent. */
export const SEND_MS = 5;

/** What shows that the two have played the same game. The runner takes nothing from it. */
export function tally({ steps, score }: { steps: number; score: number }): string {
  return `${steps} ${score}`;
}
