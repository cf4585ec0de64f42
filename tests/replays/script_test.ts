import assert from "node:assert/strict";
import * as fc from "fast-check";
import { newSession } from "../../cli/play/setup.ts";
import { GAMES } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { Script, writeAnswers, writeAskName, writeScript } from "../../replays/formats/script.ts";
import { playOn } from "../../replays/play/loop.ts";
import { ScriptDriver } from "../../replays/play/script.ts";
import type { Log } from "../../replays/session/log.ts";
import { assertNamed, bytesOf, played } from "../recordings.ts";

const open = (text: string | Uint8Array, size?: number) =>
  Script.open("s", bytesOf(text, size), "file");

async function answers(text: string, size?: number) {
  const script = await open(text, size), found = [];
  for (let answer; (answer = await script.peek()); script.take()) found.push(answer.text);
  return found;
}

async function play(game: Game, text: string, maxSteps = 1000) {
  const script = await open(text), warnings: string[] = [];
  const who = { origin: "script", player: "Ann" } as const;
  const session = newSession(game, { record: true } as never, { script, who });
  await playOn(session, new ScriptDriver(session, script, (text) => warnings.push(text)), {
    maxSteps,
  });
  return { log: session.log, script, warnings };
}

/** All that a script has to reproduce. */
function essence({ seed, options, epochMs, steps, ending, score, inputs, draws }: Log) {
  const typed = inputs.map(([step, input]) => [step, input]);
  return { seed, options, epochMs, steps, ending, score, typed, draws };
}

Deno.test("a script is one answer a line, with comments, repeats and quotes", async () => {
  const text = `# a comment\n\nwait x3 # thrice\n flap\tX2\nB 4 ×1\nC# x 2\n""\n"@a # x2" x2\nx2`;
  assert.deepEqual(
    await answers(text),
    ["wait", "wait", "wait", "flap", "flap", "B 4", "C#", "C#", "", "@a # x2", "@a # x2", "x2"],
  );
});

Deno.test("line ends, a BOM and where reads fall make no difference", async () => {
  for (const end of ["\n", "\r\n", "\r", " \t\r\n\u00a0\r\n"]) {
    for (const size of [1, 2, 100]) {
      assert.deepEqual(await answers(`\ufeffJosé${end}李 x2${end}`, size), ["José", "李", "李"]);
    }
  }
  await assert.rejects(open("a\r\n\r\n@oops", 1), /s:3: /);
});

Deno.test("directives set a game up, however they are spelt", async () => {
  const { log, script } = await play(
    flappy,
    `@Game FLAPPY\n@rules 1\n@ SEED = 42\n@start: 5000\n@set Width = 30\n@set p_skin=8
     @set roll_skin="#" # a wall\n@set speed_v=20 + score\n@expect Score 0\nflap\n@stop`,
  );
  assert.deepEqual([log.seed, log.freshSeed, log.epochMs, log.steps], [42, false, 5000, 1]);
  assert.deepEqual(
    log.options,
    flappy.options({ width: 30, p_skin: "8", roll_skin: "#", speed_v: "20 + score" }),
  );
  assert.deepEqual(script.expectations, [{ line: 9, field: "score", value: 0 }]);
});

Deno.test("when a script runs out, a real-time game idles and a prompt game waits", async () => {
  assert.equal((await play(flappy, "flap")).log.ending, "crashed");
  const { log } = await play(fury, "b 4");
  assert.deepEqual([log.ending, log.inputs], [null, [[1, "B4", null]]]);
});

Deno.test("a prompt refuses a bad answer once and goes on, as it would with a player", async () => {
  const { log, warnings } = await play(oregon, "perhaps x5\nNO");
  assert.deepEqual(log.inputs, [[1, "no", null]]);
  assert.deepEqual(warnings, ['s:1: Answer yes or no, not "perhaps".']);
});

Deno.test("an error gives the file, the line and the cause", async () => {
  const cases: [string, RegExp][] = [
    ["@sed 1", /unknown directive "@sed". Did you mean "se(ed|t)"/],
    ["@seed -1", /seed/],
    [`@seed ${2 ** 53}`, /9007199254740991/],
    ["@rules one", /@rules needs a whole number/],
    ["@start noon", /@start needs a whole number/],
    ["@set width", /expected key=value/],
    ["@set widht=5", /Did you mean "width"/],
    ["@set width=0", /width must be a whole number/],
    ["@set speed_h=4,5", /decimal point/],
    ["@set p_skin= #", /put the value in quotes/],
    [String.raw`@set p_skin="\033[1m"`, /ESC is \\u001b/],
    ["@expect score", /@expect takes/],
    ["@expect height 5", /@expect takes/],
    ["wait x0", /a repeat is from x1/],
    ['"flap', /one JSON string/],
    ["flpa", /Did you mean "flap"/],
    ["f\0l\0", /save it as UTF-8/],
  ];
  for (const [line, cause] of cases) {
    await assert.rejects(play(flappy, `# one\n\n${line}\nwait`), (error: Error) => {
      assert.match(error.message, /^s:3: /);
      assert.match(error.message, cause);
      return error instanceof InputError;
    });
  }
  await assert.rejects(open("flap\n@seed 1"), /s:2: @seed must come before .* line 1/);
  await assert.rejects(open("@stop\nflap"), /s:2: there is an answer after @stop/);
  await assert.rejects(play(flappy, "@game fury"), /s: it is a script for "fury", not for flappy/);
  await assert.rejects(play(flappy, "@rules 99"), /s: it needs version 99/);
});

Deno.test("an exported script plays its session again, finished or not", async () => {
  const options: Record<string, unknown[]> = {
    flappy: [{}, { p_skin: '\x1b[31m" #', width: 30, speed_v: "10 + time.time() % 7" }],
    fury: [{}, { level: "hard", nuke: true }],
    oregon: [{}],
    duel: [{}, { level: "easy" }],
  };
  for (const game of GAMES) {
    for (let seed = 0; seed < 30; seed++) {
      const given = { options: options[game.id][seed % 2] };
      const log = played(game, seed, given, [0, 7, 300][seed % 3]);
      const again = await play(game, [...writeScript(game, log)].join(""));
      assert.deepEqual(essence(again.log), essence(log));
      assert.deepEqual(again.warnings, []);
      assert.deepEqual(
        again.script.expectations.map(({ value }) => value),
        log.ending === null ? [] : [log.ending, log.score],
      );
    }
  }
});

const PIECES = [
  "@",
  "@seed ",
  "@set ",
  "@expect ",
  "@stop",
  "@start ",
  "@rules ",
  "score ",
  "level=",
  "@ask ",
  "shot: ",
  "width=",
  "speed_v=",
  "__proto__=",
  "flap",
  "wait",
  "B4",
  "no",
  " x",
  "1",
  "999999999999",
  "{",
  "[",
  "=",
  "#",
  '"',
  "'",
  "\\",
  " ",
  "\n",
  "\n",
  "\r",
  "\0",
  "\ufeff",
  "é",
  "\x1b",
];
const soup = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 });

Deno.test("any answers survive being written as a script", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(soup, fc.string({ unit: "binary" }))), async (inputs) => {
      const text = [...writeAnswers(inputs)].join("");
      assert.doesNotMatch(text, /(?!\n)\p{Cc}/u);
      assert.deepEqual(await answers(text), inputs);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("any text or bytes give a game or an error that names the script", async () => {
  const text = fc.oneof(soup, fc.string({ unit: "binary" }), fc.uint8Array());
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...GAMES), text, async (game, text) => {
      const seeded = typeof text === "string" ? `@seed 1\n${text}` : text as never;
      await play(game, seeded, 50).catch((error) => assertNamed(error, /^s(:\d+)?: /));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("an answer may name its ask, in any number of lines", async () => {
  const text = `@ask tick: wait x2 # twice\n@ ASK  Tick :flap\n@ask "a: #" seat 1: ": x2"\ntick: x`;
  assert.deepEqual(await answers(text), ["wait", "wait", "flap", ": x2", "tick: x"]);
  assert.equal((await answers("@ask tick: wait\n".repeat(2000))).length, 2000);
  assert.equal((await play(flappy, "@ask TICK: flap x2\nflap\n@stop")).log.steps, 3);
  for (const line of ["@ask", "@ask tick", "@ask tick flap", "@ask tick: # flap"]) {
    await assert.rejects(open(line), /s:1: @ask takes an ask and its answer/);
  }
});

Deno.test("a script stops at the first answer that is for another ask or seat, or is refused", async () => {
  const cases: [Game, string, RegExp][] = [
    [oregon, "no\n\n@ask shot: 5", /s:3: step 2: the answer is for shot, but the game asks \w+: /],
    [duel, "@ask place seat 1: random", /s:1: step 1: .* place seat 1, .* place seat 0/],
    [fury, "@ask shot: A1\n@ask shot: what?\n@ask shot: A2", /s:2: step 2: /],
  ];
  for (const [game, text, message] of cases) await assert.rejects(play(game, text), message);
  assert.equal((await play(duel, "@ask place: random")).log.steps, 1);
});

Deno.test("an ask's id survives being written, whatever it holds", async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(soup, fc.string({ unit: "binary" })), async (id) => {
      const script = await open(`@ask ${writeAskName({ id, seat: 2 })}: yes x3 # comment`);
      assert.deepEqual(await script.peek(), {
        line: 1,
        text: "yes",
        times: 3,
        ask: { id, seat: 2 },
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
