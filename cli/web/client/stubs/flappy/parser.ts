// Replaces games/flappy/parser.ts in a bundle, where Lezer's grammar for all of Python would be
// half of the script. A page only meets expressions that Deno has accepted, so this parser knows
// just flappy's language, and does not explain errors. A property test compares the two.

import { invalidSyntax, type Syntax } from "../../../../../games/flappy/python.ts";

/** Matches a comment, a number, a name or an operator. What lies between them is white space. */
const TOKEN =
  /#.*|0x[\da-f_]+|0[bo][\d_]+|(\d[\d_]*\.?|\.\d)[\d_]*(e[+-]?\d[\d_]*)?|\w+|\*\*|\/\/|[<>=!]=|[^\s\\]/gi;
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];
/** The binary operators, from the loosest. expression.ts regroups those of the first level. */
const LEVELS = [["or", "and", ...COMPARISONS], ["+", "-"], ["*", "/", "//", "%"]];

function leaf(text: string): Syntax {
  if (/^\.?\d/.test(text)) {
    return { kind: "Number", text: text.replace(/\.(?!\d)/, ".0"), parts: [] };
  }
  return { kind: COMPARISONS.includes(text) ? "CompareOp" : text, text, parts: [] };
}

function node(kind: string, ...parts: Syntax[]): Syntax {
  return { kind, text: parts.map(({ text }) => text).join(""), parts };
}

export function parseStatement(source: string): Syntax {
  const tokens = (source.match(TOKEN) ?? []).filter((text) => text[0] !== "#").map(leaf);
  const isNext = (...texts: string[]): boolean => texts.includes(tokens[0]?.text);

  function take(wanted?: string): Syntax {
    if (tokens.length === 0 || (wanted && !isNext(wanted))) throw invalidSyntax(source);
    return tokens.shift()!;
  }

  function conditional(): Syntax {
    const value = binary(0);
    if (!isNext("if")) return value;
    return node("ConditionalExpression", value, take(), binary(0), take("else"), conditional());
  }

  function binary(level: number): Syntax {
    if (level === LEVELS.length) return signed();
    const operand = (): Syntax =>
      isNext("not") ? node("UnaryExpression", take(), operand()) : binary(level + 1);
    let left = operand();
    while (isNext(...LEVELS[level])) left = node("BinaryExpression", left, take(), operand());
    return left;
  }

  function signed(): Syntax {
    if (isNext("+", "-")) return node("UnaryExpression", take(), signed());
    const base = primary();
    return isNext("**") ? node("BinaryExpression", base, take(), signed()) : base;
  }

  function primary(): Syntax {
    if (isNext("(")) return node("ParenthesizedExpression", take(), conditional(), take(")"));
    let value = take();
    if (isNext(".")) value = node("MemberExpression", value, take(), take());
    if (!isNext("(")) return value;
    const list = [take()];
    while (!isNext(")")) list.push(isNext(",") ? take() : conditional());
    return node("CallExpression", value, node("ArgList", ...list, take()));
  }

  const expression = conditional();
  if (tokens.length > 0) throw invalidSyntax(source);
  return node("ExpressionStatement", expression);
}
