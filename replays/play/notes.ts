// Adds what a bot says to a session's log: its notes, its refused answers and its failure. The
// limits here keep any log that results fit to be stored and written as a recording.

import type { Refusal } from "../../games/core/ask.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { Log, NotesRow, SessionError, StepNotes } from "../session/log.ts";
import { thrownText } from "../session/stack.ts";

/** The most characters that are kept of one note: of its text, or else of its JSON. */
export const MAX_NOTE_LENGTH = 65_536;
/**
 * The most characters of notes in one session. Each note may take a 512th of what is left, so the
 * limit for a note falls only once half of this is used.
 */
const MAX_SESSION_LENGTH = 1024 * MAX_NOTE_LENGTH;
/** The deepest nesting that a recording accepts. */
const MAX_DEPTH = 100;
/** The most characters that are kept of a refused answer, and of the reason. */
const MAX_REFUSAL_LENGTH = 1000;
/** The most characters that are kept of each part of a bot's failure. */
const MAX_ERROR_LENGTH = 4000;

type Note = Pick<StepNotes, "note" | "cut">;

/**
 * Returns a copy of a bot's note as a log keeps it, and never throws. A note that is too long, too
 * deep or not JSON becomes text, and is marked as cut. Null and undefined mean no note.
 */
export function readNote(given: unknown, limit = MAX_NOTE_LENGTH): Note {
  if (given === undefined || given === null) return {};
  const cut = (text: string): Note => ({ note: startOf(text, limit), cut: true });
  if (typeof given === "string") return given.length > limit ? cut(given) : { note: given };
  try {
    const json = JSON.stringify(given);
    if (json === undefined) return cut(`The note is not JSON: it is a ${typeof given}.`);
    if (json.length > limit) return cut(json);
    const note = JSON.parse(json);
    // NaN and the infinities have no JSON of their own.
    return note === null ? cut(String(given)) : isShallow(note) ? { note } : cut(json);
  } catch (error) {
    if (error instanceof RangeError) return cut("The note is nested too deeply to keep.");
    return cut(`The note is not JSON: ${thrownText(error)}`);
  }
}

/**
 * Returns the notes of a step after another try at it: its note replaces that of an earlier try.
 */
export function withNote(notes: StepNotes | undefined, given: unknown): StepNotes {
  return { ...readNote(given), ...notes?.refused && { refused: notes.refused } };
}

/** Returns `notes` with one more refused answer. */
export function withRefusal(
  notes: StepNotes | undefined,
  answer: string,
  { refused }: Refusal,
): StepNotes {
  const added = {
    answer: startOf(answer, MAX_REFUSAL_LENGTH),
    reason: startOf(refused, MAX_REFUSAL_LENGTH),
  };
  return { ...notes, refused: [...notes?.refused ?? [], added] };
}

/**
 * Plays an answer, as `session.answer` does, and keeps `notes` with its step, even if the game
 * crashes on it. A refused answer keeps nothing: pass its notes again with the next answer.
 */
export function answerWithNotes(
  session: SessionEngine,
  typed: string,
  notes: StepNotes | undefined,
): Refusal | undefined {
  const { log, ask: { seat } } = session;
  const step = log.steps + 1;
  try {
    return session.answer(typed);
  } finally {
    if (log.steps === step || log.error?.step === step) addNotes(log, step, seat, notes);
  }
}

/**
 * Logs the failure of the bot that was asked for the next step, with its notes for that step. The
 * caller must also stop the session, with `forfeit` or `stop`.
 */
export function logBotFailure(
  session: SessionEngine,
  { input, message, trace }: Pick<SessionError, "input" | "message" | "trace">,
  notes?: StepNotes,
): void {
  const { log, ask: { seat } } = session;
  if (log.error) return;
  log.error = {
    step: log.steps + 1,
    source: "bot",
    seat: log.seats ? seat ?? null : null,
    input: input && startOf(input, MAX_ERROR_LENGTH),
    message: startOf(message, MAX_ERROR_LENGTH),
    trace: trace?.trimEnd().slice(-MAX_ERROR_LENGTH).toWellFormed() || null,
  };
  addNotes(log, log.steps + 1, seat, notes);
}

/** The characters in each log's notes so far. */
const lengths = new WeakMap<NotesRow[], number>();

function addNotes(log: Log, step: number, seat: number | undefined, notes?: StepNotes): void {
  if (!notes || Object.keys(notes).length === 0) return;
  const rows = log.notes ??= [];
  const used = lengths.get(rows) ?? rows.reduce((sum, [, row]) => sum + lengthOf(row), 0);
  const limit = Math.max(0, Math.floor((MAX_SESSION_LENGTH - used) / 512));
  const kept = { ...log.seats && { seat }, ...notes };
  if (limit < MAX_NOTE_LENGTH) Object.assign(kept, readNote(kept.note, limit));
  if (limit < MAX_REFUSAL_LENGTH && kept.refused) {
    kept.refused = kept.refused.map(({ answer, reason }) => (
      { answer: startOf(answer, limit), reason: startOf(reason, limit) }
    ));
  }
  rows.push([step, kept]);
  lengths.set(rows, used + lengthOf(kept));
}

/** Returns about how many characters a step's notes take to store. */
export function lengthOf({ note, refused = [] }: StepNotes): number {
  const noteLength = typeof note === "string" ? note.length : JSON.stringify(note)?.length ?? 0;
  return refused.reduce(
    (sum, { answer, reason }) => sum + answer.length + reason.length,
    noteLength,
  );
}

function startOf(text: string, length: number): string {
  return text.slice(0, length).toWellFormed();
}

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((part) => isShallow(part, depth + 1));
}
