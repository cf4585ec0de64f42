import assert from "node:assert/strict";
import { GAMES } from "../../games/catalog.ts";
import { NARROW_COLUMNS } from "../../games/core/frame.ts";
import { endingText } from "../../games/core/game.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { newsWithStormText } from "../../games/oregon/render.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import { begin, playRandomly } from "../sessions.ts";

/** A session at each step of some random games. */
function* positions(game, options = {}) {
  for (let seed = 1; seed <= 30; seed++) {
    const session = begin(game, seed, options);
    yield session;
    while (!session.outcome) yield playRandomly(session, session.steps + 1);
  }
}

const words = (frame) => frame.flatMap((line) => safeLine(line, false).match(/\w+/g) ?? []);

Deno.test("narrow frames fit a phone", () => {
  for (const [game, options] of [[flappy], [oregon], [fury, { level: "hard", nuke: true }]]) {
    for (const session of positions(game, options)) {
      for (const line of game.renderNarrow(session.view())) {
        assert.ok(widthOf(line) <= NARROW_COLUMNS, line);
      }
    }
  }
});

Deno.test("Oregon's narrow frame tells all the news, and each choice has a label", () => {
  for (const session of positions(oregon)) {
    const view = session.view(), { ask } = session;
    const shown = words(oregon.renderNarrow(view)).join(" ");
    // A frame that would be too tall has the rounds of a blizzard merged into one message.
    const tells = (news) => news.every(({ text }) => shown.includes(words([text]).join(" ")));
    assert.ok(tells(newsWithStormText(view)) || tells(view.messages), shown);
    if (session.outcome || !ask.aliases) continue;
    for (const choice of ask.choices) assert.ok(shown.includes(`${choice} ${ask.labels[choice]}`));
  }
});

Deno.test("FURY's targets are its unshot cells, in both frames, and hit the cell they name", () => {
  for (const options of Object.values(fury.presets)) {
    for (const session of positions(fury, options)) {
      const view = session.view(), targets = fury.targets(view);
      assert.deepEqual(targets.map((t) => t.input), session.outcome ? [] : session.ask.candidates);
      const { label, row, column } = targets.at(-1) ?? {};
      for (const frame of label ? [fury.render(view), fury.renderNarrow(view)] : []) {
        const [numbers, line] = [frame[2], frame[row]].map((line) => safeLine(line, false));
        assert.equal(line.slice(column, column + 3), " ~ ");
        assert.equal(line[1] + numbers.slice(column, column + 3).trim(), label);
      }
    }
  }
  const session = begin(fury, 1);
  session.answer("b");
  assert.partialDeepStrictEqual(fury.targets(session.view())[3], { input: "4", label: "B4" });
});

Deno.test("each ending has words, and one without is made readable", () => {
  for (const game of GAMES) {
    for (const { outcome } of positions(game)) assert.ok(!outcome || game.endings[outcome.ending]);
  }
  assert.equal(endingText({}, "out_of_time"), "Out of time");
  assert.equal(endingText(fury, "constructor"), "Constructor");
});
