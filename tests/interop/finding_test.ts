import assert from "node:assert/strict";
import { fury } from "../../games/fury/fury.ts";
import { played, store } from "../recordings.ts";
import { Server } from "../web/server.ts";
import { browserTest, link, PHONE } from "./browser.ts";

browserTest(
  "a game is found and given up by keys, on a phone with no scripts",
  async (box, open) => {
    const player = "W".repeat(60);
    await using server = await Server.start(box);
    const { cookies } = server.member(player);
    store(box.db, [
      played(fury, 1, { player, city: "Red" }, 1),
      played(fury, 2, { player: "שרה" }),
    ]);
    const page = await open(server.url, { ...PHONE, javaScriptEnabled: false });
    await page.context().addCookies(
      [...cookies].map(([name, value]) => ({ name, value, url: server.url })),
    );
    await link(page, "Find").press("Enter");
    await page.getByLabel("Player").fill(player.toLowerCase());
    await page.keyboard.press("Enter");
    await page.waitForURL(/player=w/);
    assert.equal(await link(page, /Watch$/).count(), 1);
    await page.getByText("Give up", { exact: true }).press("Enter");
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.getByText("Given up after 1 step").waitFor();
    assert.match(page.url(), /sessions\?player=w/);
  },
);
