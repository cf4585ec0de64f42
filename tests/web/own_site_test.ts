// `--only` and `--title`, which make a site its author's own.

import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { fury } from "../../games/fury/fury.ts";
import { createChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { FRAGILE } from "./games.ts";
import { Server, textOf } from "./server.ts";

const TITLE = 'Ann\'s <b>"caves"</b> & co';
const ESCAPED = "Ann's &lt;b>&quot;caves&quot;&lt;/b> &amp; co";

function assertOwn(html: string, where: string) {
  assert.ok(/<title>(.*?)<\/title>/.exec(html)![1].endsWith(ESCAPED), where);
  assert.ok(html.includes(`<bdi>${ESCAPED}</bdi>`), where);
  assert.doesNotMatch(textOf(html), /reprise|flappy|fury|oregon|duel|Winter|Lobby/i, where);
}

Deno.test("an author's own site", async (t) => {
  using box = new Sandbox();
  const own = ["--game", box.write("fragile.ts", FRAGILE), "--only"];
  store(box.db, [played(fury, 2, { city: "Oslo" })]);
  {
    using db = new Database(box.db, "write");
    createChallenge(db, "Winter", fury);
  }

  await t.step("a static site has one game, one name and no dead link", async () => {
    await box.ok(["site", "--output", "site", ...own, "--title", ` ${TITLE} `]);
    const files = globSync("**/*.*", { cwd: box.path("site") }).sort();
    assert.deepEqual(files, [
      "assets/game-fragile.js",
      "assets/page.js",
      "assets/style.css",
      "challenges.html",
      "index.html",
      "play/fragile.html",
      "scores/fragile.html",
      "stats/fragile.html",
    ]);
    for (const file of files) {
      const text = box.read(`site/${file}`);
      assert.doesNotMatch(text, /Fort Laramie|LambdaExpression/, file);
      if (!file.endsWith(".html")) continue;
      assertOwn(text, file);
      for (const [, to] of text.matchAll(/(?:href|src)="(?!data:|\?)([^"#]+)/g)) {
        assert.ok(existsSync(join(box.path("site"), dirname(file), to)), `${file} links to ${to}`);
      }
    }
    assert.match(box.read("site/index.html"), /href="play\/fragile.html"[^>]* autofocus/);
  });

  await t.step("so has a server, with its daily challenge", async () => {
    await using server = await Server.start(box, ...own, "--title", TITLE);
    const ann = server.member("Ann");
    const routes = new Set(["", "me", "challenges/daily"]);
    for (const route of routes) {
      const { status, text } = await ann.get(route);
      assert.equal(status, 200, route);
      assertOwn(text, route);
      for (const [, to] of text.matchAll(/<a [^>]*href="([\w./-]+)"/g)) {
        routes.add(new URL(to, server.url + route).pathname.slice(1));
      }
    }
    assert.ok(routes.has("play/fragile"));
    for (const route of ["play/fury", "scores/flappy", "challenges/winter"]) {
      assert.equal((await ann.get(route)).status, 404, route);
    }
  });

  await t.step("--only needs a game, and a title some text", async () => {
    const site = ["site", "--output", "other"];
    await box.fails(2, /--only needs a game/, [...site, "--only"]);
    await box.fails(2, /--only needs a game/, ["serve", "--port", "0", "--only"]);
    await box.fails(2, /1 to 100 characters/, [...site, "--title", " "]);
    assert.ok(!existsSync(box.path("other")));
  });
});
