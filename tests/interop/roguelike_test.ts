// The manual's roguelike, which is a project of its own with a package that reprise does not have.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, Sandbox } from "../sandbox.ts";
import { assertUsable, browserTest, button, frameOn, link, type Page, PHONE } from "./browser.ts";
import { NETWORK } from "./registry.ts";

const PROJECT = join(ROOT, "docs/examples/roguelike");
const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 553 } };

/** Runs one of the project's tasks, which must succeed and leave reprise's lock file alone. */
async function task(box: Sandbox, ...args: string[]) {
  const lock = Deno.readTextFileSync(join(ROOT, "deno.lock"));
  const command = [Deno.execPath(), "task", "--config", join(PROJECT, "deno.json"), ...args];
  const { code, stdout, stderr } = await box.exec(command, { env: NETWORK });
  assert.equal(code, 0, stdout + stderr);
  assert.equal(Deno.readTextFileSync(join(ROOT, "deno.lock")), lock);
  assert.doesNotMatch(lock, /rot-js/);
  return stdout;
}

const see = (page: Page, text: string) => page.getByText(text).first().waitFor();

Deno.test("the roguelike passes its tests and check, with no warning", async () => {
  using box = new Sandbox();
  assert.match(await task(box, "test"), /^OK: 4 tests passed/);
  const { fault, warnings = [] } = JSON.parse(await task(box, "check", "--steps", "300", "--json"));
  assert.deepEqual({ fault, warnings }, { fault: null, warnings: [] });
});

browserTest("the published roguelike plays as it does under Deno", async (box, open) => {
  await task(box, "publish", "--output", box.path("site"));
  const home = pathToFileURL(box.path("site/index.html")).href;
  const page = await open(home);
  assert.match(await page.title(), /Lantern/);
  assert.doesNotMatch(await page.locator("body").innerText(), /flappy|oregon/i);
  await link(page, "Play Lantern").click();
  await see(page, "The Ember lies");
  // The seed is random, but no monster starts near enough to add to the news in two turns.
  const replies = [
    ["q", "The tonic warms you."],
    ["Q", "Leave with your gold?"],
    ["Escape", "Arrows move"],
    ["f", "The lamp flares!"],
    ["Q", "Leave with your gold?"],
  ];
  for (const [key, reply] of replies) {
    await page.keyboard.press(key, { delay: 300 });
    await see(page, reply);
  }
  assert.match(await frameOn(page), /Level 1 of 5[^]*Tonics 0/);
  await page.keyboard.press("y");
  await see(page, "You left the mine");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText(/^Download/).click({ delay: 600 }),
  ]);
  await download.saveAs(box.path("game.jsonl"));
  const verified = await task(
    box,
    "reprise",
    "verify",
    box.path("game.jsonl"),
    "--game",
    "game.ts",
  );
  assert.match(verified, /^OK: 1 session verified \(6 steps\)/);

  const phone = await open(home, SMALL_PHONE);
  await link(phone, "Play Lantern").tap();
  await see(phone, "The Ember lies");
  await button(phone, /tonic/).click({ delay: 600 });
  await see(phone, "The tonic warms you.");
  assert.match(await frameOn(phone), /^Level 1\/5 .*\nBlade 3 {2}Tonics 0/);
  const leave = (await button(phone, /leave/).boundingBox())!;
  assert.ok(leave.y + leave.height <= SMALL_PHONE.viewport.height, "the last button is in view");
  await assertUsable(phone);
});
