// What the replay viewer shows beside a picture: the notes of the answer that was given to it, and
// the failure or crash that ends the session.

import { escapeControls } from "../screen/escape.ts";
import { errorPlace } from "../session/crash.ts";
import { type Log, rowsOf, type StepNotes } from "../session/log.ts";
import type { ShownNotes, ShownStop } from "./display.ts";

type Part = ShownNotes["parts"][number];

/** Returns the notes of the answer to the picture at `step`. They are kept with the next step. */
export function notesAfter({ notes = [] }: Log, step: number): StepNotes | undefined {
  return rowsOf(notes, step + 1)[0]?.[1];
}

/**
 * Returns a note as text, which may have several lines and is not yet escaped. An object gets a
 * line for each field, so that a field of prose reads as prose.
 */
export function noteText({ note, cut }: StepNotes): string {
  const textOf = (value: unknown): string =>
    typeof value === "string" ? value : JSON.stringify(value) ?? "";
  const fields = typeof note === "object" && !Array.isArray(note) ? Object.entries(note ?? {}) : [];
  const text = fields.length
    ? fields.map(([name, value]) => `${name}: ${textOf(value)}`).join("\n")
    : textOf(note);
  return cut ? `${text}\n[The note is cut here.]` : text;
}

/** Splits text into lines that are safe to show. */
export function safeLines(text: string): string[] {
  return text.trimEnd().split(/\r\n?|\n/).map((line) => escapeControls(line.replace(/\t/g, "  ")));
}

export function refusalText({ answer, reason }: { answer: string; reason: string }): string {
  return `Refused ${JSON.stringify(answer)}: ${reason}`;
}

export function thinkingText(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Returns the crash or the bot's failure that is stored in `log`, without running the game. */
export function storedStop({ error }: Log): ShownStop | undefined {
  if (!error) return;
  const what = `${errorPlace(error)}: ${error.message}`;
  return error.source === "bot"
    ? { mark: "failed", lines: [`A bot failed ${what}`] }
    : { mark: "crashed", lines: [`The game crashed ${what}`, error.trace ?? ""] };
}

interface Shown {
  /** The answer that was accepted, if there was one. */
  input: string | undefined;
  /** Whether the notes are of a seat whose view the side on screen may not see. */
  isHidden: boolean;
  /** Present only at the last step. */
  stop: ShownStop | undefined;
}

/** Returns what to show beside the picture at `step`. */
export function showNotes(log: Log, step: number, { input, isHidden, stop }: Shown): ShownNotes {
  const notes = notesAfter(log, step);
  const parts: Part[] = [];
  const add = (kind: Part["kind"], text: string): void => {
    if (text.trim()) parts.push({ kind, lines: safeLines(text) });
  };
  if (stop) add("stop", stop.lines.join("\n"));
  if (notes && isHidden) add("hint", `Seat ${notes.seat}'s notes are on its own side (s).`);
  if (isHidden) return { heading: "", parts };

  for (const refusal of notes?.refused ?? []) add("refused", refusalText(refusal));
  if (notes) add("note", noteText(notes));
  if (stop && log.error?.source === "bot" && log.error.trace) {
    add("log", `The end of the bot's log:\n${log.error.trace}`);
  }
  const facts = notes && [
    `Step ${step + 1}: ${input === undefined ? "failed" : JSON.stringify(input)}`,
    notes.thinkMs !== undefined && `after ${thinkingText(notes.thinkMs)}`,
    notes.refused?.length && `(${notes.refused.length} refused)`,
  ];
  return { heading: escapeControls(facts?.filter(Boolean).join(" ") ?? ""), parts };
}

/**
 * Returns the steps whose pictures have a slip beside them: a refused answer or a failure. With
 * `orNotes`, returns those with a note too. With `seat`, returns only that seat's.
 */
export function stepsWithNotes(log: Log, orNotes: boolean, seat?: number): number[] {
  const steps = (log.notes ?? []).filter(([, notes]) =>
    (seat === undefined || notes.seat === seat) &&
    (notes.refused?.length || (orNotes && notes.note !== undefined))
  ).map(([step]) => step - 1);
  return log.error ? [...steps, log.steps] : steps;
}
