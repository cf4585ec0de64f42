import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { toJson } from "../../replays/formats/json.ts";
import {
  notesAfter,
  noteText,
  refusalText,
  safeLines,
  thinkingText,
} from "../../replays/play/shown-notes.ts";
import { localTime } from "../../replays/reports/times.ts";
import { isolate } from "../../replays/screen/bidi.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { errorPlace } from "../../replays/session/crash.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import {
  ABORTED,
  describeDraw,
  drawJson,
  endingName,
  eventsOf,
  hasCrashed,
  type Log,
  type SessionError,
  type StepNotes,
  type Summary,
} from "../../replays/session/log.ts";
import { fullName } from "../../replays/session/names.ts";
import { verdictOf } from "../../replays/session/seats.ts";
import { UNRANKED } from "../../replays/store/boards/ranking.ts";
import { branchesOf, type StoredSummary } from "../../replays/store/sessions/sessions.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { SESSION_ARGUMENT, SESSION_FLAGS, type SessionFlags } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { gameFinder } from "../lookup/games.ts";
import { isFilePath, loadLog } from "../lookup/sessions.ts";
import { writeResult } from "../process/files.ts";
import { printJson } from "../process/output.ts";

export const command: CommandDefinition = defineCommand({
  arguments: [SESSION_ARGUMENT],
  flags: SESSION_FLAGS,
  run,
});

async function run(flags: SessionFlags, name: string): Promise<void> {
  const log = await loadLog(flags, name);
  let branches: Summary[] = [];
  if (!isFilePath(name)) {
    using db = await openDatabase(flags, "read");
    branches = branchesOf(db, log.id);
  }
  if (!flags.json) {
    const find = await gameFinder(flags);
    const asks = asksOf((log) => find(log, { orLatest: true }), log);
    return void await writeResult({}, describe(log, branches, asks));
  }
  printJson({
    ...log,
    branches: branches.map(({ id }) => id),
    inputs: log.inputs.map(([step, input, ms]) => ({ step, input, ms })),
    draws: log.draws.map(drawJson),
    checkpoints: log.checkpoints.map(([step, state]) => ({ step, state })),
    notes: log.notes?.map(([step, notes]) => ({ step, ...notes })),
  });
}

/**
 * Yields the id of the ask that each input answered, and then the fatal answer's. Asks are not
 * stored, so this replays the log.
 */
function* asksOf(find: (log: Log) => Game, log: Log): Generator<string, void> {
  try {
    const cursor = new Cursor(find(log), log);
    const steps = log.inputs.map(([step]) => step);
    for (const step of log.error ? [...steps, log.error.step] : steps) {
      const { id, seat } = cursor.seek(step - 1).session.ask;
      yield log.seats ? `seat ${seat} ${id}` : id;
    }
  } catch (error) {
    // A session that cannot be replayed is still shown, without its remaining asks.
    if (!(error instanceof InputError)) throw error;
  }
}

function* describe(
  log: Log & Partial<StoredSummary>,
  branches: Summary[],
  asks: Iterator<string, void>,
): Generator<string> {
  const facts = [
    ["Session", log.id],
    ["Game", `${log.game}, rules version ${log.rules}`],
    ["Options", toJson(log.options ?? {})],
    ["Seed", `${log.seed} (${log.freshSeed ? "fresh" : "chosen"})`],
    ["Started", localTime(log.startedMs)],
    ...(log.seats ?? [log]).map(({ origin, player: name, city }, seat) => [
      log.seats ? `Seat ${seat}` : "Player",
      `${fullName({ name, city })} (${origin})`,
    ]),
    ["Unranked", log.unranked && UNRANKED[log.unranked]],
    ["Imported", log.imported ? "yes" : null],
    ["Parent", log.parent && `${log.parent}, after step ${log.parentStep}`],
    ...branches.map(({ id, parentStep }) => ["Branch", `${id}, after step ${parentStep}`]),
    ["Steps", String(log.steps)],
    [
      "Ending",
      log.ending ??
        `${endingName(log) ?? (hasCrashed(log) ? "crashed" : "unfinished")}${
          log.stopped && log.stopped !== ABORTED ? ` (${log.stopped})` : ""
        }`,
    ],
    log.scores
      ? ["Scores", `${log.scores.join(", ")} (${verdictOf(log)})`]
      : ["Score", log.score?.toString()],
    ...log.error ? errorFacts(log.error) : [],
  ];
  for (const [label, fact] of facts) if (fact) yield `${label!.padEnd(9)}${escapeControls(fact)}\n`;

  yield `\n${line("Step", "Ask", "Input", "ms", "Draws")}`;
  const { error } = log;
  for (const { step, input, draws, notes } of eventsOf(log)) {
    if (step > log.steps) break;
    const drawn = draws.map(describeDraw).join(", ");
    if (input) yield line(step, asks.next().value ?? "", input[1], input[2] ?? "", drawn);
    else if (drawn || notes) yield line(step, "", step === 0 ? "(set-up)" : "(idle)", "", drawn);
    if (notes) yield* noteLines(notes);
  }
  const notes = notesAfter(log, log.steps);
  if (notes || error?.source === "step" || error?.source === "bot") {
    const what = !error ? "" : error.source === "bot" ? "(failed)" : "(crashed)";
    yield line(log.steps + 1, asks.next().value ?? "", error?.input ?? "", "", what);
    if (notes) yield* noteLines(notes);
  }
}

/**
 * Yields the lines under a step. A bar starts each line of a note, so that none passes for a step.
 */
function* noteLines(notes: StepNotes): Generator<string> {
  const { thinkMs, refused = [], note } = notes;
  const lines = [
    ...thinkMs === undefined ? [] : [`Thought for ${thinkingText(thinkMs)}`],
    ...refused.map((refusal) => escapeControls(refusalText(refusal))),
    ...note === undefined ? [] : safeLines(noteText(notes)).map((text) => `| ${text}`),
  ];
  for (const text of lines) yield `${" ".repeat(9)}${isolate(text.trimEnd())}\n`;
}

function errorFacts(error: SessionError): string[][] {
  const lines = [...error.message.split("\n"), ...error.trace?.split("\n") ?? []];
  const label = error.source === "bot" ? "Failure" : "Crash";
  return [[label, errorPlace(error)], ...lines.map((text) => ["", text])];
}

function line(...cells: (string | number)[]): string {
  const [step, ask, input, ms, draws] = cells.map((cell) => escapeControls(String(cell)));
  const text = [step.padStart(7), ask.padEnd(14), input.padEnd(10), ms.padStart(6), draws];
  return `${text.join("  ").trimEnd()}\n`;
}
