// Parses flappy's settings file, which is a list of assignments in Python syntax.

import { levenshtein } from "../../games/core/deferred.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { constantValue } from "../../games/flappy/expression.ts";
import { DEFAULTS, type FlappyOptions, readOptions, SKINS } from "../../games/flappy/options.ts";
import { parseStatement } from "../../games/flappy/parser.ts";
import {
  readNumber,
  readString,
  refuseDecimalComma,
  STRING,
  type Syntax,
} from "../../games/flappy/python.ts";

const KEYS = Object.keys(DEFAULTS);
/**
 * The longest statement: enough for a key and the longest expression. It also limits the length of
 * a string repeated with `*`.
 */
const MAX_LENGTH = 2000;
/** Matches a string, a comment, a line continuation, a word, spaces, or any one character. */
const TOKEN = new RegExp(`${STRING.source}|#[^\\n]*|\\\\[^\\S\\n]*\\n|\\w+|[^\\S\\n]+|[^]`, "g");
const CURLY_QUOTE = /[\u2018-\u201f«»]/;

/** Parses the text of a settings file. `file` is the name to use in warnings and errors. */
export function parseSettings(
  text: string,
  file: string,
): { options: Partial<FlappyOptions>; warnings: string[] } {
  const warnings: string[] = [];
  const latest = new Map<string, { place: string; value: Syntax }>();
  for (const { place, source } of statements(text, file)) {
    const { names, value } = withErrorPlace(place, () => assignment(source));
    for (const name of names) {
      const key = name.toLowerCase();
      if (KEYS.includes(key)) latest.set(key, { place, value });
      else {
        const hint = didYouMean(key, KEYS) ||
          ` The nearest is "${levenshtein.closest(key, KEYS)}".`;
        warnings.push(`${place}: unknown key ${quote(name)} is ignored.${hint}`);
      }
    }
  }
  const options: Record<string, string | number> = {};
  for (const [key, { place, value }] of latest) {
    options[key] = withErrorPlace(place, () => withErrorPlace(key, () => readValue(key, value)));
    withErrorPlace(place, () => readOptions({ [key]: options[key] }));
  }
  return { options, warnings };
}

/**
 * Splits a file into statements, removing comments and replacing unusual whitespace with spaces.
 * Statements are parsed separately, so that an error is reported on the line where its statement
 * begins, and indentation does not matter.
 */
function* statements(text: string, file: string): Generator<{ place: string; source: string }> {
  if (text.includes("\0")) throw new InputError(`${file}:1: not plain text; save it as UTF-8`);
  const lines = `${text.replace(/\r\n?/g, "\n")}\n`;
  let line = 1;
  let firstLine = 1;
  let openBrackets = 0;
  let source = "";
  for (const { 0: token, index } of lines.matchAll(TOKEN)) {
    if (source === "") firstLine = line;
    if (/^["']$/.test(token) || (token.length === 1 && CURLY_QUOTE.test(token))) {
      const cause = CURLY_QUOTE.test(lines.slice(index, lines.indexOf("\n", index)))
        ? `write straight quotes (" or '), not curly ones`
        : "a quote is never closed";
      throw new InputError(`${file}:${line}: ${cause}`);
    }
    if (/^[([{]$/.test(token)) openBrackets++;
    if (/^[)\]}]$/.test(token)) openBrackets--;
    if (openBrackets <= 0 && (token === "\n" || token === ";")) {
      if (source !== "") yield { place: `${file}:${firstLine}`, source: source.trimEnd() };
      source = "";
    } else if (!/^(#|\\\s|[\s\u200b])/.test(token)) source += token;
    else if (source !== "") source += " ";
    if (token.includes("\n")) line += token.split("\n").length - 1;
  }
  if (openBrackets > 0) throw new InputError(`${file}:${firstLine}: a bracket is never closed`);
}

/** Parses `a = b = value` into its names and its value. A docstring has no names. */
function assignment(source: string): { names: string[]; value: Syntax } {
  if (source.length > MAX_LENGTH) {
    throw new InputError(`a setting has at most ${MAX_LENGTH} characters`);
  }
  const statement = parseStatement(source);
  refuseDecimalComma(statement);
  const parts = statement.parts.filter((part) => part.kind !== "TypeDef");
  const shape = parts.map((part) => part.kind).join(" ");
  if (!/^((VariableName AssignOp )+\w+|String)$/.test(shape)) {
    throw new InputError(`expected key = value, not ${quote(source)}`);
  }
  const names = parts.slice(0, -1).filter((part) => part.kind === "VariableName");
  return { names: names.map((name) => name.text), value: parts[parts.length - 1] };
}

function readValue(key: string, node: Syntax): string | number {
  const text = readText(node);
  if (text !== undefined) return text;
  if (SKINS.some((skin) => skin === key)) {
    throw new InputError(`expected text in quotes, not ${quote(node.text)}`);
  }
  return readConstant(node);
}

function readConstant({ kind, text }: Syntax): number {
  const value = kind === "Number" ? readNumber(text) : constantValue(text);
  if (value !== undefined) return value;
  throw new InputError(`an expression that reads a variable must be in quotes: ${quote(text)}`);
}

/**
 * Evaluates a string, or strings that are joined or repeated. Returns undefined for other syntax.
 */
function readText({ kind, text, parts }: Syntax): string | undefined {
  if (kind === "String" || kind === "FormatString") return readString(text);
  if (kind === "ContinuedString") return parts.map((part) => readString(part.text)).join("");
  if (kind === "ParenthesizedExpression") return readText(parts[1]);
  if (kind !== "BinaryExpression") return undefined;
  const [left, { text: operator }, right] = parts;
  const a = readText(left), b = readText(right);
  const piece = a ?? b;
  if (piece === undefined) return undefined;
  const both = a !== undefined && b !== undefined;
  if (operator === "+" && both) return a + b;
  if (operator === "*" && !both) {
    const count = readConstant(a === undefined ? left : right);
    if (piece.length * count > MAX_LENGTH) throw new InputError(`${quote(text)} is too long`);
    if (Number.isInteger(count)) return piece.repeat(Math.max(count, 0));
  }
  throw new InputError(
    `text can only be added to text or multiplied by a whole number, unlike ${quote(text)}`,
  );
}
