import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { type Ask, readAnswer } from "../../games/core/ask.ts";
import type { Run } from "../../games/core/game.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { IN_THE_MOUNTAINS, ON_THE_PLAINS } from "../../games/oregon/hunts.ts";
import { oregon, type OregonView } from "../../games/oregon/oregon.ts";
import { unfoldsFrom } from "../../games/oregon/render.ts";
import { DEATHS, GUNSHOTS, INSTRUCTIONS, NEWS } from "../../games/oregon/text.ts";
import { dealt, vectors } from "../vectors.ts";

type Journey = Run<OregonView>;

const VECTORS = vectors("oregon");
/** Dice that give no event, no riders and no trouble in the mountains. */
const QUIET: Record<string, number> = { event: 100, riders: 10, mountains: 1 };

/** A generator that gives a fixed value for some labels, and the least one for the rest. */
function loaded(values: Record<string, number>): Rng {
  return { int: (label, min) => values[label] ?? min };
}

function type(run: Journey, ...answers: (string | number)[]): Journey {
  for (const typed of answers) {
    const input = readAnswer(run.ask, String(typed));
    assert.ok(typeof input === "string", `${run.ask.id} refused ${typed}`);
    run.step(input);
  }
  return run;
}

function start(rng: Rng = loaded(QUIET), ...answers: (string | number)[]): Journey {
  return type(oregon.start({}, { rng, epochMs: 0 }), ...answers);
}

function refusal(run: Journey, typed: string): string {
  const input = readAnswer(run.ask, typed);
  assert.ok(typeof input !== "string", `${run.ask.id} accepted ${typed}`);
  return input.refused;
}

function screen(run: Journey): string[] {
  return oregon.render(run.view()).map(stripVTControlCharacters);
}

/** The screen as one line, so that a match does not depend on where the text wraps. */
function prose(run: Journey): string {
  return screen(run).join(" ").replace(/[┃\s]+/g, " ");
}

function assertFits(run: Journey): void {
  const lines = screen(run);
  assert.ok(lines.length <= 21 && lines.every((line) => line.length <= 79), lines.join("\n"));
  for (const line of lines) if (/^[╭│╰]/.test(line)) assert.equal(line.length, 79, line);
  assert.ok(run.ask.prompt.length <= 62, run.ask.prompt);
}

function randomAnswer(ask: Ask, rng: Rng): string | number {
  if (ask.kind === "choice") return ask.choices[rng.int("choice", 0, ask.choices.length - 1)];
  if (ask.kind !== "number") return rng.int("ms", 0, 17000);
  return rng.int("dollars", ask.min, Math.max(ask.min, ask.max >> rng.int("thrift", 0, 2)));
}

/** Every position of every vector. */
function* positions(): Generator<Journey> {
  for (const { draws, inputs } of VECTORS) {
    const run = start(dealt(draws));
    yield run;
    for (const input of inputs) yield type(run, input);
  }
}

Deno.test("oregon plays all 400 vectors draw for draw and turn for turn", () => {
  assert.equal(VECTORS.length, 400);
  for (const [i, vector] of VECTORS.entries()) {
    const rng = dealt(vector.draws);
    const run = start(rng);
    const turns = [];
    for (const input of vector.inputs) {
      assert.equal(run.outcome, undefined, `vector ${i} ended early`);
      const { score, ...status } = run.checkpoint();
      assert.equal(score, Math.min(status.mileage, 2040));
      if (run.ask.id.endsWith("action")) turns.push(status);
      type(run, input);
    }
    assert.deepEqual(turns, vector.turns, `vector ${i}`);
    assert.deepEqual(rng.left, [], `vector ${i}`);
    assert.deepEqual(run.outcome, { ending: vector.ending, score: vector.score }, `vector ${i}`);
    assert.equal(run.checkpoint().score, vector.score);
    assert.equal(run.view().arrival, vector.arrival);
  }
});

Deno.test("oregon names each draw as its manual does", () => {
  const labels = new Set<string>();
  for (const { draws, inputs } of VECTORS) {
    const dice = dealt(draws);
    start({ int: (label, min, max) => (labels.add(label), dice.int(label, min, max)) }, ...inputs);
  }
  const manual = Deno.readTextFileSync(new URL("../../docs/bots/rules/oregon.md", import.meta.url));
  assert.deepEqual(labels, new Set([...manual.matchAll(/roll\((\w+), \d+\)/g)].map((m) => m[1])));
});

Deno.test("oregon's option is left out while it is off, as in sessions from before it", () => {
  for (const given of [undefined, {}, { hard_hunting: false }, { hard_hunting: " OFF" }]) {
    assert.equal(JSON.stringify(oregon.options(given)), "{}");
  }
  for (const hard_hunting of [true, "Yes"]) {
    assert.deepEqual(oregon.options({ hard_hunting }), { hard_hunting: true });
  }
  assert.throws(() => oregon.options({ hard_hunting: 2 }), /hard_hunting must be true or false/);
  assert.throws(() => oregon.options({ oxen: 9 }), /unknown option "oxen"/);
});

Deno.test("hard_hunting halves the bag past mile 950, and the menu says so", () => {
  for (const hard_hunting of [false, true]) {
    const world = { rng: loaded(QUIET), epochMs: 0 };
    const run = type(oregon.start({ hard_hunting }, world), "no", 1, 300, 100, 9, 99, 99);
    while (!run.outcome) {
      const scarce = hard_hunting && run.view().mileage > 950;
      assert.equal(prose(run).includes("little food"), scarce);
      assert.equal(type(run, "hunt", 500).view().news[1].changes.food, scarce ? 29 : 58);
      type(run, "well");
    }
    assert.equal(run.outcome.ending, "arrived");
  }
});

Deno.test("oregon names the places on the way, and the nearest fort", () => {
  const run = start(undefined, "no", 1, 220, 200, 9, 99, 99);
  assert.match(prose(run), /At Independence, 40 miles to Fort Leavenworth/);
  type(run, "travel", "well", "travel", "well", "travel", "well");
  assert.match(prose(run), /Past Chimney Rock, 47 miles to Fort Laramie.*buy at Fort Laramie/);
  assert.match(prose(type(run, "fort")), /FORT LARAMIE/);
});

Deno.test("oregon itemises the score, and the items add up", () => {
  for (const { draws, inputs, arrival, score } of VECTORS) {
    const run = start(dealt(draws), ...inputs);
    for (const frame of [oregon.render(run.view()), oregon.renderNarrow(run.view())]) {
      const text = stripVTControlCharacters(frame.join("\n"));
      assert.match(text, RegExp(`Score +${score}${arrival ? "\\b" : ": a point for each mile"}`));
      if (!arrival) continue;
      const items = [...text.matchAll(/\w \.+ (\d+)/g)].map(([, points]) => Number(points));
      assert.equal(items.length, 7, text);
      assert.equal(items.reduce((sum, points) => sum + points), score);
    }
  }
});

Deno.test("a blizzard is told round by round, and is one counted message", () => {
  const dice = { ...QUIET, mountains: 10, blizzard_clears: 35, blizzard_need: 3 };
  const run = start(loaded(dice), "no", 1, 300, 200, 30, 20, 150);
  for (let turn = 0; turn < 5; turn++) type(run, "travel", "poorly");
  const { news, messages } = run.view(), [storm, cough] = [NEWS.storm[1], NEWS.mildIllness[1]];
  assert.deepEqual(news.slice(3, -1).map(({ text }) => text), [
    storm,
    cough,
    storm,
    cough,
    storm,
    cough,
  ]);
  assert.deepEqual(messages.slice(3, -1), [
    {
      tone: "bad",
      text: `${storm} (x3)`,
      changes: { food: -75, ammunition: -900, supplies: -30, mileage: -93 },
    },
    { tone: "bad", text: `${cough} (x3)`, changes: { mileage: -15, supplies: -6 } },
  ]);
  assert.equal(screen(run).filter((line) => /^\S.* {2}food -25,/.test(line)).length, 3);
});

Deno.test("a blizzard or a death unfolds from under the panel, and nothing else does", () => {
  for (const { draws, inputs, arrival } of VECTORS.slice(0, 100)) {
    const run = start(dealt(draws));
    for (const input of inputs) {
      const from = unfoldsFrom(type(run, input).view()), lines = screen(run);
      const grim = lines.join().includes("BLIZZARD!") || (run.outcome && !arrival);
      assert.equal(from && lines[from - 1][0], grim ? "╰" : undefined);
    }
  }
});

Deno.test("oregon understands answers as people type them", () => {
  const run = start();
  for (const typed of ["Y", "YES", " yes "]) assert.equal(readAnswer(run.ask, typed), "yes");
  assert.match(refusal(run, "maybe"), /yes or no/);
  type(run, "n", "Expert");
  for (const typed of ["$250", " 250 "]) assert.equal(readAnswer(run.ask, typed), "250");
  type(run, 250, 100, 100, 100, 100);
  assert.deepEqual(["hunt", "travel"].map((word) => readAnswer(run.ask, word)), ["1", "2"]);
  type(run, "travel", "well");
  assert.deepEqual(["f", "HUNT", "travel"].map((word) => readAnswer(run.ask, word)), [
    "1",
    "2",
    "3",
  ]);
});

Deno.test("oregon refuses what is out of range, and holds $1 back for each later purchase", () => {
  const run = start(undefined, "no");
  for (const typed of ["0", "6", ""]) assert.match(refusal(run, typed), /1, 2, 3, 4 or 5/);
  type(run, 1);
  for (const typed of ["199", "301", "250.5", "lots"]) {
    assert.match(refusal(run, typed), /200 to 300/);
  }
  type(run, 300);
  assert.match(run.ask.prompt, /\$400.*food.*\$1 to \$397/);
  for (const typed of ["0", "398"]) assert.match(refusal(run, typed), /1 to 397/);
  type(run, 397);
  for (const id of ["buy_ammunition", "buy_clothing", "buy_supplies"]) {
    assert.equal(run.ask.id, id);
    assert.match(refusal(run, "2"), /1 to 1/);
    type(run, 1);
  }
  assert.match(refusal(run, "3"), /1 or 2/);
  type(run, "travel", "well", "fort");
  assert.match(refusal(run, "1"), /0 to 0/);
});

Deno.test("oregon draws the line for hunting between 39 and 40 bullets", () => {
  // Each hunt uses 3 times the roll: 150 - 111 and 100 - 60.
  const after = (dollars: number, rolls: number[]): Journey => {
    const dice = { ...QUIET };
    const run = start(loaded(dice), "no", 1, 200, 100, dollars, 1, 1);
    for (dice.hunt_bullets of rolls) type(run, "hunt", 500, "well");
    return run;
  };
  const short = after(3, [10, 10, 10, 7]);
  for (const typed of ["2", "hunt"]) assert.match(refusal(short, typed), /40 bullets.*have 39/);
  assert.match(prose(short), /- Hunt A hunt needs 40 bullets/);
  const run = after(2, [10, 10]);
  assert.equal(run.view().ammunition, 40);
  assert.equal(readAnswer(run.ask, "hunt"), "2");
});

Deno.test("oregon refuses a meal that there is not the food for", () => {
  const run = start(undefined, "no", 1, 200, 18, 1, 1, 1, "travel");
  assert.match(refusal(run, "3"), /23 food.*have 18/);
  assert.equal(type(run, 2).view().food, 0);
});

Deno.test("oregon grades a shot by time and skill, with a noise for each grade", () => {
  const cases = [
    [1, 999, 1],
    [1, 1000, 2],
    [1, 1999, 2],
    [1, 2000, 3],
    [1, 3999, 3],
    [1, 4000, 4],
    [1, 15000, 4],
    [5, 4999, 1],
    [5, 5000, 2],
    [5, 15001, 5],
  ];
  for (const [skill, ms, grade] of cases) {
    const run = start(undefined, "no", skill, 200, 100, 9, 1, 1, "hunt", ms);
    assert.equal(run.view().messages[0].text, GUNSHOTS[grade - 1][1]);
  }
  assert.equal(new Set(GUNSHOTS.map(([, text]) => text)).size, 5);
});

Deno.test("oregon's view is plain JSON that shares nothing with the game", () => {
  const run = start(undefined, "no", 1, 250, 100, 9, 9, 9, "travel", "well");
  const before = JSON.stringify(run.view());
  const view = run.view();
  assert.deepEqual(view, JSON.parse(before));
  assert.deepEqual(view.messages.map(({ changes }) => changes), [{ mileage: 207, food: -23 }]);
  assert.deepEqual([view.date, view.asking], ["1847-04-12", "action"]);
  view.messages[0].changes.food = 0;
  view.messages.pop();
  assert.equal(JSON.stringify(run.view()), before);
});

Deno.test("oregon's vectors fit the screen and reach every line of news", () => {
  const hunts = [...ON_THE_PLAINS, ...IN_THE_MOUNTAINS].flatMap((
    quarry,
  ) => [quarry.stalk, quarry.bigKill, quarry.fairKill, quarry.miss]);
  const unseen = new Set(
    [...Object.values(NEWS), ...Object.values(DEATHS), ...GUNSHOTS, ...INSTRUCTIONS, ...hunts].map((
      [, text],
    ) => text),
  );
  for (const run of positions()) {
    assertFits(run);
    for (const { text } of run.view().messages) {
      if (unseen.delete(text)) {
        assert.ok(prose(run).includes(text.replace(/ +/g, " ").trim()), text);
      }
    }
  }
  assert.deepEqual([...unseen], []);
});

Deno.test("oregon ends with a condolence, or with the true date and the President", () => {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });
  for (const { draws, inputs, arrival } of VECTORS) {
    const text = prose(start(dealt(draws), ...inputs));
    if (!arrival) assert.match(text, /CHAMBER OF COMMERCE .*your (?!undefined).*aunt.*\$4\.50/);
    else {assert.match(
        text,
        RegExp(`POLK.* on ${format.format(new Date(arrival)).replace(",", "")}`),
      );}
  }
});

Deno.test("oregon fits the worst fortnight on one screen, with its blizzard as a count", () => {
  const dice: Record<string, number> = { ...QUIET, event: 1, pass_blizzard: 100 };
  // Mild, bad and grave illness in the first three rounds; then the clothes are enough.
  const storm: Record<string, number[]> = {
    blizzard_need: [3, 3, 3],
    illness_mild: [1, 100, 100],
    illness_bad: [1, 100],
  };
  const run = start({ int: (label, min) => storm[label]?.shift() ?? dice[label] ?? min });
  type(run, "no", 1, 200, 300, 30, 20, 150);
  // Six events go by and South Pass is crossed, so that the downpour and rugged country come next.
  for (let turn = 0; turn < 8; turn++) {
    if (turn === 6) Object.assign(dice, { event: 100, mountains: 10 });
    if (turn === 7) dice.mountains = 1;
    type(run, ...turn === 0 ? ["hunt", 500] : ["travel"], "poorly");
  }
  Object.assign(dice, { event: 1, mountains: 10, blizzard_clears: 100 });
  assertFits(type(run, "travel", "poorly"));
  const story = [
    NEWS.downpour,
    NEWS.rugged,
    NEWS.storm,
    NEWS.mildIllness,
    NEWS.badIllness,
    NEWS.graveIllness,
    NEWS.stormClears,
    NEWS.hungry,
    DEATHS.no_doctor,
  ];
  for (const [, text] of story) assert.ok(prose(run).includes(text), text);
  assert.match(prose(run), /\(x10\) food -250, bullets -3000, supplies -100, miles -310.*\$4\.50/);
});

Deno.test("oregon fits the screen in random games, with fair dice and with cruel ones", () => {
  const cruel = { event: 1, riders: 1, mountains: 10, rugged_blizzard: 1, blizzard_clears: 95 };
  let crowded = 0;
  for (let seed = 0; seed < 300; seed++) {
    const rng = new SeededRng(seed);
    const dice: Record<string, number> = seed % 3 ? cruel : {};
    const run = start({
      int: (label, min, max) =>
        label in dice && rng.int("luck", 0, 3) ? dice[label] : rng.int(label, min, max),
    });
    // Rich enough to last into the mountains, and too thinly dressed to stay well there.
    if (seed % 3 === 1) type(run, "no", 1, 250, 200, 50, 1, 180);
    while (!run.outcome) {
      assertFits(type(run, randomAnswer(run.ask, rng)));
      if (run.view().messages.length >= 9 && run.outcome) crowded++;
    }
  }
  assert.ok(crowded > 0, "no game ended on a crowded screen");
});
