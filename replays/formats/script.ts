// Parsing and writing scripts. docs/scripts.md describes the format.

import { type Ask, MAX_ANSWER_LENGTH } from "../../games/core/ask.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { changedOptions } from "../../games/core/options.ts";
import { readSeed } from "../../games/core/rng.ts";
import { type Assignment, readAssignment } from "../../games/core/set-options.ts";
import { escapeControls } from "../screen/escape.ts";
import { Cursor } from "../session/cursor.ts";
import type { Header } from "../session/header.ts";
import { type Log, MAX_STEPS } from "../session/log.ts";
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

/** The fields by which `@ask` identifies an ask. */
export type AskName = Pick<Ask, "id" | "seat">;

export interface Answer {
  line: number;
  text: string;
  times: number;
  /** The ask that this answer is meant for. Present only if the line uses `@ask`. */
  ask?: AskName;
}

interface Expectation {
  line: number;
  field: "score" | "ending" | "steps";
  value: string | number;
}

/** A script that is being read: answers, one to a line, and directives such as `@seed`. */
export class Script {
  game?: string;
  rules?: number;
  seed?: number;
  epochMs?: number;
  /** From `@set`, in order. */
  readonly assignments: (Assignment & { place: string })[] = [];
  readonly expectations: Expectation[] = [];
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
    const repeat = /\s[x×] ?(\d+)$/i.exec(text);
    const times = Number(repeat?.[1] ?? 1);
    if (times < 1 || times > MAX_STEPS) {
      throw new InputError(`a repeat is from x1 to x${MAX_STEPS}, not ${quote(repeat![0].trim())}`);
    }
    const answer = text.slice(0, repeat?.index).trimEnd();
    this.#answers.push({ line: this.#lineNumber, text: unquote(answer), times, ask });
    this.#firstAnswerLine ||= this.#lineNumber;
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
    if (name === "set") {
      this.assignments.push({ place: this.#place, ...readAssignment(rest, "script") });
    } else if (name === "game") this.game = rest.toLowerCase();
    else if (name === "seed") this.seed = readSeed(rest);
    else if (name === "rules" && /^\d{1,9}$/.test(rest)) this.rules = Number(rest);
    else if (name === "start" && /^\d{1,14}$/.test(rest)) this.epochMs = Number(rest);
    else throw new InputError(`@${name} needs a whole number, not ${quote(rest)}`);
  }
}

const DIRECTIVES = ["game", "rules", "seed", "start", "set", "ask", "expect", "stop"];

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
function withoutComment(line: string): string {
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

function quoteIfNeeded(text: string): string {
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

/** Yields an `@ask` line for each step of `log`. */
function* askLines(game: Game, log: Log): Generator<string> {
  for (const cursor = new Cursor(game, log); !cursor.atEnd; cursor.forward()) {
    const { id, seat } = cursor.session.ask;
    yield `@ask ${writeAskName({ id, seat: log.seats && seat })}: ${quoteIfNeeded(cursor.input)}`;
  }
}

/** Yields a script that plays `log` again and expects the same result. */
export function* writeScript(game: Game, log: Log): Generator<string> {
  yield `# Session ${escapeControls(log.id)}\n`;
  yield* writeSetup(game, log);
  yield* withRepeats(askLines(game, log));
  if (log.scores && log.ending === null) {
    yield "# The match was forfeited, resigned or aborted here.\n";
  }
  if (log.ending === null) yield "@stop\n";
  else yield `@expect ending ${quoteIfNeeded(log.ending)}\n@expect score ${log.score}\n`;
}
