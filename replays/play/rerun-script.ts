// Plays a script as a test: under today's game, and against its `@expect` and `@picture` lines.

import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { assignAll } from "../../games/core/set-options.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { commentOut, type Edits, plainRow, setPicture, setValue } from "../formats/script-edit.ts";
import type { Answer, Expectation, KeptPicture, Script } from "../formats/script.ts";
import { crashedSession, drawAll } from "../session/crash.ts";
import { SessionEngine } from "../session/engine.ts";
import { GameError } from "../session/errors.ts";
import { type Change, refusedOptions, type Rerun } from "../session/rerun.ts";
import { playOn } from "./loop.ts";
import { MisfitError, ScriptDriver } from "./script.ts";

export interface PictureChange {
  /** The line of `@picture`. */
  line: number;
  step: number;
  old: string[];
  new: string[];
}

export interface ScriptRerun extends Rerun {
  /** The line of the answer that does not fit. */
  misfitLine?: number;
  pictures: PictureChange[];
  /** The edits that make the script expect what happens today. */
  edits: Edits;
}

/**
 * Plays a script that has a seed and has been read in full. Unlike in play, a refused answer ends
 * it, since the answers after that one would go to other questions. If `signal` is aborted, the
 * result is incomplete.
 */
export async function rerunScript(
  game: Game,
  script: Script,
  signal?: AbortSignal,
): Promise<ScriptRerun> {
  const result: ScriptRerun = { unplayed: 0, pictures: [], edits: new Map() };
  for (const { line, seat } of script.pictures) {
    if (seat === undefined || seat < (game.seats ?? 1)) continue;
    throw new InputError(`${script.name}:${line}: ${game.id} has no seat ${seat}`);
  }
  try {
    const options = assignAll(game, {}, script.assignments);
    const { seed, epochMs = 0 } = script;
    const header = { origin: "script", player: "test", options, seed, epochMs } as const;
    const session = result.session = new SessionEngine(game, header, { rows: false });
    await playWithPictures(session, script, result, signal);
    drawAll(session);
    await compareEnd(session, script, result);
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof WorkLimitError) throw error;
    if (error instanceof GameError) {
      return { ...result, session: crashedSession(error), crash: error };
    }
    if (!(error instanceof MisfitError)) return { ...result, misfit: refusedOptions(error) };
    return { ...result, misfit: error.misfit, misfitLine: error.line };
  }
  return result;
}

async function playWithPictures(
  session: SessionEngine,
  script: Script,
  { pictures, edits }: ScriptRerun,
  signal?: AbortSignal,
): Promise<void> {
  function compare(kept: KeptPicture): void {
    const frame = session.frame(kept.seat);
    const [old, now] = [kept.rows.map(({ text }) => text), frame].map((rows) => rows.map(plainRow));
    if (old.length === now.length && old.every((row, i) => row === now[i])) return;
    pictures.push({ line: kept.line, step: session.steps, old, new: now });
    setPicture(edits, kept, frame);
  }
  // A picture after the last answer shows the end, to which a real-time game may still idle.
  const midGame = script.pictures.filter(({ step }) => step < script.answerCount);
  let next = 0;
  const beforeAsk = (): void => {
    // Each picture that a player would see is drawn, since drawing it may crash.
    session.frame(session.ask.seat);
    while (midGame[next]?.step === session.steps) compare(midGame[next++]);
  };
  await playOn(session, new ScriptDriver(session, script), { beforeAsk, signal });
  script.pictures.slice(next).forEach(compare);
}

/** Compares the result with `@expect`, and looks for answers that the game's end has left over. */
async function compareEnd(
  session: SessionEngine,
  script: Script,
  result: ScriptRerun,
): Promise<void> {
  const changes: Change[] = [];
  for (const { line, field, value } of script.expectations) {
    const found = foundFor(session, field);
    if (String(found).toLowerCase() === String(value).toLowerCase()) continue;
    changes.push({ field, old: value, new: found });
    setValue(result.edits, line, found);
  }
  const left: Answer[] = [];
  for (let answer; (answer = await script.peek()); script.take(true)) left.push(answer);
  result.unplayed = left.reduce((sum, { times }) => sum + times, 0);
  // Bare answers may be meant to outlast the game, as in `wait x1000`. A named one had an ask.
  if (left.some(({ ask }) => ask)) {
    for (const { line, times } of left) commentOut(result.edits, line, times);
    if (!changes.some(({ field }) => field === "steps")) {
      changes.push({ field: "steps", old: script.answerCount, new: session.steps });
    }
  }
  if (changes.length) result.difference = { step: session.steps, changes };
}

function foundFor(session: SessionEngine, field: Expectation["field"]): string | number {
  const { log } = session;
  return field === "score" ? log.scores?.[0] ?? session.score : log[field] ?? "unfinished";
}
