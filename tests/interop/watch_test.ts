import assert from "node:assert/strict";
import { clockGame } from "../clock-game.ts";
import { writeWalk } from "../crashing.ts";
import { until } from "../sandbox.ts";
import { CONNECT_FOUR } from "../seats.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, button, frameOn, link, type Page, PHONE } from "./browser.ts";

async function sees(page: Page, wanted: RegExp) {
  let frame = "";
  await until(async () => wanted.test(frame = await frameOn(page)), () => `${wanted} in ${frame}`);
  return frame;
}

browserTest("a page under --watch follows saves, and steps back", async (box, open) => {
  const games = [writeWalk(box), box.write("clock.ts", clockGame("Old")), CONNECT_FOUR];
  await using server = await Server.start(box, "--watch", ...games.flatMap((g) => ["--game", g]));
  const page = await open(`${server.url}play/walk`, {
    ...PHONE,
    viewport: { width: 375, height: 553 },
  });
  const answer = async (typed: string) => {
    await page.keyboard.type(typed, { delay: 80 });
    await page.keyboard.press("Enter");
  };
  await sees(page, /Distance 0/);
  await answer("run");
  await sees(page, /Distance 2/);
  await answer("boom");
  await page.getByText("in move (rules/move.ts:2:").waitFor();
  await assertUsable(page);

  writeWalk(box, { bug: "none", stride: 3 });
  await sees(page, /Distance 4/);
  await page.getByText("distance was 2, and is now 3").waitFor();
  await assertUsable(page);
  await button(page, "Back").click();
  await sees(page, /Distance 3/);
  await page.reload();
  await page.getByText("Step 1 of 2").waitFor();
  await page.keyboard.press("Control+y");
  await sees(page, /Distance 4/);
  writeWalk(box, { bug: "none", stride: 8 });
  await page.getByText("Score: 9").waitFor();
  await assertUsable(page);
  await link(page, "game").click();
  await sees(page, /Distance 0/);

  const clock = await open(`${server.url}play/clock`);
  await sees(clock, /Old 0/);
  await clock.keyboard.press("u");
  await sees(clock, /Old [1-9]\d/);
  box.write("clock.ts", clockGame("New"));
  const ticks = Number((await sees(clock, /New/)).slice(4));
  await assertUsable(clock);
  assert.equal(await frameOn(clock), `New ${ticks}`);
  await clock.keyboard.press("Control+z");
  await sees(clock, new RegExp(`New ${ticks - 1}$`));
  await clock.keyboard.press("u");
  await until(async () => Number((await frameOn(clock)).slice(4)) > ticks, "the clock to go on");

  await page.goto(`${server.url}play/connect-four?with=bot`);
  await page.getByText("Step 0").waitFor();
  await page.keyboard.press("4");
  await page.keyboard.press("Enter");
  await page.getByText(/^Step [24]$/).waitFor();
  await assertUsable(page);
});
