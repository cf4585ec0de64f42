// Compiles the Python expressions that some of flappy's options accept, such as `20 + score / 5`.
// The language is defined under "Expressions" in docs/bots/rules/flappy.md.

import { didYouMean, InputError, quote } from "../core/errors.ts";
import type { Meter } from "../core/work-limit.ts";
import {
  divide,
  finite,
  floorDivide,
  modulo,
  power,
  powerCost,
  remainderCost,
  round,
  roundCost,
} from "./arithmetic.ts";
import { parseStatement } from "./parser.ts";
import { invalidSyntax, readNumber, refuseDecimalComma, type Syntax } from "./python.ts";

/** The state of a run that an expression can read. */
export interface Values {
  readonly score: number;
  readonly high: number;
  /** The value of `sum(checkerboard)`: the sum of the gap heights of the rolls in the field. */
  readonly gapSum: number;
  /** `start_time`, in milliseconds. */
  readonly epochMs: number;
  /** The game clock, in microseconds. */
  readonly clock: number;
  /** Counts the operations spent on evaluation, for the work limit. */
  readonly meter: Meter;
}

/** A compiled expression. `values` is undefined when `constant` evaluates it without a run. */
type Evaluate = (values: Values | undefined) => number;

/**
 * The value `rest + starts × start_time`. Multiples of `start_time` are counted separately so that
 * they cancel exactly in a sum such as `time.time() - start_time`.
 */
interface Term {
  readonly rest: Evaluate;
  readonly starts: number;
}

const MAX_LENGTH = 1000;
const CACHE_SIZE = 64;

const VARIABLES = new Map<string, Term>([
  ["score", { rest: (v) => requireValues(v).score, starts: 0 }],
  ["high", { rest: (v) => requireValues(v).high, starts: 0 }],
  ["sum(checkerboard)", { rest: (v) => requireValues(v).gapSum, starts: 0 }],
  ["start_time", { rest: () => 0, starts: 1 }],
  ["time.time()", { rest: (v) => requireValues(v).clock / 1e6, starts: 1 }],
]);

const FUNCTIONS = new Map<string, [least: number, most: number, (...args: number[]) => number]>([
  ["min", [2, Infinity, Math.min]],
  ["max", [2, Infinity, Math.max]],
  ["abs", [1, 1, Math.abs]],
  ["int", [1, 1, Math.trunc]],
  ["float", [1, 1, (x) => x]],
  ["round", [1, 2, round]],
]);

const OPERATORS = new Map<string, (a: number, b: number) => number>([
  ["*", (a, b) => finite(a * b)],
  ["/", divide],
  ["//", floorDivide],
  ["%", modulo],
  ["**", power],
]);

/** The costs of the operators and functions that count as more than one operation. */
const COSTS = new Map<string, (...args: number[]) => number>([
  ["**", powerCost],
  ["//", remainderCost],
  ["%", remainderCost],
  ["round", roundCost],
]);

const COMPARISONS = new Map<string, (a: number, b: number) => boolean>([
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
]);

/**
 * Maps the token that names a variable to its field of `Values`, for those that change in a run.
 */
const CHANGING = { score: "score", high: "high", checkerboard: "gapSum", time: "clock" } as const;

const cache = new Map<string, { evaluate: Evaluate; tokens: string[] }>();

function compileCached(source: string): { evaluate: Evaluate; tokens: string[] } {
  let entry = cache.get(source);
  if (!entry) {
    const syntax = parse(source);
    const evaluate = build(syntax);
    // Adding zero turns -0, which Python's integers lack, into 0.
    entry = { evaluate: (values) => evaluate(values) + 0, tokens: tokensIn(syntax) };
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(source, entry);
  }
  return entry;
}

/**
 * Compiles an expression into a function for use in one run. The function caches its result, and
 * evaluates the expression again only when a variable in it has changed. `compile` and the function
 * throw only `InputError`.
 */
export function compile(source: string): (values: Values) => number {
  const { evaluate, tokens } = compileCached(source);
  const fields = Object.entries(CHANGING).flatMap(([word, field]) =>
    tokens.includes(word) ? field : []
  );
  let last: { given: number[]; result: number } | undefined;
  return (values) => {
    if (!last?.given.every((value, i) => value === values[fields[i]])) {
      values.meter.spend(tokens.length);
      last = { given: fields.map((field) => values[field]), result: evaluate(values) };
    }
    return last.result;
  };
}

/** Thrown when an expression that is evaluated without a run reads a variable. */
class NeedsValues extends Error {}

/** Returns the value of an expression, or undefined if evaluating it reads a variable. */
export function constantValue(source: string): number | undefined {
  try {
    return compileCached(source).evaluate(undefined);
  } catch (error) {
    if (!(error instanceof NeedsValues)) throw error;
  }
}

function requireValues(values: Values | undefined): Values {
  if (values === undefined) throw new NeedsValues();
  return values;
}

function parse(source: string): Syntax {
  if (source.length > MAX_LENGTH) {
    throw new InputError(`an expression has at most ${MAX_LENGTH} characters`);
  }
  const text = source.replace(/\p{Zs}/gu, " ").trim();
  if (text === "") throw new InputError("the expression is empty");
  const statement = parseStatement(text);
  refuseDecimalComma(statement);
  if (statement.kind === "ExpressionStatement" && statement.parts.length === 1) {
    return statement.parts[0];
  }
  throw new InputError(`${quote(text)} is not a single expression`);
}

function tokensIn({ text, parts }: Syntax): string[] {
  return parts.length === 0 ? [text] : parts.flatMap(tokensIn);
}

function build(node: Syntax): Evaluate {
  const { rest, starts } = buildTerm(node);
  return starts === 0 ? rest : (v) => rest(v) + starts * (requireValues(v).epochMs / 1000);
}

function buildTerm(node: Syntax): Term {
  const { kind, parts } = node;
  if (kind === "ParenthesizedExpression" && parts.length === 3) return buildTerm(parts[1]);
  const unary = kind === "UnaryExpression";
  const operator = unary || kind === "BinaryExpression" ? parts.at(-2)?.text : undefined;
  if (operator === "+" || operator === "-") {
    const sign = operator === "+" ? 1 : -1;
    const { rest: a, starts } = unary ? { rest: () => 0, starts: 0 } : buildTerm(parts[0]);
    const { rest: b, starts: more } = buildTerm(parts[parts.length - 1]);
    return { rest: (v) => finite(a(v) + sign * b(v)), starts: starts + sign * more };
  }
  const name = kind === "CallExpression" ? node.text.replace(/\s/g, "") : node.text;
  return VARIABLES.get(name) ?? { rest: buildOperation(node), starts: 0 };
}

function buildOperation(node: Syntax): Evaluate {
  const { kind, text, parts } = node;
  if (isLogical(node)) return buildLogical(flatten(node), text);
  switch (kind) {
    case "Number": {
      const value = readNumber(text);
      return () => value;
    }
    case "ConditionalExpression": {
      const yes = build(parts[0]);
      const condition = build(parts[2]);
      const no = build(parts[4]);
      return (v) => condition(v) !== 0 ? yes(v) : no(v);
    }
    case "UnaryExpression":
      throw unknownOperator(parts[0]);
    case "BinaryExpression": {
      const apply = OPERATORS.get(parts[1].text);
      if (!apply) throw unknownOperator(parts[1]);
      const a = build(parts[0]);
      const b = build(parts[2]);
      const cost = COSTS.get(parts[1].text);
      return (v) => {
        const left = a(v);
        const right = b(v);
        if (cost) v?.meter.spend(cost(left, right));
        return apply(left, right);
      };
    }
    case "CallExpression":
      return buildCall(parts[0].text, parts[1].parts.slice(1, -1));
    case "VariableName":
    case "MemberExpression":
      throw unknownName(text);
  }
  refuseDecimalComma(node);
  throw new InputError(`${quote(text)} is not allowed in an expression`);
}

function buildCall(name: string, list: readonly Syntax[]): Evaluate {
  const known = FUNCTIONS.get(name);
  if (!known) throw unknownName(name);
  const [least, most, apply] = known;
  const given = list.filter((part) => part.kind !== ",");
  if (list.some((part, i) => (part.kind === ",") !== (i % 2 === 1))) {
    throw new InputError(`${name}() takes only numbers with commas between them`);
  }
  if (given.length < least || given.length > most) {
    const count = least === most ? "1 argument" : `${least} or ${most > 2 ? "more" : 2} arguments`;
    throw new InputError(`${name}() takes ${count}, not ${given.length}`);
  }
  const args = given.map(build);
  const cost = COSTS.get(name);
  return (v) => {
    const values = args.map((arg) => arg(v));
    if (cost) v?.meter.spend(cost(...values));
    return apply(...values);
  };
}

/** Returns whether `node` is a comparison, `and`, `or` or `not`. */
function isLogical({ kind, parts }: Syntax): boolean {
  return (kind === "BinaryExpression" || kind === "UnaryExpression") &&
    ["or", "and", "not", "CompareOp"].includes(parts[parts.length - 2].kind);
}

/**
 * Flattens nested comparisons and logical operations into a sequence of operands and operators, for
 * `buildLogical` to regroup. Lezer's own grouping is not Python's: it reads `not a and b` as
 * `not (a and b)`, and does not chain comparisons.
 */
function flatten(node: Syntax, sequence: Syntax[] = []): Syntax[] {
  if (isLogical(node)) node.parts.forEach((part) => flatten(part, sequence));
  else sequence.push(node);
  return sequence;
}

/** Compiles a sequence from `flatten`, splitting it first at the operator of lowest precedence. */
function buildLogical(sequence: readonly Syntax[], source: string): Evaluate {
  if (sequence.length === 1) return build(sequence[0]);
  for (const word of ["or", "and"]) {
    const i = sequence.findIndex((part) => part.kind === word);
    if (i < 0) continue;
    const a = buildLogical(sequence.slice(0, i), source);
    const b = buildLogical(sequence.slice(i + 1), source);
    return word === "or" ? (v) => a(v) || b(v) : (v) => a(v) && b(v);
  }
  if (sequence[0].kind === "not") {
    const operand = buildLogical(sequence.slice(1), source);
    return (v) => operand(v) === 0 ? 1 : 0;
  }
  const first = build(sequence[0]);
  const links: { compare: (a: number, b: number) => boolean; next: Evaluate }[] = [];
  for (let i = 1; i < sequence.length; i += 2) {
    const compare = COMPARISONS.get(sequence[i].text);
    if (!compare) throw unknownOperator(sequence[i]);
    if (sequence[i + 1].kind === "not") throw invalidSyntax(source);
    links.push({ compare, next: build(sequence[i + 1]) });
  }
  return (v) => {
    let left = first(v);
    for (const { compare, next } of links) {
      const right = next(v);
      if (!compare(left, right)) return 0;
      left = right;
    }
    return 1;
  };
}

function unknownOperator({ text }: Syntax): InputError {
  const hint = text === "^" ? ". A power is written **." : "";
  return new InputError(`the operator ${quote(text)} is not allowed${hint}`);
}

function unknownName(name: string): InputError {
  if (FUNCTIONS.has(name)) return new InputError(`${name} is a function: write ${name}(...)`);
  const names = [...VARIABLES.keys(), ...FUNCTIONS.keys()];
  const whole = names.find((known) => known === name || known.split(/[()]/).includes(name));
  if (whole) return new InputError(`${quote(name)} can only be used as ${whole}`);
  const hint = didYouMean(name, names) || ` The names are ${names.join(", ")}.`;
  return new InputError(`unknown name ${quote(name)}.${hint}`);
}
