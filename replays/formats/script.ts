import { type Ask, MAX_ANSWER_LENGTH } from "../../games/core/ask.ts";
import { at, didYouMean, InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { changedOptions } from "../../games/core/options.ts";
import { readSeed } from "../../games/core/rng.ts";
import { type Assignment, readAssignment } from "../../games/core/set-options.ts";
import { Cursor } from "../session/cursor.ts";
import type { Header } from "../session/header.ts";
import { type Log, MAX_STEPS } from "../session/log.ts";
import { escapeControls } from "../screen/escape.ts";
import { toJson } from "./json.ts";
import { type Bytes, lineBatches, megabytes, NOT_UTF8 } from "./lines.ts";

const MAX_BYTES = megabytes(64);
/** Bounds the memory that a file of short lines can ask for. */
const MAX_ANSWERS = 2 ** 23;
/** Answers that are read past a game's end, in search of `@expect`, before a pipe is let go. */
const MAX_SURPLUS = 10_000;
/** Bounds the calls to the game's check of its options. */
const MAX_DIRECTIVES = 1000;

/** What a script can say of an ask. */
export type AskName = Pick<Ask, "id" | "seat">;

export interface Answer {
  line: number;
  text: string;
  times: number;
  /** The ask that it is for, if the line says so with `@ask`. */
  ask?: AskName;
}

interface Expectation {
  line: number;
  field: "score" | "ending" | "steps";
  value: string | number;
}

/** What a player would type, one answer a line, and the directives around it. */
export class Script {
  game?: string;
  rules?: number;
  seed?: number;
  epochMs?: number;
  /** From `@set`, in order. */
  readonly assignments: (Assignment & { place: string })[] = [];
  readonly expectations: Expectation[] = [];
  /** Whether a real-time game stops with the script, instead of idling to its end. */
  stops = false;

  readonly #batches: AsyncIterator<string[]>;
  /** Answers read and not yet played, the next one at `#next`. */
  #answers: Answer[] = [];
  #next = 0;
  #lines = 0;
  #directives = 0;
  #answerLines = 0;
  /** The line of the first answer, once there is one. */
  #begun = 0;

  /** Whether it has held nothing but comments and blank lines. */
  get empty(): boolean {
    return !this.#begun && !this.#directives;
  }

  private constructor(readonly name: string, bytes: Bytes) {
    this.#batches = lineBatches(name, bytes, MAX_BYTES);
  }

  /** Reads a file whole, so that errors come before play; a pipe, up to its first answer. */
  static async open(
    name: string,
    bytes: Bytes,
    kind: "file" | "pipe",
  ): Promise<Script> {
    const script = new Script(name, bytes);
    while ((kind === "file" || !script.#begun) && await script.#read());
    return script;
  }

  /** The next answer, with the number of times that it is still to be given. */
  async peek(): Promise<Answer | undefined> {
    while (this.#next === this.#answers.length) {
      this.#answers = [];
      this.#next = 0;
      if (!await this.#read()) return;
    }
    return this.#answers[this.#next];
  }

  /** Uses up the next answer once, or with all its repeats. */
  take(all = false): void {
    if (all || --this.#answers[this.#next].times === 0) this.#next++;
  }

  /** Reads to the end. Returns the first answer that was not played, if there is one. */
  async finish(): Promise<Answer | undefined> {
    const unused = await this.peek();
    for (let i = 0; i < MAX_SURPLUS && await this.peek(); i++) this.take(true);
    return unused;
  }

  async #read(): Promise<boolean> {
    const { done, value } = await this.#batches.next();
    for (const text of done ? [] : value) {
      const line = text.trim();
      this.#lines++;
      if (line) at(this.#place, () => this.#add(line));
    }
    return !done;
  }

  get #place(): string {
    return `${this.name}:${this.#lines}`;
  }

  #add(line: string): void {
    if (line.includes("\0")) throw new InputError(NOT_UTF8);
    if (line.startsWith("#")) return;
    const text = withoutComment(line);
    if (text !== line && /^@\s*set[^=]*=$/i.test(text)) {
      throw new InputError(`# starts a comment here; put the value in quotes, as in "#" or ""`);
    }
    if (text.startsWith("@")) this.#direct(text.slice(1).trimStart());
    else this.#answer(text);
  }

  #answer(text: string, ask?: AskName): void {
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
    this.#answers.push({ line: this.#lines, text: unquote(answer), times, ask });
    this.#begun ||= this.#lines;
  }

  #direct(text: string): void {
    const [word, rest] = firstWord(text);
    const name = word.toLowerCase();
    if (!DIRECTIVES.includes(name)) {
      throw new InputError(
        `unknown directive ${quote(`@${word}`)}.${didYouMean(name, DIRECTIVES)}`,
      );
    }
    if (name === "ask") return this.#answer(...namedAnswer(rest));
    if (++this.#directives > MAX_DIRECTIVES) {
      throw new InputError(`a script has at most ${MAX_DIRECTIVES} directives`);
    }
    if (name === "stop") this.stops = true;
    else if (name === "expect") this.expectations.push({ line: this.#lines, ...expectation(rest) });
    else this.#setUp(name, rest);
  }

  #setUp(name: string, rest: string): void {
    if (this.#begun) {
      throw new InputError(`@${name} must come before the first answer, on line ${this.#begun}`);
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

/** `word rest`, which people also write as `word=rest` and `word: rest`. */
function firstWord(text: string): [string, string] {
  const [word] = /^[^\s=:]*/.exec(text)!;
  return [word, text.slice(word.length).trimStart().replace(/^[=:]/, "").trimStart()];
}

/** What follows `@ask`: an id, perhaps a seat, a colon and the answer. */
function namedAnswer(text: string): [answer: string, ask: AskName] {
  const [, id, seat, answer] =
    /^("(?:[^"\\]|\\.)*"|[^\s:"]+)(?:\s+seat\s*(\d{1,9}))?\s*:\s*(\S.*)$/is.exec(text) ?? [];
  if (!answer) {
    throw new InputError(
      `@ask takes an ask and its answer, as in "@ask shot: B4", not ${quote(text)}`,
    );
  }
  return [answer, { id: unquote(id), seat: seat === undefined ? undefined : Number(seat) }];
}

/** An ask as `@ask` names it, such as `shot` or `shot seat 1`. */
export function writeAskName({ id, seat }: AskName): string {
  return (/^[\w.-]+$/.test(id) ? id : toJson(id)) + (seat === undefined ? "" : ` seat ${seat}`);
}

function expectation(text: string): Omit<Expectation, "line"> {
  const [word, value] = firstWord(text);
  const field = word.toLowerCase();
  if (field === "ending" && value && value.length <= MAX_ANSWER_LENGTH) {
    return { field, value: unquote(value) };
  }
  if ((field === "score" || field === "steps") && value && Number.isFinite(Number(value))) {
    return { field, value: Number(value) };
  }
  throw new InputError(`@expect takes "score N", "steps N" or "ending NAME", not ${quote(text)}`);
}

/** A comment starts at a `#` that follows a space outside double quotes. */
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

/** The lines that set up a game. */
export function* writeSetup(game: Game, log: Header): Generator<string> {
  yield `@game ${log.game}\n@rules ${log.rules}\n@seed ${log.seed}\n`;
  if (log.epochMs) yield `@start ${log.epochMs}\n`;
  for (const [key, value] of Object.entries(changedOptions(game, log.options))) {
    yield `@set ${key}=${toJson(value)}\n`;
  }
}

/** Each run of equal lines as one, with a repeat. */
function* withRepeats(lines: Iterable<string>): Generator<string> {
  let latest = "", times = 0;
  const run = (): string => `${latest}${times > 1 ? ` x${times}` : ""}\n`;
  for (const line of lines) {
    if (times > 0 && line !== latest) {
      yield run();
      times = 0;
    }
    latest = line;
    times++;
  }
  if (times > 0) yield run();
}

/** Bare answers, which suit any ask. */
export function writeAnswers(inputs: Iterable<string>): Generator<string> {
  return withRepeats(Iterator.from(inputs).map(quoteIfNeeded));
}

/** A line for each step of `log`, with the ask that it answered. */
function* namedAnswers(game: Game, log: Log): Generator<string> {
  for (const cursor = new Cursor(game, log); !cursor.atEnd; cursor.forward()) {
    const { id, seat } = cursor.session.ask;
    yield `@ask ${writeAskName({ id, seat: log.seats && seat })}: ${quoteIfNeeded(cursor.input)}`;
  }
}

/** A script that plays `log` again, and expects its result. */
export function* writeScript(game: Game, log: Log): Generator<string> {
  yield `# Session ${escapeControls(log.id)}\n`;
  yield* writeSetup(game, log);
  yield* withRepeats(namedAnswers(game, log));
  if (log.scores && log.ending === null) yield "# The seat whose turn it is forfeited here.\n";
  if (log.ending === null) yield "@stop\n";
  else yield `@expect ending ${quoteIfNeeded(log.ending)}\n@expect score ${log.score}\n`;
}
