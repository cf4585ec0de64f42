import assert from "node:assert/strict";
import { duel } from "../../games/duel/duel.ts";
import { closeChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { ERROR, LOG, storeContest } from "../web/contests.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, DESKTOP, link, PHONE } from "./browser.ts";

browserTest("a contest of 30 is readable on a phone, and leads to a forfeit", async (box, open) => {
  const odd = "<img src=x> with a long name, שלום";
  const names = [odd, "Mohammed", ...Array.from({ length: 28 }, (_, i) => `entry-${i + 1}`)];
  using db = new Database(box.db, "write");
  const setup = { fails: odd, leftOut: "broken", maxSteps: 4 };
  closeChallenge(db, storeContest(db, "Day 1", duel, names, setup).contest);
  await box.ok(["site", "--output", "public", "--only", "--game", "duel"]);
  await using server = await Server.start(box);
  const visits = [
    [server.url, { ...PHONE, colorScheme: "dark" }],
    [`file://${box.path("public/index.html")}`, DESKTOP],
  ] as const;
  for (const [url, device] of visits) {
    const page = await open(url, device);
    await link(page, /^Day 1/).click();
    const table = page.getByRole("region", { name: "Cross table" });
    await table.waitFor();
    await assertUsable(page);
    const lines = await link(page, "Mohammed").first().evaluate((a) => a.getClientRects().length);
    assert.equal(lines, 1);

    // At the far corner of the table, the names of the row and of the column are still in view.
    await table.locator("td").last().scrollIntoViewIfNeeded();
    const { width, height } = device.viewport;
    for (const role of ["rowheader", "columnheader"] as const) {
      const { x, y } = (await table.getByRole(role).last().boundingBox())!;
      assert.ok(x >= 0 && x < width && y >= 0 && y < height, `the ${role} is at ${x}, ${y}`);
    }

    await table.getByRole("link", { name: odd }).click();
    await page.getByText(ERROR).first().waitFor();
    await assertUsable(page);
    await link(page, /Failed at step/).first().click();
    const notes = page.getByRole("region", { name: "Notes" });
    for (const text of [ERROR, LOG]) await notes.getByText(text).waitFor();
    assert.equal(await page.locator("img").count(), 0);
    await page.getByRole("heading").getByRole("link", { name: odd }).click();
    await page.getByRole("heading", { name: "Against each opponent" }).waitFor();
  }
});
