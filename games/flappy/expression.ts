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
import {
  invalidSyntax,
  parseStatement,
  readNumber,
  refuseDecimalComma,
  type Syntax,
} from "./python.ts";

/** What an expression can read. */
export interface Values {
  readonly score: number;
  readonly high: number;
  /** `sum(checkerboard)`. */
  readonly gapSum: number;
  /** `start_time`, in milliseconds. */
  readonly epochMs: number;
  /** The game clock, in microseconds. */
  readonly clock: number;
  /** Counts the work of evaluating. */
  readonly meter: Meter;
}

type Evaluate = (values: Values | undefined) => number;

/** `rest + starts × start_time`. Counted apart, `start_time` cancels in sums without rounding. */
interface Term {
  readonly rest: Evaluate;
  readonly starts: number;
}

const MAX_LENGTH = 1000;
const CACHE_SIZE = 64;

const VARIABLES = new Map<string, Term>([
  ["score", { rest: (v) => game(v).score, starts: 0 }],
  ["high", { rest: (v) => game(v).high, starts: 0 }],
  ["sum(checkerboard)", { rest: (v) => game(v).gapSum, starts: 0 }],
  ["start_time", { rest: () => 0, starts: 1 }],
  ["time.time()", { rest: (v) => game(v).clock / 1e6, starts: 1 }],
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

/** The operators and functions that count for more than one operation. */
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

/** The values that change during a game, by the word with which an expression reads each. */
const CHANGING = { score: "score", high: "high", checkerboard: "gapSum", time: "clock" } as const;

const cache = new Map<string, { evaluate: Evaluate; tokens: string[] }>();

function compiled(source: string): { evaluate: Evaluate; tokens: string[] } {
  let entry = cache.get(source);
  if (!entry) {
    const syntax = parse(source), evaluate = build(syntax);
    // Adding zero turns -0, which Python's integers lack, into 0.
    entry = { evaluate: (values) => evaluate(values) + 0, tokens: tokensIn(syntax) };
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(source, entry);
  }
  return entry;
}

/**
 * Turns an expression (see docs/rules/flappy.md) into a function for one game, which evaluates it
 * again only when a value that it names has changed. Both throw only `InputError`.
 */
export function compile(source: string): (values: Values) => number {
  const { evaluate, tokens } = compiled(source);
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

/** An expression read a variable where there is no game. */
class NeedsGame extends Error {}

/** The value of an expression that gets by without reading a variable, or else nothing. */
export function constant(source: string): number | undefined {
  try {
    return compiled(source).evaluate(undefined);
  } catch (error) {
    if (!(error instanceof NeedsGame)) throw error;
  }
}

function game(values: Values | undefined): Values {
  if (values === undefined) throw new NeedsGame();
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
  const { rest, starts } = term(node);
  return starts === 0 ? rest : (v) => rest(v) + starts * (game(v).epochMs / 1000);
}

function term(node: Syntax): Term {
  const { kind, parts } = node;
  if (kind === "ParenthesizedExpression" && parts.length === 3) return term(parts[1]);
  const unary = kind === "UnaryExpression";
  const operator = unary || kind === "BinaryExpression" ? parts.at(-2)?.text : undefined;
  if (operator === "+" || operator === "-") {
    const sign = operator === "+" ? 1 : -1;
    const { rest: a, starts } = unary ? { rest: () => 0, starts: 0 } : term(parts[0]);
    const { rest: b, starts: more } = term(parts[parts.length - 1]);
    return { rest: (v) => finite(a(v) + sign * b(v)), starts: starts + sign * more };
  }
  const name = kind === "CallExpression" ? node.text.replace(/\s/g, "") : node.text;
  return VARIABLES.get(name) ?? { rest: operation(node), starts: 0 };
}

function operation(node: Syntax): Evaluate {
  const { kind, text, parts } = node;
  if (isTest(node)) return test(flatten(node), text);
  switch (kind) {
    case "Number": {
      const value = readNumber(text);
      return () => value;
    }
    case "ConditionalExpression": {
      const yes = build(parts[0]), condition = build(parts[2]), no = build(parts[4]);
      return (v) => condition(v) !== 0 ? yes(v) : no(v);
    }
    case "UnaryExpression":
      throw unknownOperator(parts[0]);
    case "BinaryExpression": {
      const apply = OPERATORS.get(parts[1].text);
      if (!apply) throw unknownOperator(parts[1]);
      const a = build(parts[0]), b = build(parts[2]), cost = COSTS.get(parts[1].text);
      return (v) => {
        const left = a(v), right = b(v);
        if (cost) v?.meter.spend(cost(left, right));
        return apply(left, right);
      };
    }
    case "CallExpression":
      return call(parts[0].text, parts[1].parts.slice(1, -1));
    case "VariableName":
    case "MemberExpression":
      throw unknownName(text);
  }
  refuseDecimalComma(node);
  throw new InputError(`${quote(text)} is not allowed in an expression`);
}

function call(name: string, list: readonly Syntax[]): Evaluate {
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
  const args = given.map(build), cost = COSTS.get(name);
  return (v) => {
    const values = args.map((arg) => arg(v));
    if (cost) v?.meter.spend(cost(...values));
    return apply(...values);
  };
}

function isTest({ kind, parts }: Syntax): boolean {
  return (kind === "BinaryExpression" || kind === "UnaryExpression") &&
    ["or", "and", "not", "CompareOp"].includes(parts[parts.length - 2].kind);
}

/** Lezer reads `not a and b` as `not (a and b)` and chains no comparisons, so `test` regroups. */
function flatten(node: Syntax, row: Syntax[] = []): Syntax[] {
  if (isTest(node)) node.parts.forEach((part) => flatten(part, row));
  else row.push(node);
  return row;
}

/** Groups a row of operands and logical operators, the loosest operator first. */
function test(row: readonly Syntax[], source: string): Evaluate {
  if (row.length === 1) return build(row[0]);
  for (const word of ["or", "and"]) {
    const i = row.findIndex((part) => part.kind === word);
    if (i < 0) continue;
    const a = test(row.slice(0, i), source), b = test(row.slice(i + 1), source);
    return word === "or" ? (v) => a(v) || b(v) : (v) => a(v) && b(v);
  }
  if (row[0].kind === "not") {
    const operand = test(row.slice(1), source);
    return (v) => operand(v) === 0 ? 1 : 0;
  }
  const first = build(row[0]);
  const links: { holds: (a: number, b: number) => boolean; next: Evaluate }[] = [];
  for (let i = 1; i < row.length; i += 2) {
    const holds = COMPARISONS.get(row[i].text);
    if (!holds) throw unknownOperator(row[i]);
    if (row[i + 1].kind === "not") throw invalidSyntax(source);
    links.push({ holds, next: build(row[i + 1]) });
  }
  return (v) => {
    let left = first(v);
    for (const { holds, next } of links) {
      const right = next(v);
      if (!holds(left, right)) return 0;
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
