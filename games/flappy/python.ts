// Python's syntax trees and literals, for flappy's expressions and settings file.

import { InputError, quote } from "../core/errors.ts";

/** A node of a Python syntax tree. `kind` is the node's name in Lezer's grammar. */
export interface Syntax {
  readonly kind: string;
  readonly text: string;
  readonly parts: readonly Syntax[];
}

/** Matches a complete string literal, without its prefix. */
export const STRING =
  /"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?!"")(?:\\[^]|[^\\"\n])*"|'(?!'')(?:\\[^]|[^\\'\n])*'/;

export function invalidSyntax(source: string): InputError {
  return new InputError(`invalid syntax in ${quote(source)}`);
}

/** Throws if a number seems to have a decimal comma, since Python would read `2,5` as a tuple. */
export function refuseDecimalComma({ text, parts }: Syntax): void {
  if (parts.some((part) => part.kind === ",") && /\d,\d/.test(text)) {
    throw new InputError(`write a decimal point, not a comma, in ${quote(text.trim())}`);
  }
}

/** Matches a valid Python number. Lezer accepts some invalid ones, such as `007` and `1__0`. */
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
