import { digest } from "../../../replays/session/digest.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";

/**
 * Fractions are compared to this many digits. So a last bit of `Math.sin` that only moves a picture
 * stops no game, while one that grows is soon noticed.
 */
const SIGNIFICANT_DIGITS = 9;

function comparable(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return isFraction ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value;
}

/** Returns a hash of a solo game's state, by which a page and the server compare their copies. */
export function stateDigest(session: SessionEngine): string {
  const { steps, ending, score, draws } = session.log;
  const state = [steps, ending, score, draws.length, draws.at(-1), session.checkpoint()];
  const view = session.view();
  try {
    return digest(JSON.stringify([state, view], comparable));
  } catch {
    // A view that refers to itself can be drawn, though it is not JSON.
    return digest(JSON.stringify(state, comparable));
  }
}
