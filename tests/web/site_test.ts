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
import { closeChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { storeContest } from "./contests.ts";
import { NODE_TICKER } from "./games.ts";
import { replayDataOf } from "./server.ts";

function assertNoDeadLinks(box: Sandbox, page: string) {
  const links = box.read(`public/${page}`).matchAll(/(?:href|src)="(?!data:|\?)([^"#]+)/g);
  for (const [, to] of links) {
    assert.ok(existsSync(join(box.path("public"), dirname(page), to)), `${page} links to ${to}`);
  }
}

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
    assertNoDeadLinks(box, page);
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

Deno.test("a site has a contest's entrants and some of its games, once it has closed", async () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  const names = ["ann-py", "Ann.py", "../ann.py", "<img src=x>"];
  const setup = { rounds: 3, fails: names[3], leftOut: "李" };
  const { contest, seeds, logs } = storeContest(db, "Day 1", duel, names, setup);
  const files = (pattern: string) => globSync(pattern, { cwd: box.path("public") });
  const site = ["site", "--output", "public", "--only", "--game", "duel"];
  await box.ok(site);
  assert.deepEqual(files("{sessions,challenges/day-1}/*"), []);
  for (const file of files("**/*.{html,csv,json}")) {
    assert.doesNotMatch(box.read(`public/${file}`), new RegExp(["private", ...seeds].join("|")));
  }

  closeChallenge(db, contest);
  // The second run must know the first one's files, which lie two folders deep, as its own.
  for (const _ of [1, 2]) assert.equal((await box.ok(site)).stderr, "");
  assert.equal(new Set(files("challenges/day-1/*").map((file) => file.toLowerCase())).size, 5);
  const replays = files("sessions/*").length;
  assert.ok(replays >= 10 && replays <= 20 && logs.length === 36, `${replays} replays`);
  for (const page of files("**/*.html")) {
    assertNoDeadLinks(box, page);
    assert.doesNotMatch(box.read(`public/${page}`), /<img|<b>error|Not on this site/);
  }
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
