// Parsing and writing scripts. docs/bots/scripts.md describes the format.

import { type Ask, MAX_ANSWER_LENGTH } from "../../games/core/ask.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { changedOptions } from "../../games/core/options.ts";
import { readSeed } from "../../games/core/rng.ts";
import { type Assignment, readAssignment } from "../../games/core/set-options.ts";
import { escapeControls } from "../screen/escape.ts";
import { errorPlace } from "../session/crash.ts";
import { Cursor } from "../session/cursor.ts";
import type { Header } from "../session/header.ts";
import { hasCrashed, type Log, MAX_STEPS } from "../session/log.ts";
import { differenceText, replayable } from "../session/replayable.ts";
import type { Mismatch } from "../session/verify.ts";
import { toJson } from "./json.ts";
import { type Bytes, lineBatches, megabytes, NOT_UTF8 } from "./lines.ts";

const MAX_BYTES = megabytes(64);
/** Limits the memory that a file of many short lines can use. */
const MAX_ANSWERS = 2 ** 23;
/**
 * The most unplayed answer lines that `finish` skips in search of `@expect`. A pipe may never end.
 */
const MAX_UNPLAYED = 10_000;
/** Limits how often `@set` can make the game validate its options. */
const MAX_DIRECTIVES = 1000;

/** Matches the count at the end of an answer's line, as in `wait x3`. */
export const REPEAT = /\s[x×] ?(\d+)$/i;

/** The fields by which `@ask` identifies an ask. */
export type AskName = Pick<Ask, "id" | "seat">;

export interface Answer {
  line: number;
  text: string;
  times: number;
  /** The ask that this answer is meant for. Present only if the line uses `@ask`. */
  ask?: AskName;
}

export interface Expectation {
  line: number;
  field: "score" | "ending" | "steps";
  value: string | number;
}

/** A picture that `reprise test` compares: an `@picture` line, and the rows under it. */
export interface KeptPicture {
  line: number;
  /** How many answers come before it. */
  step: number;
  /** Whose view it shows. Absent for a spectator's, and in a game without seats. */
  seat?: number;
  rows: { line: number; text: string }[];
}

/** A script that is being read: answers, one to a line, and directives such as `@seed`. */
export class Script {
  game?: string;
  rules?: number;
  /** The line of `@rules`. */
  rulesLine?: number;
  seed?: number;
  epochMs?: number;
  /** From `@set`, in order. */
  readonly assignments: (Assignment & { place: string })[] = [];
  readonly expectations: Expectation[] = [];
  readonly pictures: KeptPicture[] = [];
  /** How many answers have been read, counting repeats. */
  answerCount = 0;
  /** Set by `@stop`. A real-time game then stops after the last answer, instead of idling on. */
  stops = false;

  readonly #batches: AsyncIterator<string[]>;
  /** The queue of parsed answers. Those from index `#next` onwards have not been played. */
  #answers: Answer[] = [];
  #next = 0;
  #lineNumber = 0;
  #directiveCount = 0;
  #answerLines = 0;
  /** The line number of the first answer, or 0 until one has been read. */
  #firstAnswerLine = 0;
  /**
   * The picture to which a line that starts with `|` belongs. Elsewhere such a line is an answer.
   */
  #openPicture: KeptPicture | undefined;

  /** Whether only comments and blank lines have been read so far. */
  get empty(): boolean {
    return !this.#firstAnswerLine && !this.#directiveCount;
  }

  private constructor(readonly name: string, bytes: Bytes) {
    this.#batches = lineBatches(name, bytes, MAX_BYTES);
  }

  /**
   * Opens a script. A file is read in full, so that errors are reported before play begins. A pipe
   * is read only as far as its first answer.
   */
  static async open(
    name: string,
    bytes: Bytes,
    kind: "file" | "pipe",
  ): Promise<Script> {
    const script = new Script(name, bytes);
    while ((kind === "file" || !script.#firstAnswerLine) && await script.#read());
    return script;
  }

  /** Returns the next answer without consuming it. Its `times` is the number of repeats left. */
  async peek(): Promise<Answer | undefined> {
    while (this.#next === this.#answers.length) {
      this.#answers = [];
      this.#next = 0;
      if (!await this.#read()) return;
    }
    return this.#answers[this.#next];
  }

  /** Consumes one repeat of the next answer, or `all` of its repeats. */
  take(all = false): void {
    if (all || --this.#answers[this.#next].times === 0) this.#next++;
  }

  /** Reads the rest of the script, and returns the first unplayed answer, if there is one. */
  async finish(): Promise<Answer | undefined> {
    const unused = await this.peek();
    for (let i = 0; i < MAX_UNPLAYED && await this.peek(); i++) this.take(true);
    return unused;
  }

  /** Parses the next batch of lines. Returns false at the end of the stream. */
  async #read(): Promise<boolean> {
    const { done, value } = await this.#batches.next();
    for (const text of done ? [] : value) {
      const line = text.trim();
      this.#lineNumber++;
      if (line) withErrorPlace(this.#place, () => this.#addLine(line));
    }
    return !done;
  }

  get #place(): string {
    return `${this.name}:${this.#lineNumber}`;
  }

  #addLine(line: string): void {
    if (line.includes("\0")) throw new InputError(NOT_UTF8);
    if (line.startsWith("#")) return;
    if (this.#openPicture && line.startsWith("|")) {
      const text = line.replace(/^\|\s?/, "");
      return void this.#openPicture.rows.push({ line: this.#lineNumber, text });
    }
    this.#openPicture = undefined;
    const text = withoutComment(line);
    if (text !== line && /^@\s*set[^=]*=$/i.test(text)) {
      throw new InputError(`# starts a comment here; put the value in quotes, as in "#" or ""`);
    }
    if (text.startsWith("@")) this.#addDirective(text.slice(1).trimStart());
    else this.#addAnswer(text);
  }

  #addAnswer(text: string, ask?: AskName): void {
    if (this.stops) throw new InputError("there is an answer after @stop");
    if (++this.#answerLines > MAX_ANSWERS) {
      throw new InputError(`a script has at most ${MAX_ANSWERS} lines of answers`);
    }
    const repeat = REPEAT.exec(text);
    const times = Number(repeat?.[1] ?? 1);
    if (times < 1 || times > MAX_STEPS) {
      throw new InputError(`a repeat is from x1 to x${MAX_STEPS}, not ${quote(repeat![0].trim())}`);
    }
    const answer = text.slice(0, repeat?.index).trimEnd();
    this.#answers.push({ line: this.#lineNumber, text: unquote(answer), times, ask });
    this.#firstAnswerLine ||= this.#lineNumber;
    this.answerCount += times;
  }

  #addPicture(text: string): void {
    const [valid, seat] = /^(?:seat\s*(\d{1,9}))?$/i.exec(text) ?? [];
    if (valid === undefined) {
      throw new InputError(`@picture takes nothing or a seat, as in "seat 1", not ${quote(text)}`);
    }
    this.#openPicture = { line: this.#lineNumber, step: this.answerCount, rows: [] };
    if (seat) this.#openPicture.seat = Number(seat);
    this.pictures.push(this.#openPicture);
  }

  #addDirective(text: string): void {
    const [word, rest] = splitFirstWord(text);
    const name = word.toLowerCase();
    if (!DIRECTIVES.includes(name)) {
      throw new InputError(
        `unknown directive ${quote(`@${word}`)}.${didYouMean(name, DIRECTIVES)}`,
      );
    }
    if (name === "ask") return this.#addAnswer(...parseAskLine(rest));
    if (name === "picture") return this.#addPicture(rest);
    if (++this.#directiveCount > MAX_DIRECTIVES) {
      throw new InputError(`a script has at most ${MAX_DIRECTIVES} directives`);
    }
    if (name === "stop") this.stops = true;
    else if (name === "expect") {
      this.expectations.push({ line: this.#lineNumber, ...parseExpectation(rest) });
    } else this.#addSetupDirective(name, rest);
  }

  #addSetupDirective(name: string, rest: string): void {
    if (this.#firstAnswerLine) {
      throw new InputError(
        `@${name} must come before the first answer, on line ${this.#firstAnswerLine}`,
      );
    }
    if (name === "rules") this.rulesLine = this.#lineNumber;
    if (name === "set") {
      this.assignments.push({ place: this.#place, ...readAssignment(rest, "script") });
    } else if (name === "game") this.game = rest.toLowerCase();
    else if (name === "seed") this.seed = readSeed(rest);
    else if (name === "rules" && /^\d{1,9}$/.test(rest)) this.rules = Number(rest);
    else if (name === "start" && /^\d{1,14}$/.test(rest)) this.epochMs = Number(rest);
    else throw new InputError(`@${name} needs a whole number, not ${quote(rest)}`);
  }
}

const DIRECTIVES = ["game", "rules", "seed", "start", "set", "ask", "expect", "picture", "stop"];
const DIRECTIVE_LINE = new RegExp(`^\\s*@\\s*(${DIRECTIVES.join("|")})\\b`, "i");

/** Whether a line of text is a directive, which marks its file as a script. */
export function isDirective(line: string): boolean {
  return DIRECTIVE_LINE.test(line);
}

/** Splits `word rest` into its two parts. Also accepts `word=rest` and `word: rest`. */
function splitFirstWord(text: string): [string, string] {
  const [word] = /^[^\s=:]*/.exec(text)!;
  return [word, text.slice(word.length).trimStart().replace(/^[=:]/, "").trimStart()];
}

/** Parses the text after `@ask`: an id, an optional seat, a colon and the answer. */
function parseAskLine(text: string): [answer: string, ask: AskName] {
  const [, id, seat, answer] =
    /^("(?:[^"\\]|\\.)*"|[^\s:"]+)(?:\s+seat\s*(\d{1,9}))?\s*:\s*(\S.*)$/is.exec(text) ?? [];
  if (!answer) {
    throw new InputError(
      `@ask takes an ask and its answer, as in "@ask shot: B4", not ${quote(text)}`,
    );
  }
  return [answer, { id: unquote(id), seat: seat === undefined ? undefined : Number(seat) }];
}

/** Formats an ask as it is written after `@ask`, such as `shot` or `shot seat 1`. */
export function writeAskName({ id, seat }: AskName): string {
  return (/^[\w.-]+$/.test(id) ? id : toJson(id)) + (seat === undefined ? "" : ` seat ${seat}`);
}

function parseExpectation(text: string): Omit<Expectation, "line"> {
  const [word, value] = splitFirstWord(text);
  const field = word.toLowerCase();
  if (field === "ending" && value && value.length <= MAX_ANSWER_LENGTH) {
    return { field, value: unquote(value) };
  }
  if ((field === "score" || field === "steps") && value && Number.isFinite(Number(value))) {
    return { field, value: Number(value) };
  }
  throw new InputError(`@expect takes "score N", "steps N" or "ending NAME", not ${quote(text)}`);
}

/** Removes a trailing comment, which starts at a `#` after whitespace and outside double quotes. */
export function withoutComment(line: string): string {
  let quoted = false;
  for (let i = 1, char = line[0]; i < line.length; char = line[i++]) {
    if (char === '"') quoted = !quoted;
    else if (quoted && char === "\\") i++;
    else if (!quoted && line[i] === "#" && /\s/.test(char)) return line.slice(0, i).trimEnd();
  }
  return line;
}

function unquote(text: string): string {
  if (!text.startsWith('"')) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("text in quotes must be one JSON string");
  }
}

export function quoteIfNeeded(text: string): string {
  return /^$|^[\s@]|[#"\p{C}]|\s$|\s[x×] ?\d+$/iu.test(text) ? toJson(text) : text;
}

/** Yields the directives that reproduce a session's game, rules, seed, start time and options. */
export function* writeSetup(game: Game, log: Header): Generator<string> {
  yield `@game ${log.game}\n@rules ${log.rules}\n@seed ${log.seed}\n`;
  if (log.epochMs) yield `@start ${log.epochMs}\n`;
  for (const [key, value] of Object.entries(changedOptions(game, log.options))) {
    yield `@set ${key}=${toJson(value)}\n`;
  }
}

/** Collapses consecutive equal lines into one line with a repeat count, such as `wait x3`. */
function* withRepeats(lines: Iterable<string>): Generator<string> {
  let latest = "";
  let times = 0;
  const collapsed = (): string => `${latest}${times > 1 ? ` x${times}` : ""}\n`;
  for (const line of lines) {
    if (times > 0 && line !== latest) {
      yield collapsed();
      times = 0;
    }
    latest = line;
    times++;
  }
  if (times > 0) yield collapsed();
}

/** Yields script lines for `inputs` without `@ask`, so that each can answer any ask. */
export function writeAnswers(inputs: Iterable<string>): Generator<string> {
  return withRepeats(Iterator.from(inputs).map(quoteIfNeeded));
}

function askLine({ session: { ask: { id, seat } }, log }: Cursor, answer: string): string {
  return `@ask ${writeAskName({ id, seat: log.seats && seat })}: ${quoteIfNeeded(answer)}`;
}

/** Yields an `@ask` line for each step that is left, and leaves the cursor at the end. */
function* askLines(cursor: Cursor): Generator<string> {
  for (; !cursor.atEnd; cursor.forward()) yield askLine(cursor, cursor.input);
}

function comment(text: string): string {
  return `# ${escapeControls(text.replace(/\s+/g, " ").slice(0, MAX_ANSWER_LENGTH))}\n`;
}

/**
 * Yields a script that plays `whole` again under `game`, and expects the same result. The script of
 * a crash ends on the fatal answer. If there is a `mismatch`, the script stops before it.
 */
export function* writeScript(game: Game, whole: Log, mismatch?: Mismatch): Generator<string> {
  const log = mismatch && mismatch.field !== "rules"
    ? replayable(game, whole, mismatch).log
    : whole;
  const crash = hasCrashed(log) ? log.error : undefined;
  yield comment(`Session ${log.id}`);
  yield* writeSetup(game, { ...log, rules: game.rules });
  // The game is not set up unless there is an answer, because setting it up may be what fails.
  const fatal = crash?.input ?? null;
  const cursor = log.steps > 0 || fatal !== null ? new Cursor(game, log) : undefined;
  if (cursor) yield* withRepeats(askLines(cursor));
  if (mismatch) yield comment(differenceText(mismatch));
  if (crash) yield comment(`The game crashed ${errorPlace(crash)}: ${crash.message}`);
  if (fatal !== null) yield `${askLine(cursor!, fatal)}\n`;
  if (log.scores && log.ending === null) {
    yield "# The match was forfeited, resigned or aborted here.\n";
  }
  if (log.ending === null) yield "@stop\n";
  else yield `@expect ending ${quoteIfNeeded(log.ending)}\n@expect score ${log.score}\n`;
}
