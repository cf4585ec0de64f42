import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { runsInBrowser } from "../../cli/web/bundle.ts";
import { exportedPage } from "../../cli/web/pages/exported.tsx";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { Database } from "../../replays/store/db/database.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { NODE_TICKER } from "./games.ts";
import { replayDataOf } from "./server.ts";

Deno.test("a site's links all lead to its own files, and no open game is in it", async () => {
  using box = new Sandbox();
  const flight = played(flappy, 1), open = played(oregon, 7_654_321_987, {}, 3);
  store(box.db, [flight, open, played(fury, 2, { city: "Oslo" })]);
  box.write("public/CNAME", "mine");
  await box.ok(["site", "--output", "public"]);

  const pages = globSync("**/*.html", { cwd: box.path("public") });
  // The home page, the challenges, three pages for each game, and the two replays.
  assert.equal(pages.length, 2 + 3 * 4 + 2);
  for (const page of pages) {
    const text = box.read(`public/${page}`);
    assert.match(text, /Content-Security-Policy/);
    assert.doesNotMatch(text, /href="[./]*sessions(\.html|\?|")/);
    assert.ok(!text.includes(open.id) && !text.includes(String(open.seed)));
    for (const [, to] of text.matchAll(/(?:href|src)="(?!data:|\?)([^"#]+)/g)) {
      assert.ok(existsSync(join(box.path("public"), dirname(page), to)), `${page} links to ${to}`);
    }
  }

  await box.ok(["delete", flight.id]);
  await box.ok(["site", "--output", "public"]);
  assert.ok(!existsSync(box.path(`public/sessions/${flight.id}.html`)));
  assert.equal(box.read("public/CNAME"), "mine");

  box.write("theirs/index.html", "mine");
  await box.fails(2, /index.html is not from an earlier site/, ["site", "--output", "theirs"]);
  assert.equal(box.read("theirs/index.html"), "mine");
  await box.fails(3, /cannot write the site/, ["site", "--output", "public/CNAME"]);
});

Deno.test("an hour of flappy is a page of under 500 KB", async () => {
  using box = new Sandbox();
  const hour = ["--set", "roll_range=100", "--max-steps", 72_000, "--headless"];
  await box.ok(["flappy", "--bot", "simple", "--seed", 1, ...hour]);
  await box.ok(["export", "last", "--output", "hour.html"]);
  assert.equal(replayDataOf(box.read("hour.html")).log.steps, 72_000);
  assert.ok(Deno.statSync(box.path("hour.html")).size < 500_000);
});

Deno.test("a game that no browser can load is exported as pictures", async () => {
  using box = new Sandbox();
  const module = box.write("hopper.ts", NODE_TICKER);
  await box.ok(["play", module, "--bot", "random", "--headless"]);
  await box.ok(["export", "last", "--game", module, "--output", "game.html"]);
  const { rendered } = replayDataOf(box.read("game.html"));
  assert.equal(rendered.steps.length, 31);
  assert.match(rendered.texts[rendered.steps[30].frame[0]], /^tick 30, jumps \d+$/);
});

Deno.test("the page of a match that can go on has neither its seed nor its tanks", async () => {
  const session = new SessionEngine(duel, { origin: "live", player: "guest" });
  session.answer("B2 down");
  using db = new Database(":memory:", "write");
  const { log, sealed, rendered } = replayDataOf(await exportedPage(db, [], session.log));
  assert.deepEqual([sealed, log.seed, log.draws, log.inputs[0][1]], [true, 0, [], ""]);
  assert.doesNotMatch(stripVTControlCharacters(rendered.texts.join()), / T /);
});

Deno.test("a game runs in a browser unless its code uses Deno, whatever its text says", async () => {
  const script = (code: string) => `(() => { globalThis.later = () => ${code}; })();`;
  assert.ok(await runsInBrowser(script('["Deno Four", { Deno: 1 }.Deno, "Deno.exit()"]')));
  assert.ok(!await runsInBrowser(script('Deno.readTextFileSync("words.txt")')));
  assert.ok(!await runsInBrowser("process.cwd()"));
});
