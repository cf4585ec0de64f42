import type { Summary } from "../../replays/session/log.ts";

/**
 * Returns `session` with as much of its error as a visitor who may see its seed can be told. A game
 * that no browser runs keeps its code and its files private, and its error may quote them.
 */
export function withPublicError<T extends Summary>(session: T, runsInBrowser: boolean): T {
  if (!session.error || runsInBrowser) return session;
  const error = { ...session.error, message: "only the server has the message", trace: null };
  return { ...session, error };
}
