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

browserTest("a shared phone says who is playing, and what for", async (box, open) => {
  await box.ok(["challenge", "create", "Week 1", "--game", "fury", "--rounds", 2]);
  await using server = await Server.start(box);
  const page = await open(server.url, { ...PHONE, viewport: { width: 375, height: 553 } });
  async function assertInView(text: RegExp) {
    const { y, height } = (await page.getByText(text).boundingBox())!;
    assert.ok(y >= 0 && y + height <= 553, `${text} is at ${y}`);
    await assertUsable(page);
  }
  async function enter(form: "Register" | "Log in", password: string) {
    await page.getByLabel("Name").fill("Ann");
    await page.getByLabel("City or team").fill("7B");
    await page.getByLabel(/Password/).fill(password);
    await button(page, form).dblclick();
  }
  for (const [name, result] of [["x".repeat(61), /cannot be used/], ["Zed", /Saved/]] as const) {
    await page.getByLabel(/The leaderboards show it/).fill(name);
    await button(page, "Save").click();
    await assertInView(result);
  }

  await page.goto(`${server.url}play/fury?preset=hard`);
  await link(page, "New game: Hard").click();
  await button(page, "A1").waitFor();
  const guestGame = page.url();
  await link(page, "Log in").click();
  await link(page, "Register").click();
  await enter("Register", "correct horse");
  await assertInView(/stays a guest's game/);
  assert.equal(page.url(), guestGame);
  assert.equal(await page.locator(".who").textContent(), "as Zed guest");

  await page.goto(`${server.url}challenges/week-1`);
  await button(page, "Play round 1").click();
  await page.getByRole("heading", { name: "FURY: Week 1, round 1 of 2" }).waitFor();
  const cell = await button(page, "A1").boundingBox();
  await box.ok(["players", "rename", "Ann, 7B", "Anne, 7B"]);
  await assertInView(/renamed you Anne/);
  assert.deepEqual(await button(page, "A1").boundingBox(), cell);
  assert.equal(await page.locator(".who").textContent(), "as Anne of 7B");
  await button(page, "OK").click();

  const { password } = await box.json(["players", "password", "Anne, 7B"]);
  await assertInView(/password has been changed/);
  await link(page, "Log in").click();
  await enter("Log in", password);
  await button(page, "A1").waitFor();
  await box.ok(["challenge", "close", "week-1"]);
  await assertInView(/Week 1 has closed/);
  await link(page, "The table").click();
  await assertInView(/You are now/);

  await link(page, "You").click();
  await button(page, "Log out").click();
  await assertInView(/ready for the next player/);
  await page.goto(guestGame);
  await assertInView(/someone else's/);
  assert.equal(await page.locator(".who").textContent(), "as guest");
});
