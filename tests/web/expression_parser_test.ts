import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseStatement as parseInPage } from "../../cli/web/client/stubs/flappy/parser.ts";
import { compile } from "../../games/flappy/expression.ts";
import { parseStatement } from "../../games/flappy/parser.ts";
import type { Syntax } from "../../games/flappy/python.ts";

const isLogical = ({ kind, parts }: Syntax) =>
  /^(Binary|Unary)/.test(kind) && /^(or|and|not|CompareOp)$/.test(parts.at(-2)!.kind);
const flatten = (node: Syntax): Syntax[] => isLogical(node) ? node.parts.flatMap(flatten) : [node];

/** All that the compiler reads of a tree. It regroups logic and comparisons itself. */
function shape(node: Syntax): unknown {
  if (isLogical(node)) return flatten(node).map(shape);
  if (node.parts.length && node.kind !== "ArithOp") return [node.kind, ...node.parts.map(shape)];
  return [node.text, /^(Number|CompareOp|or|and|not|,)$/.exec(node.kind)?.[0]];
}

const gap = fc.constantFrom("", " ", " ", " ", "\t", "\\\n");
const spaced = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc.tuple(...parts.flatMap((part) => [typeof part === "string" ? fc.constant(part) : part, gap]))
    .map((texts) => texts.join(""));
const oneOf = (words: string) => fc.constantFrom(...words.split(" "));

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie("expression");
  return {
    expression: fc.oneof(
      { maxDepth: 4 },
      oneOf("0 2 2.5 .5 5. 5.e3 1E-3 1_0 0x1e 0o17 0B1 score high start_time"),
      spaced("sum", "(", "checkerboard", ")"),
      spaced("time", ".", "time", "(", ")"),
      { weight: 8, arbitrary: spaced(inner, oneOf("+ - * / // % ** < <= == != > and or"), inner) },
      { weight: 2, arbitrary: spaced(oneOf("+ - not"), inner) },
      spaced(inner, "if", inner, "else", inner),
      spaced("(", inner, fc.constantFrom("", "\n", "# a + (\n"), ")"),
      spaced(oneOf("min round"), "(", inner, ",", inner, fc.constantFrom("", ","), ")"),
    ),
  };
});

Deno.test("a page parses every valid expression as Deno does", async () => {
  let valid = 0;
  const agrees = fc.property(expression, (text) => {
    try {
      compile(text);
    } catch {
      return;
    }
    valid++;
    assert.deepEqual(shape(parseInPage(text.trim())), shape(parseStatement(text.trim())), text);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 600 });
  assert.ok(valid > 200, `${valid}`);
  for (const text of ["1 +", "min(1", "1 2"]) assert.throws(() => parseInPage(text), /syntax/);
});
