// A game's own keys in a page.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { writeRogue } from "../many-keys.ts";
import { until } from "../sandbox.ts";
import { assertUsable, browserTest, button, type Page, PHONE } from "./browser.ts";

const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 553 } };

/** Presses a key of a layout that Playwright does not have. */
const strike = (page: Page, key: KeyboardEventInit) =>
  page.locator("body").dispatchEvent("keydown", { ...key, bubbles: true });

/** Opens the game again under a stopped clock, so that a slow machine does not pause it. */
async function stopClock(page: Page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.reload();
  await page.locator(".many").waitFor();
  return page;
}

/** Lets a tick pass, and waits until the game's latest inputs are these. */
async function got(page: Page, inputs: string) {
  await page.clock.runFor(100);
  await page.getByText(`${inputs}]`).first().waitFor();
}

browserTest("a game gets any key, and leaves ways to pause and to get out", async (box, open) => {
  const games = (["choice", "tick"] as const).flatMap((kind) => ["--game", writeRogue(box, kind)]);
  await box.ok(["site", "--output", "site", ...games]);
  for (const kind of ["choice", "tick"]) {
    const url = pathToFileURL(box.path(`site/play/${kind}.html`)).href;
    const page = await stopClock(await open(url)), { keyboard } = page;
    await page.getByText("Shift-Tab: leave").waitFor();
    const typed = {
      q: "quaff",
      Q: "retire",
      P: "pray",
      ">": "descend",
      Escape: "cancel",
      Tab: "target",
      Backspace: "recall",
    };
    for (const [key, input] of Object.entries(typed)) {
      await keyboard.press(key);
      await got(page, input);
    }
    // These give nothing: a small letter for a capital, a browser's shortcut, and AltGr on `q`.
    await keyboard.press("t");
    await keyboard.press("Alt+q");
    await strike(page, { key: "@", code: "KeyQ", modifierAltGraph: true });
    const struck: [KeyboardEventInit, string][] = [
      [{ key: "й", code: "KeyQ" }, "recall,quaff"],
      [{ key: "Й", code: "KeyQ", shiftKey: true }, "retire"],
      [{ key: "Ж", code: "Semicolon", shiftKey: true }, "eat"],
      [{ key: "€", code: "KeyE", ctrlKey: true, altKey: true, modifierAltGraph: true }, "pay"],
    ];
    for (const [key, input] of struck) {
      await strike(page, key);
      await got(page, input);
    }

    const focused = () => page.evaluate<string>("document.activeElement.outerHTML");
    await keyboard.press("Shift+Tab");
    await keyboard.press("Shift+Tab");
    const outside = await focused();
    assert.match(outside, /^<(a|button) /);
    await keyboard.press("Tab");
    assert.notEqual(await focused(), outside);
    await keyboard.press("p");
    await got(page, "pay,pray");
    await keyboard.press("Tab");
    await got(page, "pray,target");
    if (kind === "tick") {
      await button(page, /Pause\s*\(Ctrl-C\)/).waitFor();
      await keyboard.press("Control+c");
      await page.getByText("Paused.").waitFor();
    }

    const phone = await stopClock(await open(url, SMALL_PHONE));
    await button(phone, "retire").tap();
    await got(phone, "retire");
    const controls = (await phone.locator(".controls").boundingBox())!;
    const frame = (await phone.locator("#stage .frame").boundingBox())!;
    assert.ok(frame.y + frame.height <= controls.y, `the ${kind}'s buttons cover the frame`);
    assert.ok(controls.y + controls.height <= 553.5);
    const south = (await button(phone, "south").boundingBox())!;
    assert.ok(south.y + south.height < controls.y + controls.height, "the pad is cut off");

    // A finger that scrolls the list of keys presses none of them.
    const { x, y } = (await button(phone, "descend").boundingBox())!;
    const input = await phone.context().newCDPSession(phone);
    for (const up of [0, 20, 40, 60]) {
      const touchPoints = [{ x: x + 9, y: y + 9 - up }];
      await input.send("Input.dispatchTouchEvent", {
        type: up ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await until(() => phone.locator(".other-keys").evaluate((keys) => keys.scrollTop), "a scroll");
    await got(phone, "retire");
    await phone.clock.resume();
    await assertUsable(phone);
  }
});
