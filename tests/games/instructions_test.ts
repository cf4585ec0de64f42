import assert from "node:assert/strict";
import { duel, flappy, fury, oregon, play } from "reprise";

Deno.test("each game has instructions, in paragraphs of plain text", () => {
  for (const { id, instructions } of [duel, flappy, fury, oregon]) {
    assert.match(instructions ?? "", /^([ -~]{50,}\n\n)+[ -~]{50,}$/, id);
  }
});

Deno.test("flappy's advice, followed from the screen alone, passes rolls", () => {
  const scores = [1, 2, 3, 4, 5].map((seed) => {
    const session = play(flappy, { seed });
    for (let rising = 0; !session.outcome && session.steps < 1000; rising--) {
      const field = session.frame().slice(1, -1);
      const bird = field.findIndex((row) => row[0] === "O");
      const column = Math.min(...field.map((row) => row.indexOf("|", 1)).filter((at) => at > 0));
      const gap = field.flatMap((row, i) => row[column] === " " ? i : []);
      const middle = gap.length ? (gap[0] + gap.at(-1)!) / 2 : field.length / 2;
      const flaps = rising <= 0 && bird >= middle + 1;
      if (flaps) rising = 3;
      session.answer(flaps ? "flap" : "wait");
    }
    return session.view().score;
  });
  assert.ok(scores.every((score) => score >= 3), scores.join());
});
