// What a test found, as plain data. `--json` prints it as it is.

import type { PictureChange } from "../../../replays/play/rerun-script.ts";
import {
  type Change,
  type Misfit,
  type Rerun,
  resultText,
} from "../../../replays/session/rerun.ts";
import { gameStack, stackLines, thrownText } from "../../../replays/session/stack.ts";

/** A test that does not pass. */
export interface Difference {
  /** The file's path, or the session's id. */
  test: string;
  game: string;
  /** The first step at which anything differs. */
  step: number;
  /** The first values that differ. `changesStep` is their step, which a picture's may precede. */
  changes: Change[];
  changesStep: number | null;
  pictures: PictureChange[];
  /** Null for a script, whose old result is in `changes`. */
  oldResult: string | null;
  /** Null if the answers do not get as far as a result. */
  newResult: string | null;
  resultChanged: boolean;
  /** The new score minus the old, if both are known. */
  scoreChange: number | null;
  /** The steps that are played today. */
  steps: number;
  /** The answers that are left over, because the game ends sooner. */
  unplayed: number;
  misfit: Misfit & { line?: number } | null;
  crash: { step: number; answer: string | null; message: string; stack: string[] } | null;
  updated: boolean;
}

/** Returns what differs in a rerun, or undefined if the test passes. */
export function differenceOf(
  test: string,
  game: string,
  run: Rerun & { pictures?: PictureChange[]; misfitLine?: number },
  old?: Parameters<typeof resultText>[0],
): Difference | undefined {
  const { session, difference, misfit, crash, unplayed, pictures = [] } = run;
  const places = [difference, misfit, crash, pictures[0]].filter((place) => place !== undefined);
  if (places.length === 0) return;
  const now = misfit || crash ? undefined : session!.log;
  const changes = difference?.changes ?? [];
  const [oldResult, newResult] = [old, now].map((result) => result ? resultText(result) : null);
  const isResult = ({ field }: Change): boolean => field === "ending" || field === "score";
  return {
    test,
    game,
    step: Math.min(...places.map(({ step }) => step)),
    changes,
    changesStep: difference?.step ?? null,
    pictures,
    oldResult,
    newResult,
    resultChanged: now !== undefined && (old ? oldResult !== newResult : changes.some(isResult)),
    scoreChange: typeof old?.score === "number" && typeof now?.score === "number"
      ? now.score - old.score
      : null,
    steps: session?.steps ?? 0,
    unplayed,
    misfit: misfit ? { ...misfit, line: run.misfitLine } : null,
    crash: crash
      ? {
        step: crash.step,
        answer: session!.log.error?.input ?? null,
        message: thrownText(crash.cause),
        stack: stackLines(gameStack(crash.cause), Deno.cwd()),
      }
      : null,
    updated: false,
  };
}
