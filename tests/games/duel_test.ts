import assert from "node:assert/strict";
import { stripVTControlCharacters as plain } from "node:util";
import * as fc from "fast-check";
import { withoutParser } from "../../games/core/ask.ts";
import { randomInput } from "../../games/core/legal.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { duel, play, runBot } from "../../mod.ts";
import { branch, Cursor } from "../../replays/session/cursor.ts";
import { engineOf } from "../sessions.ts";

const easy = (seed: number, ...inputs: string[]) => {
  const session = play(duel, { seed, options: { level: "easy" } });
  for (const input of inputs) assert.equal(session.answer(input), undefined, input);
  return session;
};
/** Both seats have tanks on A1, A2, C3 and D3. */
const PLACED = ["a1 across", "C3 d", "1a a", "c,3 DOWN"];
const TANKS = ["A1", "A2", "C3", "D3"], MUD = ["E1", "E2", "E3", "E4"];
const rounds = (first: string[], second: string[]) => first.flatMap((shot, i) => [shot, second[i]]);

Deno.test("seat 0 places all its tanks, then seat 1, and a draw picks who opens", () => {
  assert.equal(play(duel).view().level, "medium");
  const session = easy(1), asked = [];
  for (const input of PLACED) {
    asked.push([session.ask.id, session.ask.seat]);
    session.answer(input);
  }
  assert.deepEqual(asked, [["place", 0], ["place", 0], ["place", 1], ["place", 1]]);
  assert.deepEqual(engineOf(session).log.inputs.map(([, input]) => input).slice(2), [
    "A1 across",
    "C3 down",
  ]);
  assert.deepEqual(session.view(0).boards[0], ["TT~~~", "~~~~~", "~~T~~", "~~T~~", "~~~~~"]);
  const [[, , label, , , opener]] = engineOf(session).log.draws;
  assert.deepEqual([label, session.ask.id, session.ask.seat], ["first", "shot", opener]);
  const openers = [1, 2, 3, 4, 5, 6].map((seed) => easy(seed, ...PLACED).ask.seat);
  assert.deepEqual(new Set(openers), new Set([0, 1]));
});

Deno.test("random places the remaining tanks, whatever the other seat did", () => {
  const mixed = easy(3, "A1 across", "random", "random"), all = easy(3, "random", "random");
  assert.ok(mixed.view(0).boards[0][0].startsWith("TT"));
  assert.equal(mixed.view(0).boards[0].join("").replaceAll("~", ""), "TTTT");
  assert.deepEqual(mixed.view(1).boards[1], all.view(1).boards[1]);
  assert.notDeepEqual(all.view(0).boards[0], all.view(1).boards[1]);
});

Deno.test("a bad place or shot is refused, and costs nothing", () => {
  const placing = easy(1, "A1 across"), shooting = easy(1, ...PLACED, "B2", "E5");
  for (
    const [session, typed, reason] of [
      [placing, "A5 across", /run off the board/],
      [placing, "E1 down", /run off the board/],
      [placing, "F1 down", /off the board, which runs from A1 to E5/],
      [placing, "A2 down", /lie on another/],
      [placing, "B4", /a cell and a direction/],
      [placing, "B4 up", /a cell and a direction/],
      [shooting, "b2", /already shot at B2/],
      [shooting, "A6", /off the board/],
      [shooting, "A0", /off the board/],
      [shooting, "B", /column number too/],
      [shooting, "random", /one row letter and one column number/],
    ] as const
  ) {
    const { steps } = session;
    assert.match(session.answer(typed)!.refused, reason);
    assert.equal(session.steps, steps);
  }
});

Deno.test("the end is judged after a whole round", () => {
  for (const seed of [1, 2, 3, 4]) {
    const opener = easy(seed, ...PLACED).ask.seat!;
    const scores = (winner: number) => [1 - winner, winner];
    const session = easy(seed, ...PLACED, ...rounds(TANKS, MUD).slice(0, -1));
    assert.equal(session.outcome, undefined);
    session.answer("E4");
    assert.deepEqual(session.outcome, { ending: "won", score: 1 - opener, scores: scores(opener) });
    assert.equal(session.view().winner, opener);
    assert.deepEqual(
      easy(seed, ...PLACED, ...rounds(MUD, TANKS)).outcome!.scores,
      scores(1 - opener),
    );
    assert.deepEqual(
      easy(seed, ...PLACED, ...rounds(TANKS, TANKS)).outcome,
      { ending: "drawn", score: 0.5, scores: [0.5, 0.5] },
    );
  }
});

Deno.test("either seat may resign at any ask, and all is then uncovered", () => {
  for (let steps = 0; steps < 7; steps++) {
    const session = easy(1, ...[...PLACED, "B1", "B1"].slice(0, steps)), { seat } = session.ask;
    assert.ok(session.ask.kind === "text" && !session.ask.candidates.includes("resign"));
    session.answer("Resign");
    assert.deepEqual(session.outcome, {
      ending: "resigned",
      score: seat,
      scores: [seat, 1 - seat!],
    });
    assert.deepEqual(session.view().boards, session.view(0).boards);
    assert.equal(session.view().boards.join("").includes("T"), steps > 0);
  }
});

Deno.test("nothing that a seat or a spectator gets depends on the other side's unhit tanks", () => {
  const shots = fc.shuffledSubarray([..."ABCDE"].flatMap((row) => [1, 2, 3].map((n) => row + n)));
  const spare = fc.constantFrom("A4 across", "B5 down", "C4 down", "E4 across");
  const seat = fc.constantFrom(0, 1);
  fc.assert(
    fc.property(fc.nat(), seat, shots, spare, spare, (seed, hider, shots, one, other) => {
      const seen = (spare: string) => {
        const session = easy(seed), got: unknown[] = [];
        const tanks = [["A1 down", "A2 down"], ["A1 down", "A2 down"]];
        tanks[hider][1] = spare;
        for (const input of [...tanks.flat(), ...rounds(shots, shots)]) {
          if (session.ask.seat !== hider) got.push(withoutParser(session.ask));
          got.push(session.answer(input));
          if (session.outcome) break;
          for (const view of [session.view(), session.view(1 - hider)]) {
            got.push(view, duel.render(view), duel.renderNarrow!(view), duel.targets!(view));
          }
          got.push(engineOf(session).checkpoint());
        }
        return got;
      };
      assert.deepEqual(seen(one), seen(other));
    }),
    { seed: 1, numRuns: 25 },
  );
});

Deno.test("every frame fits, and each target is a legal answer on its own cell", () => {
  for (const level of ["easy", "medium", "hard"] as const) {
    const session = play(duel, { seed: 5, options: { level } }), rng = new SeededRng(5);
    for (let over = false; !over; session.answer(over ? "" : randomInput(session.ask, rng))) {
      over = session.outcome !== undefined;
      for (const seat of [0, 1, undefined]) {
        const view = session.view(seat), targets = duel.targets!(view);
        const wide = duel.render(view).map(plain), narrow = duel.renderNarrow!(view).map(plain);
        assert.ok(wide.length <= 21 && wide.every((line) => line.length <= 79));
        assert.ok(narrow.every((line) => line.length <= 40));
        assert.equal(targets.length > 0, !over && seat === session.ask.seat);
        for (const { input, row, column, width } of targets) {
          assert.equal(engineOf(session).read(input), input);
          for (const frame of [wide, narrow]) {
            assert.match(frame[row].slice(column, column + width), /^( ~ |\[.*random \])$/);
          }
        }
      }
    }
  }
});

Deno.test("best beats random from either seat", async () => {
  let points = 0;
  for (let seed = 0; seed < 40; seed++) {
    const outcome = await runBot(play(duel, { seed }), (rng) => {
      const best = duel.bots!.best(rng);
      return (view, ask) => ask.seat === seed % 2 ? best(view, ask) : randomInput(ask, rng);
    });
    points += outcome!.scores![seed % 2];
  }
  assert.ok(points >= 37, String(points));
});

Deno.test("a forfeit ends the picture, in a replay too, but not in a branch", () => {
  const session = engineOf(easy(1, ...PLACED, "E1")), { log } = session, seat = session.ask.seat;
  const before = session.frame(seat);
  session.forfeit("out_of_time");
  const last = session.frame(seat);
  assert.match(plain(last.at(-1)!), /You forfeited. They win the duel/);
  assert.equal(plain(last.join()).match(/│ +T +T /g)!.length, 2);

  const cursor = new Cursor(duel, log).seek(log.steps);
  assert.deepEqual(cursor.session.frame(seat), last);
  assert.doesNotMatch(plain(cursor.seek(log.steps - 1).session.frame().join()), / T /);
  assert.deepEqual(branch(duel, log, log.steps, log).frame(seat), before);
});
