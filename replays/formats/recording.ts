// The recording format: JSON Lines, with a header, a line for each input, draw, checkpoint and
// step's notes, and an end marker.

import * as v from "valibot";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { MAX_SEATS } from "../../games/core/game.ts";
import { HEADER, type Header, type KindTypes, ORIGINS } from "../session/header.ts";
import { ERROR_SOURCES, eventsOf, isOneLine, type Log, MAX_STEPS } from "../session/log.ts";
import { toJson } from "./json.ts";
import { type Bytes, LINE_END, lineBatches, megabytes } from "./lines.ts";

const FORMAT = "reprise-recording";
/**
 * Version 2 adds seats, and version 3 an error and notes. A session is written in the oldest
 * version that holds it, so that as many releases as possible can read it.
 */
const SOLO = 1, SEATED = 2, ANNOTATED = 3;
/** Writing has the same limits as reading, so that every file that is written can be read. */
const MAX_BYTES = megabytes(1024);
const MAX_LINE = megabytes(4);
const MAX_DEPTH = 100;
const CHUNK_LENGTH = 65_536;

/**
 * Whether `value` nests at most `MAX_DEPTH` deep. `JSON.parse` accepts nesting so deep that
 * `JSON.stringify` could not write it back.
 */
function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((part) => isShallow(part, depth + 1));
}

const whole = v.pipe(v.number(), v.safeInteger("it must be a whole number"));
const number = v.pipe(v.number(), v.finite("it must be a finite number"));
const count = v.pipe(whole, v.minValue(0, "it cannot be negative"));
const step = v.pipe(count, v.maxValue(MAX_STEPS, `a session has at most ${MAX_STEPS} steps`));
/**
 * A time up to the end of the year 9000, so that even the longest game ends in a four-digit year.
 */
const time = v.pipe(count, v.maxValue(221_876_928_000_000, "it is too far in the future"));
const text = v.pipe(
  v.string(),
  v.check<string, string>(isOneLine, "it must be 1 to 1000 characters, none of them a control"),
);
const id = v.pipe(v.string(), v.regex(/^[0-9a-z-]{8,64}$/, "it is not a session id"));

const KIND_SCHEMAS: { [Kind in keyof KindTypes]: v.GenericSchema<unknown, KindTypes[Kind]> } = {
  id,
  text,
  count,
  time,
  "flag": v.boolean(),
  "json": v.pipe(v.unknown(), v.check(isShallow, `they nest more than ${MAX_DEPTH} deep`)),
  "origin": v.picklist(ORIGINS),
  "text or null": v.nullable(text),
  "id or null": v.nullable(id),
  "step or null": v.nullable(step),
};

// Parsing drops unknown fields and puts the rest in the schema's order, which is also their order
// in the file.
const HEADER_SCHEMAS = Object.fromEntries(
  Object.entries(HEADER).map(([field, kind]) => [field, KIND_SCHEMAS[kind]]),
);
const RESULT = {
  steps: step,
  ending: v.nullable(text),
  score: v.nullable(number),
  stopped: v.nullable(text),
};
const SEAT = v.object({ origin: KIND_SCHEMAS.origin, player: text, city: v.nullable(text) });
const SEATS = v.pipe(
  v.array(SEAT),
  v.check(({ length }) => length > 1 && length <= MAX_SEATS, `there must be 2 to ${MAX_SEATS}`),
);
const seat = v.pipe(count, v.maxValue(MAX_SEATS - 1, "there is no such seat"));
const ERROR = v.object({
  step: count,
  source: v.picklist(ERROR_SOURCES),
  seat: v.nullable(seat),
  input: v.nullable(v.string()),
  message: v.string(),
  trace: v.nullable(v.string()),
});
/** The schemas of the header line and the end marker, for each version of the format. */
const VERSIONS = {
  [SOLO]: { start: v.object(HEADER_SCHEMAS), end: v.object(RESULT) },
  [SEATED]: {
    start: v.object({ ...HEADER_SCHEMAS, seats: SEATS }),
    end: v.object({ ...RESULT, scores: v.optional(v.array(number)) }),
  },
  [ANNOTATED]: {
    start: v.object({ ...HEADER_SCHEMAS, seats: v.optional(SEATS) }),
    end: v.object({ ...RESULT, scores: v.optional(v.array(number)), error: v.optional(ERROR) }),
  },
};
const INPUT = v.object({
  step: v.pipe(step, v.minValue(1)),
  input: v.string(),
  ms: v.nullish(count),
});
const NOTES = v.object({
  step: v.pipe(count, v.minValue(1)),
  notes: v.object({
    seat: v.optional(seat),
    note: v.optional(KIND_SCHEMAS.json),
    cut: v.optional(v.boolean()),
    refused: v.optional(v.array(v.object({ answer: v.string(), reason: v.string() }))),
    thinkMs: v.optional(count),
  }),
});
const DRAW = v.object({ step, draw: v.string(), min: whole, max: whole, value: whole });
/**
 * Uses `custom` because Valibot's `record` would drop fields with names such as `constructor`. The
 * values are checked later, by `verify`.
 */
const CHECKPOINT = v.object({
  step,
  checkpoint: v.custom<Record<string, number>>(
    (state) => typeof state === "object" && state !== null && isShallow(state),
    "it must be an object of named numbers",
  ),
});

function parse<Schema extends v.GenericSchema>(
  schema: Schema,
  data: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const cause = issue.input === undefined ? "it is missing" : issue.message.slice(0, 200);
  throw new InputError(`${v.getDotPath(issue) ?? "the line"}: ${cause}`);
}

type Version = keyof typeof VERSIONS;

function versionOf({ seats, error, notes }: Log): Version {
  return error || notes?.length ? ANNOTATED : seats ? SEATED : SOLO;
}

/** Throws if the error or the notes do not fit the steps. Verifying does not look at them. */
function requireAnnotationsFit({ error, notes, steps, ending, stopped }: Log): void {
  if ((notes?.at(-1)?.[0] ?? 0) > steps + (error ? 1 : 0)) {
    throw new InputError("there are notes after the last step");
  }
  if (!error) return;
  const { source, step, input } = error;
  const expected = source === "start" ? 0 : source === "render" ? steps : steps + 1;
  if (step !== expected) throw new InputError(`error.step: it must be ${expected}`);
  if (source === "step" && input === null) throw new InputError("error.input: it is missing");
  if (ending === null ? stopped === null : source !== "render") {
    throw new InputError("error: it did not stop the session");
  }
}

/** Throws unless `log`, whatever its source, could be written as a well-formed recording. */
export function requireWellFormed(log: Log): void {
  const { start, end } = VERSIONS[versionOf(log)];
  parse(start, log);
  parse(end, log);
  // Only an input's time needs checking here. `verify` checks everything else in the rows.
  for (const [step, input, ms] of log.inputs) if (ms !== null) parse(INPUT, { step, input, ms });
  for (const [step, notes] of log.notes ?? []) parse(NOTES, { step, notes });
  requireAnnotationsFit(log);
}

/**
 * Yields a recording's text in chunks. There is no final newline, so that a file that is cut by
 * even one byte is detected.
 */
export function* writeRecording(log: Log): Generator<string> {
  const refuse = (limit: string): never => {
    throw new InputError(
      `session ${log.id} is past a recording's limit of ${limit}; \`reprise backup\` can carry it`,
    );
  };
  let chunk = "";
  let size = 0;
  for (const line of linesOf(log)) {
    if (line.length > MAX_LINE) refuse("4 MB for a line");
    chunk += line;
    const isLast = !line.endsWith("\n");
    if (chunk.length < CHUNK_LENGTH && !isLast) continue;
    if ((size += new TextEncoder().encode(chunk).length) > MAX_BYTES) refuse("1 GB");
    yield chunk;
    chunk = "";
  }
}

function* linesOf(log: Log): Generator<string> {
  const version = versionOf(log);
  const { start, end } = VERSIONS[version];
  yield `${toJson({ format: FORMAT, version, ...parse(start, log) })}\n`;
  for (const { step, notes, input, draws, checkpoint } of eventsOf(log)) {
    if (notes) yield `${toJson(parse(NOTES, { step, notes }))}\n`;
    if (input) yield `${toJson({ step, input: input[1], ms: input[2] ?? undefined })}\n`;
    for (const [, , draw, min, max, value] of draws) {
      yield `${toJson({ step, draw, min, max, value })}\n`;
    }
    if (checkpoint) yield `${toJson({ step, checkpoint: checkpoint[1] })}\n`;
  }
  yield toJson({ end: true, ...parse(end, log) });
}

/**
 * Reads a recording and checks that it is well formed. Use `verify` to check that it matches its
 * game. `pause` is awaited before each batch of lines.
 */
export async function readRecording(
  name: string,
  bytes: Bytes,
  pause?: () => Promise<void>,
): Promise<Log> {
  const parser = new RecordingParser(name);
  for await (const batch of lineBatches(name, bytes, MAX_BYTES, MAX_LINE)) {
    await pause?.();
    parser.add(batch);
  }
  return parser.finish();
}

/** Like {@link readRecording}, for text that is already in memory. */
export function parseRecording(name: string, text: string): Log {
  const parser = new RecordingParser(name);
  parser.add(text.split(LINE_END));
  return parser.finish();
}

class RecordingParser {
  #log: Log | undefined;
  #version: Version = SOLO;
  #ended = false;
  #lines = 0;

  constructor(readonly name: string) {}

  add(lines: string[]): void {
    for (const line of lines) {
      this.#lines++;
      if (line.trim()) withErrorPlace(`${this.name}:${this.#lines}`, () => this.#read(line));
    }
  }

  finish(): Log {
    if (!this.#log) throw new InputError(`${this.name}: the file is empty`);
    if (this.#ended) return this.#log;
    throw new InputError(`${this.name}: the recording is cut: it has no end marker`);
  }

  #read(line: string): void {
    if (this.#ended) throw new InputError("there is more after the end marker");
    if (this.#log) {
      const data = readJson(line, "the recording is cut or damaged");
      this.#ended = addEvent(this.#log, this.#version, data);
    } else {
      const data = readJson(line, "this is not a reprise recording, or it is cut");
      this.#version = readVersion(data);
      this.#log = readHeader(this.#version, data);
    }
  }
}

function readJson(line: string, explanation: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(line.trim()));
  } catch {
    throw new InputError(`the line is not JSON: ${explanation}`);
  }
}

function readVersion({ format, version }: Record<string, unknown>): Version {
  if (format !== FORMAT) throw new InputError("this is not a reprise recording");
  if (version === SOLO || version === SEATED || version === ANNOTATED) return version;
  throw new InputError(
    `the recording has format version ${quote(version)}, ` +
      `and this reprise reads ${SOLO} to ${ANNOTATED}` +
      (Number(version) > ANNOTATED ? "; a newer one is needed" : ""),
  );
}

function readHeader(version: Version, data: Record<string, unknown>): Log {
  const unfinished = { steps: 0, ending: null, score: null, stopped: null };
  const header = parse(VERSIONS[version].start, data) as unknown as Header;
  return { ...header, ...unfinished, inputs: [], draws: [], checkpoints: [] };
}

/**
 * Adds a parsed line to `log`, and returns whether it was the end marker. Until the end marker,
 * `log.steps` holds the step of the latest line.
 */
function addEvent(log: Log, version: Version, data: Record<string, unknown>): boolean {
  if (data.end === true) {
    Object.assign(log, parse(VERSIONS[version].end, data));
    requireAnnotationsFit(log);
    return true;
  }
  const previousStep = log.steps;
  let isDuplicate = false;
  if ("input" in data) {
    const { step, input, ms = null } = parse(INPUT, data);
    isDuplicate = log.inputs.at(-1)?.[0] === step;
    log.inputs.push([log.steps = step, input, ms]);
  } else if ("draw" in data) {
    const { step, draw, min, max, value } = parse(DRAW, data);
    const previous = log.draws.at(-1);
    log.draws.push([
      log.steps = step,
      previous?.[0] === step ? previous[1] + 1 : 0,
      draw,
      min,
      max,
      value,
    ]);
  } else if ("checkpoint" in data) {
    const { step, checkpoint } = parse(CHECKPOINT, data);
    isDuplicate = log.checkpoints.at(-1)?.[0] === step;
    log.checkpoints.push([log.steps = step, checkpoint]);
  } else if ("notes" in data && version === ANNOTATED) {
    const { step, notes } = parse(NOTES, data);
    isDuplicate = log.notes?.at(-1)?.[0] === step;
    (log.notes ??= []).push([log.steps = step, notes]);
  } else throw new InputError("the line is no input, draw, checkpoint or end marker");
  if (isDuplicate || log.steps < previousStep) {
    throw new InputError(`step ${log.steps} is out of order`);
  }
  return false;
}
