// Parses a Python statement with Lezer. A page's script has a smaller parser in place of this file.

import { python } from "../core/deferred.ts";
import { InputError } from "../core/errors.ts";
import { invalidSyntax, STRING, type Syntax } from "./python.ts";

type LezerNode = ReturnType<typeof python.parser.parse>["topNode"];

const MAX_NESTING = 50;

/**
 * Matches a number with no digit after its point, such as `5.` or `5.e3`. Lezer would read the
 * point as attribute access, so a zero is added after it. Strings are matched only to skip them.
 */
const BARE_POINT = new RegExp(`${STRING.source}|(?<![\\w.])(\\d[\\d_]*\\.)(?![\\d_])`, "g");

/** Parses one statement. The caller must limit its length, which also limits the tree's depth. */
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

  // Strict mode turns off error recovery, which is not needed here and is slow on invalid text.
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
