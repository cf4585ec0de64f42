// Crashes, and games that a browser keeps, as a player meets them.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Sandbox } from "../sandbox.ts";
import { buggy, ORBIT } from "../web/crashing-games.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, button, frameOn, link, type Page, PHONE } from "./browser.ts";

const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 553 } };

/** Saves what the control named `name` downloads, and returns the file's name. */
async function download(box: Sandbox, page: Page, name: string) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, name).or(link(page, name)).click({ delay: 600 }),
  ]);
  await file.saveAs(box.path(file.suggestedFilename()));
  return file.suggestedFilename();
}

async function assertReplaysCrash(box: Sandbox, page: Page, module: string) {
  const file = await download(box, page, "Download the recording");
  const { stdout, stderr } = await box.run(["replay", file, "--game", module]);
  assert.match(stdout + stderr, /\.ts:\d+:\d+[^]*secret \d+/);
  assert.match((await box.run(["verify", file, "--game", module])).stdout, /still crashes/);
}

async function answer(page: Page, input: string, step: number) {
  await page.getByText(`Step ${step - 1}`, { exact: true }).waitFor();
  await page.keyboard.type(`${input}\n`, { delay: 60 });
}

browserTest("a served game that crashes or differs says so", async (box, open) => {
  const solo = box.write("solo.ts", buggy("solo", "solo"));
  const ticks = box.write("ticks.ts", buggy("ticks", "ticks"));
  const modules = [solo, ticks, box.write("orbit.ts", ORBIT)].flatMap((path) => ["--game", path]);
  await using server = await Server.start(box, ...modules);
  const last = () => box.sql("SELECT stopped, score FROM sessions ORDER BY key DESC")[0];
  const page = await open(`${server.url}play/solo`, SMALL_PHONE);
  await button(page, "boom").tap();
  await page.getByText(/It crashed at step 1/).waitFor();
  await assertUsable(page);
  await assertReplaysCrash(box, page, solo);

  async function press(key: string) {
    await page.goto(`${server.url}play/ticks?new=1`);
    await page.getByText("Step 0").waitFor();
    await page.keyboard.press("Enter");
    await page.getByText(/Step \d\d/).waitFor();
    await page.keyboard.press(key);
  }
  for (const key of ["b", "q"]) {
    await press(key);
    await page.getByText(/It crashed at step \d\d/).waitFor();
    await assertReplaysCrash(box, page, ticks);
  }
  // One key changes only the page's view, and the other crashes only the page's copy.
  for (const key of ["d", "f"]) {
    await press(key);
    await page.getByText(/played differently/).waitFor();
    assert.deepEqual(last(), { stopped: "diverged", score: null });
  }

  await page.goto(`${server.url}play/orbit`);
  await page.getByText("x = 300").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText(/played differently.*Math\.sin/).waitFor();
  await assertUsable(page);
  assert.deepEqual(last(), { stopped: "diverged", score: null });
  assert.ok(box.sql("SELECT steps FROM sessions WHERE game = 'orbit'")[0].steps < 99);
});

browserTest("a static page keeps its game, and its crash", async (box, open) => {
  const solo = box.write("solo.ts", buggy("solo", "solo"));
  const publish = () => box.ok(["site", "--output", "site", "--game", solo, "--only"]);
  await publish();
  const page = await open(pathToFileURL(box.path("site/index.html")).href, SMALL_PHONE);
  await assertUsable(page);
  await page.keyboard.press("Enter");
  const recorded = async (tab: Page) => {
    const lines = box.read(await download(box, tab, "Download")).trim().split("\n");
    return { ...JSON.parse(lines[0]), ...JSON.parse(lines.at(-1)!) };
  };
  await answer(page, "on", 1);
  const first = await recorded(page);
  await page.reload();
  assert.deepEqual(await recorded(page), first);
  await assertUsable(page);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await answer(other, "on", 2);
  const second = await recorded(other);
  assert.deepEqual([second.seed, second.id === first.id], [first.seed, false]);
  await page.reload();
  assert.deepEqual(await recorded(page), first);

  await link(page, "firm").click();
  await answer(page, "on", 1);
  await page.reload();
  assert.notEqual((await recorded(page)).seed, first.seed);
  await answer(page, "boom", 2);
  await page.getByText(/crashed at step 2, on the answer "boom"/).waitFor();
  await assertUsable(page);
  await page.reload();
  await assertReplaysCrash(box, page, solo);
  for (const input of ["smudge", "squeeze", "aim"]) {
    await link(page, "Start a new game").click();
    await answer(page, input, 1);
    await page.getByText(/crashed while drawing step 1/).waitFor();
  }
  await assertReplaysCrash(box, page, solo);
  await link(page, "void").click();
  await page.getByText(/crashed while setting up/).waitFor();
  await assertReplaysCrash(box, page, solo);

  box.write("solo.ts", buggy("solo", "solo").replace("1e8", "2e8"));
  await publish();
  await other.reload();
  await other.getByText(/rules have changed/).waitFor();
  await assertUsable(other);
  assert.match(box.read(await download(box, other, "Download the old one")), /"steps":2/);
  await link(other, "Start a new game").click();
  for (const step of [1, 2, 3, 4]) await answer(other, "on", step);
  await button(other, "Play again").click({ delay: 600 });
  await other.getByText("Step 0").waitFor();

  const refusals = [
    `for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
    }`,
    `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };`,
  ];
  for (const script of refusals) {
    const tab = await open(pathToFileURL(box.path("site/index.html")).href, SMALL_PHONE);
    await tab.addInitScript(script);
    await link(tab, /^Play/).click();
    await answer(tab, "on", 1);
    await tab.getByText(/cannot keep the game/).waitFor();
    await assertUsable(tab);
    assert.deepEqual([await frameOn(tab), (await recorded(tab)).steps], ["Step 1", 1]);
  }
});
