import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DEFAULT_FILE, PLAIN_FILE } from "../../cli/flappy/default-file.ts";
import { parseSettings } from "../../cli/flappy/settings.ts";
import { InputError } from "../../games/core/errors.ts";
import { COLOURED_SKINS, DEFAULTS, readOptions } from "../../games/flappy/options.ts";

function load(text: string) {
  const { options, warnings } = parseSettings(text, "rc");
  assert.deepEqual(warnings, []);
  return options;
}

Deno.test("a new file holds every default, with the bird and the rolls in colour", () => {
  assert.deepEqual(load(DEFAULT_FILE), { ...DEFAULTS, ...COLOURED_SKINS });
  assert.deepEqual(load(PLAIN_FILE), DEFAULTS);
});

Deno.test("a file laid out like the original's loads, without a final newline", () => {
  const lines = Object.entries(DEFAULTS).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  assert.deepEqual(load(lines.map((line) => `# it's "a comment\n${line}`).join("\n")), DEFAULTS);
});

Deno.test("a file of comments, or an empty one, sets nothing", () => {
  for (const text of ["", "\n \n", "# width = 5", '"""My\nsettings"""']) {
    assert.deepEqual(load(text), {});
  }
});

Deno.test("text is written as in Python", () => {
  const cases = [
    [`'"'`, '"'],
    [`"#;(5." # a comment`, "#;(5."],
    [`'''a'b'''`, "a'b"],
    [`"""a\n b"""`, "a\n b"],
    [`""`, ""],
    [`"“\u00a0”"`, "“\u00a0”"],
    [String.raw`"\033[42m\x1b\u2588\U0001F426\n\t\0\\\""`, '\x1b[42m\x1b█🐦\n\t\0\\"'],
    [String.raw`"\e\8\o"`, "\\e\\8\\o"],
    [String.raw`R"\n\""`, '\\n\\"'],
    [String.raw`u'\x41'`, "A"],
    [`"a\\\nb"`, "ab"],
    [String.raw`"\033[42m" + " " + "\033[0m"`, "\x1b[42m \x1b[0m"],
    [`("a" # first\n  'b')`, "ab"],
    [`"<" + 2 * "=" + ">" * 3 + "" * 1e300`, "<==>>>"],
  ];
  for (const [source, text] of cases) {
    assert.deepEqual(load(`p_skin = ${source}`), { p_skin: text });
  }
});

Deno.test("unquoted arithmetic is worked out, and a quoted expression is kept", () => {
  assert.deepEqual(
    load(`speed_v = 10 * 2\nspeed_h = 5.\nwidth = 0x10 + \\\n  1\nroll_range = "3 + score"`),
    { speed_v: 20, speed_h: 5, width: 17, roll_range: "3 + score" },
  );
});

Deno.test("Python's other forms of assignment work", () => {
  assert.deepEqual(load("high = height = 9; width: int = 5"), { high: 9, height: 9, width: 5 });
});

Deno.test("the last assignment wins, even over an invalid one", () => {
  assert.deepEqual(load("width = 0\nwidth = 30\nWidth = 40"), { width: 40 });
});

Deno.test("a file as people save or type it reads like a clean one", () => {
  const variants = [
    PLAIN_FILE.replaceAll("\n", "\r\n"),
    PLAIN_FILE.replaceAll("\n", "\r"),
    `\ufeff${PLAIN_FILE}`,
    PLAIN_FILE.replaceAll("\n", " \t\n\n \n\t  "),
    PLAIN_FILE.replaceAll(" = ", "\u00a0=\u202f").replaceAll("\n", "\u00a0\n\u00a0"),
    PLAIN_FILE.replace(/^\w+/gm, (key) => key.toUpperCase()),
  ];
  for (const text of variants) assert.deepEqual(load(text), DEFAULTS);
  assert.deepEqual(load("\ufeffwidth=5"), { width: 5 });
});

Deno.test("an unknown key is a warning that suggests the nearest one", () => {
  assert.deepEqual(parseSettings("high = 3\nwidht = 5\ncooldown = [1]", "rc"), {
    options: { high: 3 },
    warnings: [
      'rc:2: unknown key "widht" is ignored. Did you mean "width"?',
      'rc:3: unknown key "cooldown" is ignored. The nearest is "cooldown_tile".',
    ],
  });
});

Deno.test("an error gives the file, the line and the cause", () => {
  const cases: [string, RegExp][] = [
    ["width = -5", /width must be a whole number from 1 to 1000, not -5/],
    ["speed_v = 0", /speed_v must be a number/],
    ["speed_v = 1/0", /speed_v: division by zero/],
    ["speed_v = '9**9**9'", /speed_v: overflow/],
    ["speed_v = 'scroe'", /speed_v: unknown name "scroe". Did you mean "score"/],
    ["speed_v = 20 + score", /must be in quotes: "20 \+ score"/],
    ["speed_h = 4,5", /decimal point, not a comma/],
    ["speed_h = '4,5'", /decimal point, not a comma/],
    ["p_skin = “#”", /straight quotes/],
    ['p_skin = "O”', /straight quotes/],
    ["p_skin = O", /p_skin: expected text in quotes/],
    ["p_skin = 'O", /quote is never closed/],
    ['p_skin = """O"', /quote is never closed/],
    ["p_skin = f'{1}'", /prefix r or u only/],
    ["p_skin = b'O'", /prefix r or u only/],
    ["p_skin = '\\x1'", /invalid escape \\x/],
    ["p_skin = '\\U00110000'", /invalid escape/],
    ["p_skin = '\\N{BIRD}'", /not supported/],
    ["p_skin = 'O' + 1", /only be added to text/],
    ["p_skin = 'O' * 10**9", /too long/],
    ["width = (1 +", /bracket is never closed/],
    ["width =", /invalid syntax/],
    ["width: 40", /expected key = value/],
    ["width += 1", /expected key = value/],
    ["import os", /expected key = value/],
    [`width = ${"1+".repeat(1000)}1`, /at most 2000 characters/],
  ];
  for (const [line, cause] of cases) {
    const read = () => parseSettings(`# one\r\nv_border = '''\n'''\r\r${line}\nhigh = 3\n`, "rc");
    assert.throws(read, (error) => error instanceof InputError && /^rc:5: /.test(error.message));
    assert.throws(read, cause, line);
  }
});

Deno.test("a file saved as UTF-16 gets advice", () => {
  const text = new TextDecoder().decode(new Uint8Array([0xff, 0xfe, 0x23, 0, 0x0a, 0]));
  assert.throws(() => parseSettings(text, "rc"), /rc:1: .*save it as UTF-8/);
});

Deno.test("any text up to 64 KB gives valid options or an InputError with a line", () => {
  const pieces = "width = |p_skin = |speed_v='|x=|1|2.|score|'|\"|'''|\\|#|(|)|[|,|-|+|*|;| |\n|\r";
  const soup = fc.string({ unit: fc.constantFrom(...pieces.split("|")), maxLength: 10 });
  const long = fc.tuple(soup, soup, fc.constantFrom(1900, 65_000))
    .map(([head, unit, length]) => head.padEnd(length, unit));
  const edited = fc.tuple(fc.nat(PLAIN_FILE.length), soup)
    .map(([i, text]) => PLAIN_FILE.slice(0, i) + text + PLAIN_FILE.slice(i + 1));
  fc.assert(
    fc.property(fc.oneof(soup, long, edited, fc.string({ unit: "binary" })), (text) => {
      try {
        const { options } = parseSettings(text, "rc");
        assert.deepEqual(readOptions(options), { ...DEFAULTS, ...options });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        assert.match(error.message, /^rc:\d+: /);
        // `withErrorPlace` would also dress up a fault of the parser itself, such as a stack
        // overflow.
        for (let cause = error.cause; cause instanceof Error; cause = cause.cause) {
          assert.ok(cause instanceof InputError, cause.message);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
