import { readAnswer } from "../../games/ask.ts";
import { InputError, messageOf } from "../../games/errors.ts";
import type { Script } from "../formats/script.ts";
import { GameError, type Session } from "../session.ts";

/** Gives a session's next canonical input, or nothing when it has no more. */
export type Source = () => string | undefined | Promise<string | undefined>;

/** The longest that timers and signals wait for a loop that never has to. */
const BUSY_MS = 40;
/** Refused answers in a row, after which a script is taken for some other file, or for `yes`. */
const MAX_REFUSALS = 1000;

/** Plays without a screen until the game ends, the source runs out, or the cap or signal stops it. */
export async function playOut(
  session: Session,
  source: Source,
  maxSteps: number,
  signal?: AbortSignal,
): Promise<void> {
  let since = performance.now();
  while (!session.outcome && session.log.steps < maxSteps && !signal?.aborted) {
    let input = source();
    // Awaiting only what needs it keeps a built-in bot's loop several times as fast.
    if (input instanceof Promise) input = await (signal ? unlessAborted(input, signal) : input);
    if (input === undefined) return;
    session.step(input);
    if (session.log.steps % 16 === 0 && performance.now() - since > BUSY_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
  }
}

/** The promise's result, or nothing if the signal comes first. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const abort = (): void => resolve(undefined);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** `readAnswer` for the session's ask. A game's own parser may throw. */
export function readTyped(session: Session, typed: string): ReturnType<typeof readAnswer> {
  try {
    return readAnswer(session.ask, typed);
  } catch (cause) {
    throw new GameError(session.game, session.log.steps + 1, cause);
  }
}

/** A script cannot be played. */
export class ScriptError extends InputError {}

/**
 * A prompt refuses a bad answer and asks again, as it would a player. A tick cannot, so there a
 * bad line is an error.
 */
export function scriptSource(
  session: Session,
  script: Script,
  warn: (text: string) => void,
): Source {
  let over = false;
  const idle = (): string | undefined => {
    const { ask } = session;
    return ask.kind === "tick" && !script.stops ? ask.idle : undefined;
  };
  const next = async (): Promise<string | undefined> => {
    for (let refusals = 1;; refusals++) {
      const answer = await script.peek().catch((error) => {
        throw new ScriptError(messageOf(error));
      });
      if (!answer) {
        over = true;
        return idle();
      }
      const input = readTyped(session, answer.text);
      script.take(typeof input !== "string");
      if (typeof input === "string") return input;
      const message = `${script.name}:${answer.line}: ${input.refused}`;
      if (session.ask.kind === "tick") throw new ScriptError(message);
      if (refusals === MAX_REFUSALS) {
        throw new ScriptError(`${message} That is ${refusals} refused answers in a row.`);
      }
      warn(message);
    }
  };
  return () => over ? idle() : next();
}
