import assert from "node:assert/strict";
import { fury } from "../../games/fury/fury.ts";
import { writeWalk } from "../crashing.ts";
import { notedBattle } from "../noted.ts";
import { played, store } from "../recordings.ts";
import { REPRISE, until } from "../sandbox.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, button, DESKTOP, frameOn, PHONE } from "./browser.ts";

browserTest("notes stay text, and move neither the picture nor the controls", async (box, open) => {
  const log = notedBattle(), changed = played(fury, 6);
  changed.checkpoints[4][1].hits = 77;
  store(box.db, [log, changed]);
  await using server = await Server.start(box);
  for (const device of [DESKTOP, { ...PHONE, viewport: { width: 375, height: 553 } }]) {
    const page = await open(`${server.url}sessions/${log.id}#step=0`, device);
    const panel = page.getByRole("region", { name: "Notes" });
    const sizes = async () => [
      (await page.locator(".notes").boundingBox())!.height,
      (await page.locator(".screen").boundingBox())!.y + await page.evaluate<number>("scrollY"),
    ];
    await panel.getByText("Start in the open.").waitFor();
    const first = await sizes();
    for (const text of ["plan: corners", "</script><img src=x", "reason 4000"]) {
      await button(page, "Next note").click();
      await panel.getByText(text).waitFor();
      assert.deepEqual(await sizes(), first);
      assert.equal(await page.locator("#stage img").count(), 0);
      await assertUsable(page);
    }
    await panel.press("End");
    await until(() => panel.evaluate(({ scrollTop }) => scrollTop > 10_000), "the note's end");
    await button(page, "Next slip").click();
    await panel.getByText(/A bot failed at step 6, on the answer "north"/).waitFor();
    await panel.getByText("out of ideas").waitFor();
    await assertUsable(page);
  }

  const page = await open(`${server.url}sessions/${changed.id}#step=9`);
  await page.getByText(/The first difference is at step 4/).waitFor();
  assert.match(await page.locator("#result").innerText(), /does not verify/);
  assert.equal(await page.locator(".timeline").innerText(), "step 3/3\ndiffers after 3");
  assert.equal(await button(page, /Download|Take over/).count(), 0);
});

browserTest("a replay runs into a crash in set-up, in a step or in drawing", async (box, open) => {
  const crashes = [
    ["start", "walk", /crashed while setting up: no ground/, ""],
    ["step", "walk\nboom", /the answer "boom": the bug\s+at move \(rules\/move.ts:2/, "Distance 1"],
    ["frame", "walk\nsmudge", /crashed while drawing step 2: no ink/, ""],
  ] as const;
  for (const [bug, stdin, message, frame] of crashes) {
    const game = writeWalk(box, { bug });
    // A process of its own loads the module as it is now.
    await box.exec([...REPRISE, "play", game], { stdin });
    await box.exec([...REPRISE, "export", "last", "--game", game, "-o", `${bug}.html`]);
    const page = await open(`file://${box.path(`${bug}.html`)}#step=9`);
    await page.getByText(message).waitFor();
    assert.equal(await frameOn(page), frame);
    await button(page, "Download").waitFor();
    if (bug === "start") continue;
    await button(page, "To the start").click();
    await page.getByText("Distance 0").waitFor();
  }
});
