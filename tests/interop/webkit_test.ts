// The pages in WebKit, with what Safari 16.4 lacks taken away.

import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pathToFileURL } from "node:url";
import { Sandbox, until } from "../sandbox.ts";
import { IMITATE_OLD_SAFARI, MODERN_FRAME, MODERN_GAME } from "../web/old-safari.ts";
import { Server } from "../web/server.ts";
import { WebKit } from "./webkit.ts";

/** A proxy for `server` that puts the imitation before each script, as WebDriver cannot. */
async function proxyFor(server: Server) {
  const proxy = createServer((browser) => {
    const upstream = connect(Number(new URL(server.url).port), "127.0.0.1");
    upstream.on("error", () => browser.destroy()).pipe(browser);
    browser.on("error", () => {}).on("close", () => upstream.destroy());
    browser.on("data", async (chunk) => {
      const [, path] = /^GET \/(assets\/\S+\.js) /.exec(chunk.toString()) ?? [];
      if (!path) return void upstream.write(chunk);
      const { text } = await server.visitor().get(path);
      const head = "HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\nConnection: close\r\n\r\n";
      browser.end(head + IMITATE_OLD_SAFARI + text);
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/`;
  return { url, [Symbol.dispose]: () => void proxy.close() };
}

Deno.test({
  name: "in WebKit without its newer methods",
  sanitizeOps: false,
  sanitizeResources: false,
  async fn(t) {
    using box = new Sandbox();
    const modern = box.write("modern.js", MODERN_GAME);
    await using server = await Server.start(box, "--game", modern);
    using proxy = await proxyFor(server);
    await using browser = await WebKit.start(box);

    /** Opens a page, and returns the text of `selector` once its script has rendered that. */
    async function open(url: string, selector = "#stage .frame") {
      await browser.goto(url);
      const text = await browser.see(selector);
      assert.equal(await browser.evaluate("'unicodeSets' in RegExp.prototype"), false);
      assert.doesNotMatch(await browser.see("body"), /has not started|cannot go on/);
      return text;
    }
    function openFile(path: string) {
      // A script that comes before the page's policy is not subject to it.
      box.write(
        path,
        box.read(path).replace("<meta http-equiv", `<script>${IMITATE_OLD_SAFARI}</script>$&`),
      );
      return open(pathToFileURL(box.path(path)).href);
    }
    async function playToEnd(act: () => Promise<void>) {
      await until(async () => await browser.text(".end") ?? void await act(), "the game's end");
    }
    async function assertStored(game: string) {
      const score = await browser.see("#result strong");
      const stored = () => box.sql(`SELECT * FROM sessions WHERE game = '${game}'`)[0];
      await until(() => stored().ending, "the stored ending");
      assert.equal(score, String(stored().score));
      return stored().id;
    }

    await t.step("a whole battle is played by mouse, and then replayed", async () => {
      await open(`${proxy.url}play/fury`);
      await playToEnd(() => browser.click(".targets button"));
      await open(`${proxy.url}sessions/${await assertStored("fury")}`);
    });

    await t.step("a whole flight is played by keyboard", async () => {
      await open(`${proxy.url}play/flappy`);
      await browser.type(" ");
      // A real-time game pauses itself if the machine stalls.
      await playToEnd(async () => {
        if (/Paused/.test(await browser.see("#stage"))) await browser.type("\n");
      });
      await assertStored("flappy");
    });

    await t.step("the other served pages start", async () => {
      await open(proxy.url, ".preview .frame");
      await open(`${proxy.url}lobby`, "#stage");
      await open(`${proxy.url}play/oregon`);
      await open(`${proxy.url}play/duel?with=bot`);
    });

    await t.step(
      "a user's game with newer syntax works in a site and an exported page",
      async () => {
        await box.ok(["play", modern, "--bot", "random", "--headless"]);
        await box.ok(["export", "last", "--game", modern, "--output", "game.html"]);
        assert.equal((await openFile("game.html")).trim(), MODERN_FRAME);
        await box.ok(["site", "--game", modern, "--output", "site"]);
        assert.equal((await openFile("site/play/modern.html")).trim(), MODERN_FRAME);
        await playToEnd(() => browser.click(".question button"));
        for (const game of ["oregon", "duel"]) await openFile(`site/play/${game}.html`);
      },
    );
  },
});
