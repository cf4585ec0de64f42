import assert from "node:assert/strict";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { writeSvg } from "../../replays/formats/svg.ts";
import { played, recordingOf, store } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { CONNECT_FOUR, FIRST_WINS, match, person } from "../seats.ts";

Deno.test("an SVG image has a frame for each step, and lasts as long as the game", () => {
  const log = played(flappy, 1, {}, 20);
  const { text, lastStep } = writeSvg(flappy, log);
  assert.equal(lastStep, 20);
  assert.equal(text.match(/%\{transform/g)!.length, 21);
  assert.match(text, /no-preference\)\{#frames\{animation:play 3000ms /);
});

Deno.test("a session's text adds no markup or control character to an SVG image", () => {
  const markup = "</text></title><script>&]]>\x07\ufffe\ud800";
  const options = { p_skin: `\x1b[38;2;;9999m${markup}`, width: 5 };
  const { text } = writeSvg(flappy, played(flappy, 1, { player: markup, options }, 3));
  assert.doesNotMatch(text, /<script|&(?!#\d+;)|\]\]>|[\x07\x1b\ufffe\ud800]/u);
  assert.equal(text.split("&#60;script&#62;&#38;").length > 2, true);
});

Deno.test("a long session's SVG image stops at about a megabyte", () => {
  const log = played(flappy, 1, {}, 1);
  const game = { ...flappy, render: () => Array.from({ length: 90 }, () => crypto.randomUUID()) };
  const endless = {
    ...log,
    steps: 1000,
    options: { ...Object(log.options), high: 9999, roll_range: 1e6 },
  };
  const { text, lastStep } = writeSvg(game, endless);
  assert.ok(lastStep > 10 && lastStep < 1000, `${lastStep}`);
  assert.ok(text.length > 900_000 && text.length < 1_050_000, `${text.length}`);
});

Deno.test("an SVG image keeps the secrets that a page does", async () => {
  using box = new Sandbox();
  store(box.db, [played(fury, 1, {}, 2)]);
  const peek = box.write("peek.jsonl", recordingOf(played(fury, 1, { id: "00000001-peek" })));
  await box.fails(2, /cannot be an image yet.*secret/, ["export", peek, "-o", "no.svg"]);

  const exporting = (columns: string) => {
    const { log } = match(2, [person("Ann"), person("Bo")], columns);
    const file = box.write("match.jsonl", recordingOf(log));
    return ["export", file, "--game", CONNECT_FOUR, "--format", "svg"];
  };
  assert.match((await box.ok([...exporting(FIRST_WINS), "--seat", 1])).stdout, /which column/);
  assert.doesNotMatch((await box.ok(exporting("121"))).stdout, /which column/);
  await box.fails(2, /secret until the match ends/, [...exporting("121"), "--seat", 1]);
});

Deno.test("the README's picture is what `export` makes of its recording", async () => {
  using box = new Sandbox();
  await box.ok(["export", `${ROOT}docs/flappy.jsonl`, "--output", "flappy.svg"]);
  assert.ok(
    box.read("flappy.svg") === Deno.readTextFileSync(`${ROOT}docs/flappy.svg`),
    "run: reprise export docs/flappy.jsonl --output docs/flappy.svg",
  );
});
