import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { readAnswer } from "../../games/core/ask.ts";
import { InputError } from "../../games/core/errors.ts";
import { type Ink, ink } from "../../games/core/frame.ts";
import type { Run } from "../../games/core/game.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { fury, type FuryView } from "../../games/fury/fury.ts";
import { LEVELS } from "../../games/fury/levels.ts";
import { dealt, vectors } from "../vectors.ts";

type Battle = Run<FuryView>;

/** Draws that put one tank on A1 and A2, and the other on C3 and D3. */
const TWO_TANKS = [[0, 1, 0], [0, 4, 0], [0, 3, 0], [0, 1, 1], [0, 3, 2], [0, 4, 2]];

function start(options: unknown = {}, rng: Rng = dealt(TWO_TANKS)): Battle {
  return fury.start(fury.options(options), { rng, epochMs: 0 });
}

/** The two tanks, and a nuke in the tank-free cell with this index. */
function withNuke(index: number): Battle {
  return start({ nuke: true }, dealt([...TWO_TANKS, [0, 20, index]]));
}

function play(run: Battle, ...answers: string[]): Battle {
  for (const answer of answers) {
    assert.equal(run.outcome, undefined);
    const input = readAnswer(run.ask, answer);
    assert.ok(typeof input === "string", `${answer} is refused`);
    run.step(input);
  }
  return run;
}

function wasted(turns: number): string[] {
  return new Array(turns).fill("Z9");
}

function screen(run: Battle): string {
  return fury.render(run.view()).join("\n");
}

function candidates({ ask }: Battle): readonly string[] {
  assert.ok(ask.kind === "text");
  return ask.candidates;
}

const anyOptions = fc.record({
  level: fc.constantFrom(...Object.keys(LEVELS)),
  nuke: fc.boolean(),
});

Deno.test("every battle of the original has the same draws, tanks, ending and score", () => {
  const battles = vectors("fury");
  assert.equal(battles.length, 156);
  for (const { level, draws, tanks, inputs, ending, score } of battles) {
    const rng = dealt(draws);
    const run = play(start({ level }, rng), ...inputs);
    assert.deepEqual(rng.left, []);
    assert.deepEqual(run.outcome, { ending, score });
    const revealed = run.view().board.flatMap((row, r) =>
      [...row].flatMap((mark, c) => "!T".includes(mark) ? `${"ABCDEFGHIJ"[r]}${c + 1}` : [])
    );
    assert.deepEqual(revealed.sort(), tanks.toSorted());
  }
});

Deno.test("options have defaults and take words in any case", () => {
  assert.deepEqual(fury.options(undefined), { level: "easy", nuke: false });
  assert.deepEqual(fury.options({ level: "HaRd", nuke: true }), { level: "hard", nuke: true });
  for (const nuke of ["TRUE", "Yes", "on"]) assert.equal(fury.options({ nuke }).nuke, true);
  for (const nuke of ["false", "NO", "Off"]) assert.equal(fury.options({ nuke }).nuke, false);
});

Deno.test("a bad option is refused by name, with a suggestion", () => {
  const cases: [unknown, RegExp][] = [
    [{ level: "meduim" }, /^level .*Did you mean "medium"/],
    [{ level: "constructor" }, /^level /],
    [{ level: ["easy"] }, /^level /],
    [{ nuke: "ture" }, /^nuke .*Did you mean "true"/],
    [{ nuke: null }, /^nuke /],
    [{ levle: "easy" }, /Did you mean "level"/],
  ];
  for (const [given, message] of cases) {
    assert.throws(
      () => fury.options(given),
      (e) => e instanceof InputError && message.test(e.message),
    );
  }
});

Deno.test("every spelling of a shot has one canonical form", () => {
  const { ask } = start();
  for (
    const typed of ["B4", "b4", "b 4", "b,4", "b, 4", "4b", "4 B", "4,b", "B04", " b\t4 ", "Ｂ４"]
  ) {
    assert.equal(readAnswer(ask, typed), "B4", typed);
  }
  assert.equal(readAnswer(ask, "a00"), "A0");
  assert.equal(readAnswer(ask, `a${"9".repeat(30)}`), `A${"9".repeat(30)}`);
});

Deno.test("anything else is refused with the reason", () => {
  const { ask } = start();
  for (const typed of ["", "4", "BB4", "B4C", "B-4", "B4.5", "B,,4", "B,", "B 4 5", "É4", "fire"]) {
    const answer = readAnswer(ask, typed);
    assert.ok(typeof answer === "object", typed);
    assert.match(answer.refused, /row letter/);
  }
});

Deno.test("each kind of shot costs a turn and has its own mark and coloured message", () => {
  const run = start();
  const shots: [string, string, Ink][] = [
    ["A1", "hit", "green"],
    ["A3", "miss", "red"],
    ["A1", "repeat", "cyan"],
    ["A3", "repeat", "cyan"],
    ...["Z9", "F1", "B0", "A6", "A99"].map((s): [string, string, Ink] => [s, "off_grid", "yellow"]),
  ];
  for (const [shot, result, colour] of shots) {
    assert.deepEqual(play(run, shot).view().last, { shot, result });
    const message = fury.render(run.view()).at(-1)!.trim();
    assert.equal(message, ink(colour, stripVTControlCharacters(message)));
  }
  assert.deepEqual(run.view().board, ["!~X~~", "~~~~~", "~~~~~", "~~~~~", "~~~~~"]);
  assert.deepEqual(run.checkpoint(), { score: 10, hits: 1, turnsLeft: 15 - shots.length });
});

Deno.test("a letter alone costs nothing and is followed by a question for the column", () => {
  const run = play(start(), "C1", "c");
  assert.equal(run.ask.id, "column");
  assert.equal(run.view().row, "C");
  assert.equal(run.view().turnsLeft, 14);
  assert.deepEqual(candidates(run), ["2", "3", "4", "5"]);
  for (const typed of ["", "C", "C3", "-1"]) {
    assert.equal(typeof readAnswer(run.ask, typed), "object");
  }
  assert.deepEqual(play(run, "03").view(), play(start(), "C1", "C3").view());
  assert.equal(run.ask.id, "shot");
});

Deno.test("a shot in two parts is off the grid just as in one", () => {
  for (const [row, column] of [["Z", "1"], ["A", "0"], ["A", "99"]]) {
    const run = play(start(), row);
    assert.ok(candidates(run).length > 0);
    assert.deepEqual(play(run, column).view(), play(start(), row + column).view());
  }
});

Deno.test("the candidates are the unshot cells, in a copy of the ask too", () => {
  const run = play(start(), "A1", "A3");
  assert.deepEqual(candidates(run).slice(0, 4), ["A2", "A4", "A5", "B1"]);
  assert.equal(JSON.parse(JSON.stringify({ ...run.ask })).candidates.length, 23);
});

Deno.test("the prompts show this board's ranges", () => {
  const run = start({ level: "hard" }, new SeededRng(1));
  assert.match(run.ask.prompt, /A-J.*1-10/);
  assert.match(play(run, "J").ask.prompt, /J.*1-10/);
});

Deno.test("the last tank cell wins on the last turn", () => {
  const run = play(start(), ...wasted(11), "A1", "A2", "C3", "D3");
  assert.deepEqual(run.outcome, { ending: "won", score: 40 });
});

Deno.test("a lost battle keeps its points and reveals the other tank cells in yellow", () => {
  const run = play(start(), "A1", ...wasted(14));
  assert.deepEqual(run.outcome, { ending: "out_of_turns", score: 10 });
  assert.deepEqual(run.view().board, ["!T~~~", "~~~~~", "~~T~~", "~~T~~", "~~~~~"]);
  assert.ok(
    screen(run).includes(`${ink("green", "!")}  ${ink("yellow", "T")}  ${ink("dim", "~")}`),
  );
});

Deno.test("the turn counter is green for the first half, then yellow, and red on the last turn", () => {
  for (const [level, lastGreen] of [["easy", 8], ["medium", 11], ["hard", 16]] as const) {
    const run = start({ level }, new SeededRng(1));
    for (let left: number = LEVELS[level].turns; left > 0; left--) {
      const colour = left >= lastGreen ? "green" : left > 1 ? "yellow" : "red";
      assert.ok(
        screen(run).includes(`Turns left  ${ink(colour, String(left))}`),
        `${level} ${left}`,
      );
      play(run, "Z9");
    }
  }
});

Deno.test("the nuke shoots its eight neighbours in one turn, and counts no hit twice", () => {
  const run = play(withNuke(4), "A1", "B2");
  assert.deepEqual(run.view().board, ["!!X~~", "X*X~~", "XX!~~", "~~~~~", "~~~~~"]);
  assert.deepEqual(run.checkpoint(), { score: 30, hits: 3, turnsLeft: 13 });
  assert.equal(run.view().last?.result, "nuke");
  assert.equal(run.view().nuke, false);
  assert.equal(play(run, "B2").view().last?.result, "repeat");
});

Deno.test("a blast stops at the edge of the board", () => {
  const { board } = play(withNuke(7), "B5").view();
  assert.deepEqual(board, ["~~~XX", "~~~X*", "~~~XX", "~~~~~", "~~~~~"]);
});

Deno.test("a blast can win the battle", () => {
  assert.deepEqual(play(withNuke(4), "D3", "B2").outcome, { ending: "won", score: 40 });
});

Deno.test("the nuke moves no tank, and is revealed at the end", () => {
  const [plain, armed] = [false, true].map((nuke) =>
    play(start({ nuke }, new SeededRng(7)), ...wasted(15)).view().board.join("")
  );
  assert.notEqual(armed, plain);
  assert.equal(armed.replace("N", "~"), plain);
});

Deno.test("changing a view changes nothing in the battle", () => {
  const run = play(start(), "A1");
  const view = run.view(), copy = JSON.parse(JSON.stringify(view));
  view.board.fill("");
  view.last!.shot = "";
  assert.deepEqual(run.view(), copy);
});

Deno.test("every frame and prompt fits the screen", () => {
  const property = fc.property(anyOptions, fc.nat(), (options, seed) => {
    const rng = new SeededRng(seed);
    const run = play(start(options, rng), `A${"9".repeat(200)}`, "B");
    while (true) {
      const lines = fury.render(run.view()).map(stripVTControlCharacters);
      assert.ok(lines.length <= 21 && lines.every((line) => line.length <= 79), lines.join("\n"));
      if (run.outcome) break;
      assert.ok(run.ask.prompt.length < 60);
      const legal = candidates(run);
      play(run, legal[rng.int("pick", 0, legal.length - 1)]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

Deno.test("battles whose shots had the same results look the same until the end", () => {
  const shown = (run: Battle) => [run.view(), screen(run), run.checkpoint(), { ...run.ask }];
  const shot = fc.tuple(
    fc.constantFrom(..."ABCDEFG"),
    fc.integer({ min: 0, max: 7 }),
    fc.boolean(),
  );
  const shots = fc.array(shot, { minLength: 14, maxLength: 14 });
  let compared = 0;
  const property = fc.property(anyOptions, fc.nat(), shots, (options, seed, shots) => {
    const [a, b] = [seed, seed + 1].map((seed) => start(options, new SeededRng(seed)));
    assert.deepEqual(shown(a), shown(b));
    for (const answer of shots.flatMap(([r, c, split]) => split ? [r, `${c}`] : `${r}${c}`)) {
      const [first, second] = [a, b].map((run) => play(run, answer).view().last?.result);
      // What a blast uncovers is a result too, and differs from battle to battle.
      if (first !== second || first === "nuke" || a.outcome || b.outcome) return;
      assert.deepEqual(shown(a), shown(b));
      compared++;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  assert.ok(compared > 200);
});
