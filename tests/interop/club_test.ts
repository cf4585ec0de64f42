import assert from "node:assert/strict";
import { Server } from "../web/server.ts";
import {
  assertUsable,
  browserTest,
  button,
  DESKTOP,
  finishBattle,
  link,
  PHONE,
} from "./browser.ts";

browserTest("pupils register, play a challenge and see their pages", async (box, open) => {
  for (const name of ["Week 1", "Week 2"]) {
    await box.ok([
      "challenge",
      "create",
      name,
      "--game",
      "fury",
      "--rounds",
      5,
      "--closes",
      "friday",
    ]);
  }
  await using server = await Server.start(box, "--code", "otter");
  for (const [name, device] of [["Ann", DESKTOP], ["Maximiliana-Wilhelmina", PHONE]] as const) {
    const page = await open(server.url, device);
    await link(page, /Week 1/).click();
    await assertUsable(page);
    await button(page, "Log in to play").click();
    await link(page, "Register").click();
    await page.getByLabel("Name").fill(name);
    await page.getByLabel("City or team").fill("7B");
    for (const code of ["weasel", "otter"]) {
      await page.getByLabel(/Password/).fill("correct horse");
      await page.getByLabel(/code/).fill(code);
      await assertUsable(page);
      await button(page, "Register").click();
    }
    await button(page, "Play round 1").click();
    await finishBattle(page);
    await assertUsable(page);
    await link(page, "Back to the challenge").click();
    await button(page, "Play round 2").click();
    await button(page, "A1").click();
    await button(page, "A1").waitFor({ state: "detached" });
    await page.goto(`${server.url}play/fury`);
    await finishBattle(page);
    for (const route of ["challenges/week-1", "challenges", "", "me"]) {
      await page.goto(server.url + route);
      await assertUsable(page);
    }
    await link(page, /FURY.* Continue/).click();
    await button(page, "A2").waitFor();
    assert.equal(await button(page, "A1").count(), 0);
    await page.goto(`${server.url}me`);
    await button(page, "Log out").click();
    await link(page, "Log in").waitFor();
  }
  assert.equal((await box.json(["scores", "--challenge", "week-1"])).length, 2);
});
