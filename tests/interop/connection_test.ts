// What a page does when its network fails.

import assert from "node:assert/strict";
import { until } from "../sandbox.ts";
import { idle } from "../terminal.ts";
import { CuttableLink } from "../web/network.ts";
import { Server } from "../web/server.ts";
import { browserTest, button, frameOn } from "./browser.ts";

/** A real-time game that runs until the player crashes it, and shows its ticks. */
const RUNNER =
  `export default { id: "runner", rules: 1, render: (ticks) => [String(ticks)], start() {
  let ticks = 0;
  return {
    ask: { id: "go", prompt: "Go", kind: "tick", micros: 50000, idle: "wait", keys: { c: "crash" } },
    step(input) { ticks++; if (input === "crash") this.outcome = { ending: "crashed", score: ticks }; },
    view: () => ticks,
    checkpoint: () => ({}),
  };
} };`;

/** A game of two timed shots. */
const SHOOTER = `export default { id: "shooter", rules: 1, render: () => ["Aim"], start() {
  let shots = 0;
  return {
    ask: { id: "shoot", prompt: "Ready", kind: "reaction", limitMs: 60000 },
    step() { if (++shots === 2) this.outcome = { ending: "done", score: 0 }; },
    view: () => ({}),
    checkpoint: () => ({}),
  };
} };`;

browserTest("a cut network or a reload buys no second attempt", async (box, open) => {
  const modules = { "runner.js": RUNNER, "shooter.js": SHOOTER };
  const flags = Object.entries(modules).flatMap((
    [name, code],
  ) => ["--game", box.write(name, code)]);
  await using server = await Server.start(box, ...flags);
  using link = await CuttableLink.start(server.url);
  const page = await open(`${link.url}play/runner`);
  const running = page.getByRole("button", { name: /^Pause/ });
  await page.getByText("Ready when you are").waitFor();
  await page.keyboard.press("Enter");
  await running.waitFor();

  link.cut();
  await page.getByText(/waiting for the server/).waitFor();
  const paused = await frameOn(page);
  await page.keyboard.press("Enter");
  await idle(300);
  assert.equal(await frameOn(page), paused);
  link.restore();
  await button(page, "Continue").click();
  await running.waitFor();

  // The crash never reaches the server from this page.
  link.cut();
  await page.keyboard.press("c");
  await page.getByText("Saving…").waitFor();
  const score = Number(await frameOn(page)), address = page.url();
  const warning = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await Promise.all([page.waitForEvent("close"), (await warning).accept()]);
  link.restore();
  assert.deepEqual(box.sql("SELECT ending FROM sessions"), [{ ending: null }]);
  const next = await page.context().newPage();
  await next.goto(address);
  await next.getByRole("link", { name: "Play again" }).waitFor();
  assert.deepEqual(box.sql("SELECT ending, score FROM sessions"), [{ ending: "crashed", score }]);
  assert.equal(await next.evaluate("localStorage.length"), 0);

  await next.goto(`${link.url}play/shooter`);
  await button(next, "NOW!").waitFor();
  await next.keyboard.press("Escape");
  await next.reload();
  await next.getByText(/that shot counts as missed/).waitFor();
  await until(() => box.sql("SELECT 1 FROM inputs WHERE input = '60001'")[0], "the miss");
});
