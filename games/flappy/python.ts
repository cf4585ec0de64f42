import { python } from "../core/deferred.ts";
import { InputError, quote } from "../core/errors.ts";

/** A piece of Python syntax. `kind` is the name that Lezer's grammar gives it. */
export interface Syntax {
  readonly kind: string;
  readonly text: string;
  readonly parts: readonly Syntax[];
}

type LezerNode = ReturnType<typeof python.parser.parse>["topNode"];

const MAX_NESTING = 50;

/** A closed string literal, without its prefix. */
export const STRING =
  /"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?!"")(?:\\[^]|[^\\"\n])*"|'(?!'')(?:\\[^]|[^\\'\n])*'/;

/** Lezer takes the point of `5.` or `5.e3` for an attribute's dot, so it gets a zero. */
const BARE_POINT = new RegExp(`${STRING.source}|(?<![\\w.])(\\d[\\d_]*\\.)(?![\\d_])`, "g");

/** Parses one statement. The caller bounds its length, and with it the depth of the tree. */
export function parseStatement(source: string): Syntax {
  const text = source.replace(BARE_POINT, (all, number) => number ? `${number}0` : all);

  function read(node: LezerNode, nesting: number): Syntax {
    if (node.firstChild?.name === "(" && ++nesting > MAX_NESTING) {
      throw new InputError(`parentheses are nested more than ${MAX_NESTING} deep`);
    }
    const parts: Syntax[] = [];
    for (let part = node.firstChild; part; part = part.nextSibling) {
      if (part.type.isError) throw invalidSyntax(source);
      if (part.name !== "Comment") parts.push(read(part, nesting));
    }
    return { kind: node.name, text: text.slice(node.from, node.to), parts };
  }

  // Recovery from errors is of no use here, and is slow on junk.
  const strict = python.parser.configure({ strict: true });
  let script: LezerNode;
  try {
    script = strict.parse(text).topNode;
  } catch {
    throw invalidSyntax(source);
  }
  const { parts } = read(script, 0);
  if (parts.length !== 1) throw invalidSyntax(source);
  return parts[0];
}

export function invalidSyntax(source: string): InputError {
  return new InputError(`invalid syntax in ${quote(source)}`);
}

/** Python would read `2,5` as a pair. */
export function refuseDecimalComma({ text, parts }: Syntax): void {
  if (parts.some((part) => part.kind === ",") && /\d,\d/.test(text)) {
    throw new InputError(`write a decimal point, not a comma, in ${quote(text.trim())}`);
  }
}

/** Lezer lets through what Python refuses, such as `007` and `1__0`. */
const NUMBER =
  /^(0x(_?[\da-f])+|0o(_?[0-7])+|0b(_?[01])+|0(_?0)*|[1-9](_?\d)*|(?=.*[.e])(\d(_?\d)*)?(\.\d(_?\d)*)?(e[+-]?\d(_?\d)*)?)$/i;

export function readNumber(literal: string): number {
  if (!NUMBER.test(literal)) throw new InputError(`${quote(literal)} is not a valid number`);
  const value = Number(literal.replaceAll("_", ""));
  if (value === Infinity) throw new InputError(`overflow: ${quote(literal)} is too large`);
  return value;
}

const ESCAPE = /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g;
const ESCAPED: Readonly<Record<string, string>> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export function readString(literal: string): string {
  const match = /^([ru]?)("""|'''|"|')([^]*)\2$/i.exec(literal);
  if (!match) throw new InputError(`text may have the prefix r or u only, not ${quote(literal)}`);
  const [, prefix, , body] = match;
  if (prefix.toLowerCase() === "r") return body;
  return body.replace(ESCAPE, (escape, code: string) => {
    if (code === "N") throw new InputError("\\N{...} is not supported: write \\u and the code");
    if (!/^[0-7xuU]/.test(code)) return ESCAPED[code] ?? escape;
    const point = /^\d/.test(code) ? parseInt(code, 8) : parseInt(code.slice(1), 16);
    if (point <= 0x10ffff) return String.fromCodePoint(point);
    throw new InputError(`invalid escape ${escape}: write \\x1b, \\u2588 or \\U0001F426`);
  });
}
