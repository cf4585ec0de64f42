// These defaults have their own module so that `--help` can show them without loading the code that
// uses them.

/** The default step cap for bots and trainers, which stops a game that would never end. */
export const DEFAULT_MAX_STEPS = 100_000;
/** The reaction time that the play loop answers on a bot's behalf. */
export const DEFAULT_REACTION_MS = 500;
/** How long a bot in another process has for each answer. */
export const DEFAULT_TIMEOUT_MS = 5000;
/** The most retries of one step. It keeps a step's refused answers within a recording's line. */
export const MAX_RETRIES = 100;
