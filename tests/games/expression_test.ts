import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../games/core/errors.ts";
import { Meter } from "../../games/core/work-limit.ts";
import { compile, constantValue, type Values } from "../../games/flappy/expression.ts";

const VALUES: Values = {
  score: 3,
  high: 7,
  gapSum: 9,
  epochMs: 2000,
  clock: 1_250_000,
  meter: new Meter(),
};

/** The expected values are those of CPython 3.11. */
function gives(cases: Record<string, number>): void {
  for (const [source, value] of Object.entries(cases)) {
    assert.equal(compile(source)(VALUES), value, source);
  }
}

function fails(run: (source: string) => unknown, cases: Record<string, RegExp>): void {
  for (const [source, cause] of Object.entries(cases)) {
    assert.throws(() => run(source), InputError, source);
    assert.throws(() => run(source), cause, source);
  }
}

Deno.test("numbers are written as in Python", () => {
  gives({ "1_000": 1000, "0x10": 16, "0X_fF": 255, "0o17": 15, "0b101": 5, "00": 0, "01.5": 1.5 });
  gives({ "1e3": 1000, "1E-2": 0.01, ".5": 0.5, "5.": 5, "5.+1": 6, "5.e3": 5000, "1.e-1": 0.1 });
});

Deno.test("expressions read the game's state", () => {
  gives({ "score": 3, "high": 7, "sum( checkerboard )": 9, "start_time": 2, "time.time()": 3.25 });
  gives({ "time.time() + start_time": 5.25, "time.time() % 2": 1.25, "-start_time": -2 });
});

Deno.test("spaces, comments and line breaks in parentheses change nothing", () => {
  gives({ " \t1 +\u00a02\n": 3, "1 + 2 # three": 3, "(1 + # one\n 2)": 3, "1if 0else 3": 3 });
});

Deno.test("arithmetic has Python's precedence and associativity", () => {
  gives({ "2+3*4": 14, "(2+3)*4": 20, "10-3-2": 5, "24/4/2": 3, "2*7//4%2": 1, "--+3": 3 });
  gives({ "-2**2": -4, "(-2)**2": 4, "2**-1": 0.5, "2**3**2": 512, "-2**-2*3": -0.75 });
});

Deno.test("floor division and remainder follow the divisor's sign", () => {
  gives({ "-7//2": -4, "7//-2": -4, "-7%3": 2, "7%-3": -2, "-6%3": 0, "5.5%-2": -0.5 });
  gives({ "1//0.1": 9, "1%0.1": 0.09999999999999995 });
});

Deno.test("comparisons chain, and stop at the first that fails", () => {
  gives({ "1 < score < 5": 1, "3 > 2 > 1": 1, "(3 > 2) > 1": 0, "2 == 2 == 2": 1, "1 != 1": 0 });
  gives({ "1 <= 1 >= 1": 1, "2 < 1 < 1/0": 0, "10 + (score > 2) * 5": 15 });
});

Deno.test("not binds tighter than and and or, and looser than a comparison", () => {
  gives({ "not 0 and 0": 0, "not 1 or 5": 5, "1 and not 2 or 3": 3, "not 1 < 0": 1 });
  gives({ "not not 4": 1, "1 or 0 and 0": 1, "not 0 if 0 else 7": 7 });
});

Deno.test("and, or and if return an operand and skip the other", () => {
  gives({ "2 and 5": 5, "0 or 5": 5, "2 or 1/0": 2, "0 and 1/0": 0, "1/0 if 0 else 4": 4 });
  gives({ "1 if 1 else 2 if 0 else 3": 1, "1 if 0 else 2 if 0 else 3": 3, "1+1 if 0 else 2+2": 4 });
});

Deno.test("min, max, abs, int and float work as in Python", () => {
  gives({ "min(4, 2, 3,)": 2, "max(score,high)": 7, "abs(-2.5)": 2.5, "float(2)": 2 });
  gives({ "int(-2.7)": -2, "int(-0.5)": 0, "min(1,5)": 1 });
});

Deno.test("round takes halves to the even side, by the exact value", () => {
  gives({ "round(0.5)": 0, "round(1.5)": 2, "round(2.5)": 2, "round(-1.5)": -2, "round(2.6)": 3 });
  gives({ "round(2.675, 2)": 2.67, "round(0.125, 2)": 0.12, "round(-0.375, 2)": -0.38 });
  gives({ "round(25, -1)": 20, "round(35, -1)": 40, "round(.1, 999)": 0.1, "round(5, -999)": 0 });
});

Deno.test("powers match Python's to the last bit", () => {
  gives({ "9**0.5": 3, "4**1.5": 8, "16**-.25": 0.5, "27**(1/3)": 3, "2**.5": Math.SQRT2 });
  gives({ "64**(1/3)": 3.9999999999999996, "1.1**10": 2.5937424601000023, "10**-5": 1e-5 });
  gives({ "0**0": 1, "0**.5": 0, "(-2)**-3": -0.125, "10**-400": 0, "1**1e300": 1 });
});

Deno.test("time.time()-start_time is the game clock exactly, however it is written", () => {
  const epoch = fc.integer({ min: 0, max: 4e12 }), micros = fc.integer({ min: 0, max: 1e11 });
  fc.assert(
    fc.property(epoch, micros, (epochMs, clock) => {
      const value = (source: string) => compile(source)({ ...VALUES, epochMs, clock });
      const seconds = clock / 1e6;
      assert.equal(value("time.time()-start_time"), seconds);
      assert.equal(value("10+time.time()-start_time"), 10 + seconds);
      assert.equal(value("-start_time+time.time()"), seconds);
      assert.equal(value("(time.time()-start_time)*2"), seconds * 2);
      assert.equal(value("10-(start_time-(time.time()))"), 10 + seconds);
    }),
    { seed: 1 },
  );
});

Deno.test("impossible arithmetic throws with its cause", () => {
  fails((source) => compile(source)(VALUES), {
    "1/(score-3)": /division by zero/,
    "1//0": /division by zero/,
    "1%0": /division by zero/,
    "0**-1": /division by zero/,
    "9**9**9": /overflow/,
    "0.1**-400": /overflow/,
    "1e308*10": /overflow/,
    "1e308+1e308": /overflow/,
    "(-8)**0.5": /negative base/,
    "round(1, 0.5)": /whole number of digits/,
  });
});

Deno.test("compile refuses everything else, and names the cause", () => {
  fails(compile, {
    "scroe + 1": /unknown name "scroe". Did you mean "score"\?/,
    "1 if 1 else constructor": /unknown name "constructor"/,
    "math.pi": /unknown name "math.pi". The names are score, /,
    "__import__('os')": /unknown name "__import__"/,
    "checkerboard": /only be used as sum\(checkerboard\)/,
    "sum(score)": /only be used as sum\(checkerboard\)/,
    "time.time": /only be used as time.time\(\)/,
    "score()": /only be used as score/,
    "max": /max is a function/,
    "min(1)": /min\(\) takes 2 or more arguments, not 1/,
    "abs(1, 2)": /abs\(\) takes 1 argument, not 2/,
    "round(1, ndigits=2)": /only numbers/,
    "2 ^ 3": /operator "\^" is not allowed. A power is written \*\*/,
    "~1": /operator "~"/,
    "1 <> 2": /operator "<>"/,
    "1 not in 2": /operator "not"/,
    "1 is not 2": /operator "is"/,
    "1 < not 2": /invalid syntax/,
    "1 +": /invalid syntax/,
    "1\n2": /invalid syntax/,
    "[1]": /"\[1\]" is not allowed/,
    "'1'": /not allowed/,
    "lambda: 1": /not allowed/,
    "score = 1": /not a single expression/,
    "2,5": /decimal point/,
    "2*(1,5)": /decimal point/,
    "007": /not a valid number/,
    "1__0": /not a valid number/,
    "1j": /not a valid number/,
    "1e999": /overflow/,
    " ": /empty/,
  });
});

Deno.test("length and nesting are limited, and anything within the limits evaluates", () => {
  const nested = (depth: number) => `${"abs(".repeat(depth)}1${")".repeat(depth)}`;
  fails(compile, { [nested(51)]: /more than 50 deep/, ["1".padEnd(1001)]: /at most 1000/ });
  gives({ [nested(50)]: 1, [`${"1+".repeat(499)}1`]: 500, [`${"-".repeat(999)}1`]: -1 });
  gives({ [`${"1**".repeat(333)}1`]: 1, [`${"not ".repeat(249)}1`]: 0 });
});

Deno.test("an expression is constant only if it reads no variable", () => {
  assert.equal(constantValue("10 * 2"), 20);
  for (const source of ["score", "1/high", "sum(checkerboard)", "start_time", "time.time()"]) {
    assert.equal(constantValue(source), undefined, source);
  }
});

Deno.test("any text gives a finite number or an InputError", () => {
  const pieces = "1|2.|.5|score|time.time()|min(|(|)|,|+|-|*|**|%|<| not | or | if | else |'|\n|=";
  const soup = fc.string({ unit: fc.constantFrom(...pieces.split("|")), maxLength: 8 });
  fc.assert(
    fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), (source) => {
      try {
        return Number.isFinite(compile(source)(VALUES));
      } catch (error) {
        return error instanceof InputError;
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
