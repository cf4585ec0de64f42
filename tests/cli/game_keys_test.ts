// A game's own keys, in the core and at a terminal.

import assert from "node:assert/strict";
import { loadGame } from "../../bench/load-game.ts";
import { AnswerGate } from "../../replays/play/answer-gate.ts";
import { boundKey } from "../../replays/play/bindings.ts";
import { playLive } from "../../replays/play/live.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { writeRogue } from "../many-keys.ts";
import { FakeDisplay } from "../replays/display.ts";
import { Sandbox } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

Deno.test("a capital is a key of its own only where a game has bound it", () => {
  for (
    const [bound, name, text, expected] of [
      ["q", "q", "Q", "q"],
      ["q Q", "q", "Q", "Q"],
      ["q Q", "q", "q", "q"],
      ["Q", "q", "q", undefined],
      // A page names a non-Latin key by the Latin letter in its place.
      ["q Q", "q", "Й", "Q"],
      ["q Q", "q", "й", "q"],
      ["q Q й", "q", "Й", "й"],
      ["space", "space", " ", "space"],
      ["c", "ctrl-c", undefined, undefined],
    ]
  ) {
    const keys = Object.fromEntries(bound!.split(" ").map((key) => [key, key]));
    assert.equal(boundKey(keys, { name: name!, key: { text } }), expected, `${text} in ${bound}`);
  }
  assert.equal(boundKey({ resize: "grow" }, { name: "resize" }), undefined);
});

Deno.test("a Backspace that runs on past the start of a line is still erasing", () => {
  const gate = new AnswerGate(1);
  const presses = [[0, false], [1000, true], [1500, false], [2000, false], [3000, false]] as const;
  assert.deepEqual(
    presses.map(([at, hasText]) => gate.isErasing(at, hasText)),
    [false, true, true, true, false],
  );
});

Deno.test("in a take-over the game keeps its keys, and the controls move to Ctrl", async () => {
  using box = new Sandbox();
  const game = await loadGame(box.path(writeRogue(box, "tick")));
  const session = new SessionEngine(game, { origin: "live", player: "ann", seed: 1 });
  Object.assign(session.log, { parent: "another", parentStep: 0 });
  const countdown = [null, null, null];
  using display = new FakeDisplay([
    ...countdown,
    ...[
      ".",
      null,
      "-",
      null,
      "ctrl-l",
      "ctrl-n",
      ",",
      "/",
      "ctrl-u",
      "ctrl-n",
      "ctrl-r",
      "Q",
      null,
    ],
  ]);
  await playLive(display, session);
  assert.deepEqual(session.view(), { got: ["rest", "unwield", "pick up", "retire"] });
  assert.deepEqual(display.scenes.at(-1)!.takeOver, {
    step: 5,
    speed: 0.5,
    stepping: false,
    keys: { slower: "ctrl-l", faster: "+", step: "ctrl-n", undo: "ctrl-u", run: "ctrl-r" },
  });
});

for (const kind of ["choice", "tick"] as const) {
  terminalTest(`a ${kind} with twenty keys gets them all, and fits 80 x 24`, async (box) => {
    await using term = new Terminal(box, ["play", writeRogue(box, kind)]);
    await term.see("Esc cancel");
    const typed = {
      q: "quaff",
      Q: "retire",
      P: "pray",
      "t>": "pray,descend",
      "Ж": "eat",
      [KEYS.escape]: "cancel",
      "\t": "target",
      [KEYS.backspace]: "recall",
    };
    for (const [key, input] of Object.entries(typed)) {
      await term.type(key);
      await term.seeInFlight(new RegExp(`${input}]`));
    }
    await term.seeInFlight(/^Level 1\n[^]*Arrows move[^]*Esc cancel[^]*Ctrl-C: (pause|quit)/);
    if (kind === "choice") {
      await term.type("?");
      await term.see(/Q {2}retire[^]*Esc {2}cancel|Esc {2}cancel[^]*Q {2}retire/);
      await term.type("?");
      await term.see("?: list the keys");
    } else {
      await term.resize(80, 22);
      await term.seeInFlight(/recall]\nArrows move.* Ctrl-C: pause/);
      await term.type(KEYS.ctrlC);
      await term.see("PAUSED");
    }
    await term.type(KEYS.ctrlC);
    await term.ends();
  });
}
