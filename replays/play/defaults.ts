// Apart from the code that uses them, so that `--help` can show them without loading it.

/** Where a batch or a trainer's episode gives up on an endless game. */
export const DEFAULT_MAX_STEPS = 100_000;
/** The reaction time that the runner answers for a bot. */
export const DEFAULT_REACTION_MS = 500;
/** How long a bot in another process has for each answer. */
export const DEFAULT_TIMEOUT_MS = 5000;
