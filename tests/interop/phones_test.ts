// The layouts of the play page on the smallest phone, upright and on its side.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sample } from "../recordings.ts";
import { ROOT } from "../sandbox.ts";
import { Server } from "../web/server.ts";
import {
  assertUsable,
  browserTest,
  button,
  DESKTOP,
  frameOn,
  type Page,
  PHONE,
} from "./browser.ts";

const UPRIGHT = { width: 375, height: 553 }, SIDEWAYS = { width: 844, height: 340 };
const SMALL_SIDEWAYS = { width: 667, height: 331 };
const SMALL_PHONE = { ...PHONE, viewport: UPRIGHT };
const EXAMPLES = ["snake", "2048", "connect-four", "words"]
  .flatMap((name) => ["--game", join(ROOT, `docs/examples/${name}.ts`)]);

/** Lists whatever scrolls, is cut off, lies over the screen or is too small to read. */
const FAULTS = `(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect(), screen = box(all(".screen")[0]);
  const within = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const overlap = (a, b) =>
    a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
  const window = new DOMRect(0, 0, innerWidth, innerHeight);
  const { scrollWidth, scrollHeight } = document.documentElement;
  return [
    ...within(new DOMRect(0, 0, scrollWidth, scrollHeight), window) ? [] : ["the page scrolls"],
    ...all(".top").filter((bar) => box(bar).height > 50).map(() => "the top bar wraps"),
    ...all(".screen :is(.row, .pixel-art)").filter((row) => !within(box(row), screen))
      .map((row) => "cut off: " + row.textContent),
    ...all("#stage :is(.controls, .match-heading) :is(.button, input)")
      .filter((control) => !within(box(control), window) || overlap(box(control), screen))
      .map((control) => "misplaced: " + control.outerHTML),
    ...all(".screen > .frame, .screen > .fitted .frame, .cells .frame")
      .filter((frame) => !frame.querySelector(".pixel-art"))
      .map((frame) => getComputedStyle(frame).fontSize).filter((size) => parseFloat(size) < 9),
  ];
})()`;

async function turn(page: Page, viewport: typeof UPRIGHT) {
  await page.setViewportSize(viewport);
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
}

async function assertFits(page: Page) {
  await page.locator(".controls").waitFor();
  for (const viewport of [SIDEWAYS, SMALL_SIDEWAYS, UPRIGHT]) {
    await turn(page, viewport);
    assert.deepEqual(await page.evaluate(FAULTS), [], `${page.url()} at ${viewport.width}`);
  }
}

async function swipe(page: Page, x: number, y: number) {
  const input = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...parts: number[]) =>
    input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: parts.map((part) => ({ x: 190 + part * x, y: 220 + part * y })),
    });
  await touch("touchStart", 0);
  for (const part of [30, 60, 90]) await touch("touchMove", part);
  await touch("touchEnd");
}

browserTest("every game fits a phone, either way up", async (box, open) => {
  await using server = await Server.start(box, ...EXAMPLES);
  const page = await open(`${server.url}play/flappy`, SMALL_PHONE);
  const play = async (route: string) => {
    await page.goto(`${server.url}play/${route}`);
    await assertFits(page);
  };
  const answers = () => {
    const id = new URL(page.url()).searchParams.get("session")!;
    return box.sql(`SELECT input FROM inputs JOIN sessions ON key = session WHERE id = '${id}'`)
      .map(({ input }) => input);
  };

  await assertFits(page);
  const field = await page.locator(".frame").boundingBox();
  await page.locator(".pad").tap();
  await page.locator(".end .button").first().waitFor();
  assert.deepEqual(await page.locator(".frame").boundingBox(), field, "the end moves the field");
  await assertFits(page);

  for (const route of ["words", "connect-four?with=bot", "snake"]) await play(route);
  await assertUsable(page);

  await play("2048");
  // A new board may have nothing to slide one way, but then it has something to slide the other.
  const way = await button(page, "left").isEnabled() ? -1 : 1;
  await swipe(page, way, 0);
  await page.waitForTimeout(300);
  assert.deepEqual(answers(), [way < 0 ? "left" : "right"]);

  await play("fury?preset=Easy");
  await page.getByText("Tap a place on the board.").waitFor();
  assert.ok((await button(page, "A1").boundingBox())!.width > 44);
  await button(page, "A1").tap();
  await button(page, "A1").waitFor({ state: "detached" });

  await play("fury?preset=Hard&new=1");
  for (const cell of ["B2", "C3"]) await button(page, cell).tap();
  await button(page, "Confirm C3").waitFor();
  await assertFits(page);
  await assertUsable(page);
  // The second of these taps comes too soon to be meant for the next question.
  const { x, y } = (await button(page, "C3").boundingBox())!;
  for (let taps = 0; taps < 2; taps++) await page.touchscreen.tap(x + 10, y + 10);
  await button(page, "C3").waitFor({ state: "detached" });
  assert.deepEqual(answers(), ["C3"]);

  await play("duel?with=bot&preset=Hard");
  await button(page, "A1").tap();
  await assertFits(page);
  await button(page, "A1 down").tap();
  await button(page, "B1").waitFor({ state: "detached" });

  await play("oregon");
  const narrow = await frameOn(page), frame = await page.locator(".frame").boundingBox();
  await server.stop();
  await page.locator(".notice p").waitFor();
  assert.deepEqual(await page.locator(".frame").boundingBox(), frame, "a notice moves the frame");
  await turn(page, SIDEWAYS);
  assert.notEqual(await frameOn(page), narrow, "a turn of the phone waits for the server");
});

browserTest("a static site of one game fits a phone, and names itself once", async (box, open) => {
  await box.ok(["site", "--output", box.path("site"), "--only", ...EXAMPLES.slice(0, 2)]);
  const page = await open(pathToFileURL(box.path("site/play/snake.html")).href, SMALL_PHONE);
  await assertFits(page);
  assert.equal((await page.locator("body").innerText()).match(/Snake/g)!.length, 1);
  await swipe(page, 0, -1);
  await page.locator(".end").waitFor();
  assert.match((await frameOn(page)).split("\n")[2], /█/, "the snake has reached the top");
  await assertFits(page);
  await page.evaluate("document.documentElement.style.fontSize = '200%'");
  await assertUsable(page);
});

browserTest("flappy is drawn on one canvas, and pauses when the phone turns", async (box, open) => {
  await using server = await Server.start(box);
  const page = await open(`${server.url}play/flappy`, SMALL_PHONE);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 30_000);
  await page.reload();
  await page.locator(".pad").tap();
  await page.clock.runFor(200);
  const pixels = await page.evaluate<number[]>(
    `[...document.querySelector("canvas").getContext("2d").getImageData(0, 0, 40, 38).data]`,
  );
  assert.ok(pixels.every((value, i) => i % 4 < 3 || value === 255), "the field has a hole");
  assert.ok(pixels.join().includes("255,215,0,255"), "there is no yellow bird");
  assert.ok(await page.locator(".frame *").count() < 10);

  await page.setViewportSize(SIDEWAYS);
  await page.clock.resume();
  await page.getByText("Paused.").waitFor();
  assert.equal(await page.locator("canvas").getAttribute("width"), "79");
});

browserTest("a replay can be read on a small phone on its side", async (box, open) => {
  await box.ok(["export", sample("oregon"), "--output", "oregon.html"]);
  const url = (name: string) => `${pathToFileURL(box.path(name))}#step=20`;
  const page = await open(url("oregon.html"), { ...PHONE, viewport: SMALL_SIDEWAYS });
  await page.locator(".viewer").waitFor();
  assert.deepEqual(await page.evaluate(FAULTS), []);

  await box.ok(["export", sample("duel"), "--output", "duel.html"]);
  await page.goto(url("duel.html"));
  const side = button(page, "Side: spectator").locator("bdi");
  assert.ok(await side.evaluate((name) => name.scrollWidth <= name.clientWidth), "it is cut short");
});

browserTest("pages are usable at twice the browser's text size", async (box, open) => {
  await box.ok(["import", sample("duel")]);
  const [{ id }] = box.sql("SELECT id FROM sessions");
  await using server = await Server.start(box);
  const routes = ["", "challenges", "lobby", "register", "sessions", `sessions/${id}`];
  for (const device of [SMALL_PHONE, DESKTOP]) {
    const page = await open(server.url, device);
    const browser = await page.context().newCDPSession(page);
    await browser.send("Page.setFontSizes", { fontSizes: { standard: 32 } });
    for (const route of [...device === DESKTOP ? [] : routes, "play/flappy", "play/fury"]) {
      await page.goto(server.url + route);
      if (/\//.test(route)) await page.locator(".controls").waitFor();
      await assertUsable(page);
    }
    const size = await page.getByText("Turns left")
      .evaluate((words) => parseFloat(getComputedStyle(words).fontSize));
    assert.ok(size >= 16, `the text beside the board is ${size} pixels`);
  }
});
