import assert from "node:assert/strict";
import { sample } from "../recordings.ts";
import { idle } from "../terminal.ts";
import { browserTest } from "./browser.ts";

browserTest(
  "an exported SVG image moves in an <img>, unless motion is unwanted",
  async (box, open) => {
    await box.ok(["flappy", "--bot", "best", "--seed", 1, "--max-steps", 200, "--headless"]);
    await box.ok(["export", "last", "--output", "flight.svg"]);
    await box.ok(["export", sample("fury"), "--output", "battle.svg"]);
    box.write("page.html", '<img src="flight.svg"><img src="battle.svg">');
    const page = await open(`file://${box.dir}/page.html`);
    assert.ok(
      await page.evaluate("[...document.images].every((image) => image.naturalWidth > 300)"),
    );
    const first = await page.locator("img").first().screenshot();
    await idle(300);
    assert.ok(!first.equals(await page.locator("img").first().screenshot()));

    // An emulated preference does not reach into an <img>, so the image is opened by itself.
    for (const [reducedMotion, count] of [["no-preference", 1], ["reduce", 0]] as const) {
      const image = await open(`file://${box.dir}/flight.svg`, { reducedMotion });
      assert.equal(await image.evaluate("document.getAnimations().length"), count);
    }
  },
);
