import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { askProblem, targetsProblem } from "../../bench/check/contract.ts";
import { requireFields } from "../../bench/check/fields.ts";
import { findFault, fixedAnswers } from "../../bench/check/find-fault.ts";
import { checkGame } from "../../bench/check/fuzz.ts";
import { shrink } from "../../bench/check/shrink.ts";
import { checkInSubprocess } from "../../bench/check/supervisor.ts";
import { loadGame } from "../../bench/load-game.ts";
import { words } from "../../docs/examples/words.ts";
import { workLimit } from "../../games/core/work-limit.ts";
import { newLog } from "../../replays/session/log.ts";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox, until } from "../sandbox.ts";

/** A sound game of dice, into which each part puts some code. */
function dice(box, parts = {}) {
  const { module = "", start = "", step = "", ask = "", view = "", render = "", fields = "" } =
    parts;
  return box.write(
    "dice.js",
    `${module}
    export default {
      id: "dice", rules: 1, options: () => ({}), ${fields}
      start(_, { rng }) {
        let turn = 0, total = 0, rolls = [];
        ${start}
        return {
          get ask() {
            ${ask}
            return { id: "move", prompt: "Move?", kind: "choice", choices: ["roll", "pass", "drop"] };
          },
          get outcome() { return turn === 1000 ? { ending: "done", score: total } : undefined; },
          step(input) {
            turn++;
            if (input === "roll") total += rolls[turn % 3] = rng.int("die", 1, 6);
            ${step}
          },
          view() { ${view}; return { total }; },
          checkpoint: () => ({ total }),
        };
      },
      render(view) { ${render}; return [String(view.total)]; },
    };`,
  );
}

/** What `check NAME --steps STEPS` finds, without a process of its own. */
async function check(name, steps, maxSteps = 1000) {
  const header = newLog(await loadGame(name), { origin: "bot", player: "check", seed: 1 });
  return checkGame({ name, header, limits: { steps, maxSteps } });
}

/** For each fault: the code, the kind and message expected, and the fewest answers that show it. */
const FAULTS = {
  "an exception": [
    { step: `if (input === "drop" && total > 0) rolls.pop().missing();` },
    /^exception: .*missing.*\(dice\.js:\d+/,
    2,
  ],
  "a draw from an empty range": [
    { step: `if (input === "drop") rng.int("loss", 1, total);`, start: "total = -9;" },
    /^invalid_draw: the draw "loss" has the invalid range 1 to -\d+ \(dice\.js:16:/,
    1,
  ],
  "an ask with no legal answer": [
    { ask: `if (turn === 3) return { id: "bet", prompt: "?", kind: "number", min: 1, max: 0 };` },
    /^invalid_ask: the ask "bet" has the invalid range/,
    3,
  ],
  "a parser that fails on odd text": [
    {
      ask: `return { id: "say", prompt: "?", kind: "text", candidates: ["a"],
        parse: (text) => text[0].toLowerCase() };`,
    },
    /^exception: .*toLowerCase/,
    1,
  ],
  "a view that is not JSON": [
    { view: "if (turn === 2) return { total, seen: new Set() }" },
    /^invalid_view: the view is not plain JSON: its "seen"/,
    2,
  ],
  "a rare effect of Math.random": [
    { step: `if (input === "drop" && Math.random() < 1e-9) total = 0;` },
    /^nondeterminism: the game calls Math\.random\(\) \(dice\.js:16:\d+\)$/,
    1,
  ],
  "the clock": [
    { step: `if (input === "pass" && new Date().getFullYear() < 2000) total++;` },
    /^nondeterminism: the game calls new Date\(\) \(dice\.js:16:/,
    1,
  ],
  "chance as the module loads": [
    { module: "const bonus = Math.random();", step: `if (input === "drop") total += bonus;` },
    /^nondeterminism: the checkpoint differs each time the module is loaded.*as it loads, it calls Math\.random\(\) \(dice\.js:1:20\)/,
    1,
  ],
  "state that outlives a run": [
    { module: "let drops = 0;", step: `if (input === "drop") total += drops++;` },
    /^shared_state: the checkpoint differs on a second run/,
    1,
  ],
  "state that two runs at once share": [
    { module: "let bank;", start: "bank = 0;", step: "total += bank++;" },
    /^shared_state: the checkpoint differs beside another run/,
    2,
  ],
  "a view that changes state": [
    { view: `if (total > 0) rng.int("die", 1, 6)` },
    /^impure_view: /,
    2,
  ],
  "a render that changes state": [
    {
      start: "const log = [];",
      step: `if (input === "drop") log.push(1); total += log.length;`,
      view: "return { total, log }",
      render: "view.log.pop()",
    },
    /^impure_view: /,
    1,
  ],
  "a narrow frame that is not lines": [
    { fields: `renderNarrow: ({ total }) => total ? total : [""],` },
    /^invalid_view: a frame is an array of strings/,
    1,
  ],
  "a loop that draws for ever": [
    { step: `while (turn === 2 && rng.int("die", 1, 6) < 7);` },
    /^endless: the game keeps drawing "die"/,
    2,
  ],
};

for (const [name, [parts, expected, fewest]] of Object.entries(FAULTS)) {
  Deno.test(`check finds ${name}, and the fewest answers that show it`, async () => {
    using box = new Sandbox();
    workLimit.on = true;
    const { finding } = await check(box.path(dice(box, parts)), 200, 20)
      .finally(() => workLimit.on = false);
    assert.match(`${finding.fault.kind}: ${finding.fault.message}`, expected);
    assert.ok(finding.typed.length <= fewest, finding.typed.join());
    // Without this mark, the answers have shown the fault in a newly loaded module too.
    assert.ok(!finding.needsEarlier);
  });
}

Deno.test("the answers before a fault that comes late are made alike", async () => {
  using box = new Sandbox();
  const step = `if (turn > 60 && input === "drop") throw new Error("worn out");`;
  const game = await loadGame(box.path(dice(box, { step })));
  const header = newLog(game, { origin: "bot", player: "check", seed: 1 });
  const again = ({ typed }) => findFault(game, header, fixedAnswers(typed));
  const typed = Array.from({ length: 99 }, (_, i) => i < 90 ? ["roll", "pass"][i % 2] : "drop");
  const short = await shrink(again({ typed }), again, 200_000);
  assert.deepEqual([short.typed.length, short.fault.step], [61, 61]);
  assert.ok(short.typed.filter((text, i) => text !== short.typed[i - 1]).length <= 2);
});

for (
  const [step, expected] of [
    ["Deno.exit(0)", /^exception: the game calls Deno.exit/],
    [`Deno.kill(Deno.pid, "SIGKILL")`, /^exception: the game's process ended with code 137/],
  ]
) {
  Deno.test(`check outlives ${step}, and writes a script that reproduces it`, async () => {
    using box = new Sandbox();
    const args = ["check", dice(box, { step: `if (turn === 2) ${step};` }), "--json"];
    for (const flag of ["--output", "--script"]) {
      const { fault } = JSON.parse((await box.fails(1, /./, [...args, flag, "fault.txt"])).stdout);
      assert.match(`${fault.kind}: ${fault.message}`, expected);
      assert.equal(fault.step, 2);
    }
  });
}

Deno.test("the script is a regression test: it fails until the game is mended", async () => {
  using box = new Sandbox();
  const [parts] = FAULTS["an exception"];
  const { stdout } = await box.fails(
    1,
    /\n {4}at .*step \(dice\.js:16:\d+\)\n.*To reproduce the fault/,
    ["check", dice(box, parts)],
  );
  const script = ["dice.js", "--script", box.write("fault.txt", stdout)];
  await box.fails(2, /dice stopped at step 2/, ["play", ...script]);
  dice(box);
  assert.match(
    (await box.ok(["check", ...script])).stdout,
    /^OK: no fault in 1 game and 2 answers/,
  );
});

Deno.test("a fault that needs earlier games is reported as such", async () => {
  using box = new Sandbox();
  const game = dice(box, { module: "let runs = 0;", start: "if (++runs > 20) total = NaN;" });
  const { fault } = (await check(box.path(game), 1000, 5)).finding;
  assert.match(`${fault.kind}: ${fault.message}`, /^shared_state: only after earlier games/);
});

Deno.test("check finds no fault in sound games", async () => {
  using box = new Sandbox();
  for (const game of ["flappy", "fury", "oregon", "duel", box.path(dice(box))]) {
    const { steps, finding, warnings } = await check(game, 300, 150);
    assert.ok(steps >= 300);
    assert.deepEqual([finding, warnings], [undefined, []]);
  }
});

Deno.test("check warns once of each inexact function and place, and passes the game", async () => {
  using box = new Sandbox();
  const game = dice(box, {
    module: "const TABLE = [1, 2].map((n) => Math.log2(n));",
    step: "total += Math.round(Math.sin(turn) + Math.sqrt(turn));\ntotal += Math.sin(1) | 0;",
    fields: `bots: { keen: () => () => Math.exp(1) ? "roll" : "pass" },`,
  });
  for (
    const how of [["--steps", 20, "--max-steps", 10, "--bot", "keen"], [
      "--script",
      box.write("s.txt", "roll"),
    ]]
  ) {
    const { warnings, fault } = await box.json(["check", game, ...how]);
    assert.equal(fault, null);
    assert.deepEqual(
      warnings.map((text) => /Math\.\w+\(\) \(dice\.js:\d+/.exec(text)[0]).sort(),
      ["Math.log2() (dice.js:1", "Math.sin() (dice.js:16", "Math.sin() (dice.js:17"],
    );
  }
});

Deno.test("an endless loop is a fault whose answers reproduce it, or an error at load", async () => {
  using box = new Sandbox(), other = new Sandbox();
  const printed = new Set();
  const header = newLog({ id: "dice", rules: 1 }, { origin: "bot", player: "check", seed: 1 });
  const check = (name, typed) =>
    checkInSubprocess(
      name,
      () => ({ name, header, typed, limits: { steps: 100, maxSteps: 100 } }),
      {
        print: (line) => printed.add(line),
        timeoutMs: 3000,
      },
    );
  const name = box.path(dice(box, { step: `if (turn === 3) { console.log("in"); for (;;); }` }));
  workLimit.on = true;
  try {
    const [random, scripted] = await Promise.all([
      check(name),
      check(name, ["roll", "no", "pass", "drop", "roll"]),
      assert.rejects(
        check(other.path(dice(other, { module: "for (;;);" }))),
        /before its first step, the game has not given control back/,
      ),
    ]);
    for (const { finding: { fault } } of [random, scripted]) {
      assert.deepEqual([fault.kind, fault.step], ["endless", 3]);
    }
    assert.deepEqual([random.finding.header, random.finding.typed.length], [header, 3]);
    assert.deepEqual(scripted.finding.typed, ["roll", "no", "pass", "drop"]);
    assert.deepEqual([...printed], ["in"]);
  } finally {
    workLimit.on = false;
  }
});

Deno.test("SIGTERM ends a check and the game that is stuck in it", async () => {
  using box = new Sandbox();
  const step =
    `Deno.writeTextFileSync("draft", "" + Deno.pid); Deno.renameSync("draft", "pid"); for (;;);`;
  const child = box.spawn([...REPRISE, "check", dice(box, { step })]);
  await until(() => existsSync(box.path("pid")), "the loop");
  child.kill("SIGTERM");
  await child.stdin.close();
  assert.equal((await within(child.output(), "reprise to exit")).code, 143);
  assert.throws(() => Deno.kill(Number(box.read("pid")), 0), Deno.errors.NotFound);
});

Deno.test("a key that no keyboard sends, bad labels and bad targets are named", () => {
  const ask = { id: "go", prompt: "" };
  const tick = (key) =>
    askProblem({ ...ask, kind: "tick", micros: 1, idle: "-", keys: { [key]: "go" } });
  for (const key of ["ArrowUp", "Tab", " ", "return", "ctrl-c", "ab"]) {
    assert.match(tick(key), new RegExp(`unknown key "${key}"; the keys are enter, space, up,`));
  }
  for (const key of ["up", "space", "w", "W", "7", "+", "ж", "€", "home", "escape", "tab", "f1"]) {
    assert.equal(tick(key), undefined);
  }
  assert.match(askProblem({ ...ask, kind: "choice", choices: ["1"], labels: ["One"] }), /labels/);
  const target = { input: "a", row: 0, column: 0, width: 1 };
  assert.equal(targetsProblem([target], ["a"]), undefined);
  for (const wrong of [{ input: 1 }, { row: 1 }, { column: -1 }, { width: 0 }]) {
    assert.match(targetsProblem([{ ...target, ...wrong }], ["a"]), /a target has/);
  }
});

Deno.test("a malformed optional field is named, with what it should be", () => {
  for (
    const [field, value, message] of [
      ["title", 7, "some text"],
      ["instructions", "Guess.\n\x1b[2J", "no control character"],
      ["bots", [() => () => "a"], "like { best:"],
      ["bots", { Best: () => () => "a" }, 'not "Best"'],
      ["bots", { best: (_view, ask) => ask.id }, '"best" must be \\(rng\\) =>'],
      ["bots", { best: () => "a" }, '"best" must be'],
      ["league", { bonus: "1", win: "found" }, "like { bonus"],
      ["presets", { Long: { trys: 9 } }, 'unknown option "trys"'],
      ["endings", { found: 1 }, "like { won"],
      ["freeOptions", "tries", "a list"],
      ["earlier", words, "a list"],
      ["targets", [], "a function"],
    ]
  ) {
    const expected = new RegExp(`w.ts: the game's ${field}: .*${message}`);
    assert.throws(() => requireFields("w.ts", { ...words, [field]: value }), expected);
  }
});
