// These two libraries are large, so they stay out of the lock file that a player's first run reads.
// deno-lint-ignore-file no-import-prefix
import assert from "node:assert/strict";
import axe from "npm:axe-core@4.14.1";
import {
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from "npm:playwright-core@1.66.1";
import which from "which";
import { Sandbox } from "../sandbox.ts";

export type { Locator, Page };

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** Opens a tab in a browser of its own, with no cookies. */
export type OpenTab = (url: string, options?: BrowserContextOptions) => Promise<Page>;

/** A test in Chromium. It fails if a page throws, breaks its policy or asks another site. */
export function browserTest(name: string, body: (box: Sandbox, open: OpenTab) => Promise<void>) {
  Deno.test({
    name: `in Chromium, ${name}`,
    sanitizeOps: false,
    sanitizeResources: false,
    async fn() {
      using box = new Sandbox();
      // With no graphics card, Chromium would otherwise emulate one, which is slow.
      await using browser = await chromium.launch({
        executablePath: which.sync("chromium"),
        args: ["--disable-gpu"],
      });
      const faults: string[] = [];
      await body(box, async (url, options = DESKTOP) => {
        const context = await browser.newContext(options);
        context.setDefaultTimeout(30_000);
        context.on("weberror", (error) => faults.push(String(error.error())));
        context.on("console", (message) => {
          if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
        });
        context.on("request", (request) => {
          const { protocol, host } = new URL(request.url());
          if (/^http/.test(protocol) && host !== new URL(url).host) faults.push(request.url());
        });
        const page = await context.newPage();
        await page.goto(url);
        return page;
      });
      assert.deepEqual(faults, []);
    },
  });
}

/** The game's frame, as text. */
export async function frameOn(page: Page) {
  const rows = await page.locator("#stage .frame .row").allTextContents();
  return rows.map((row) => row.trimEnd()).join("\n").trimEnd();
}

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });
export const link = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name, exact: true });

/** The page has no serious fault of accessibility, and does not scroll sideways. */
export async function assertUsable(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(serious, [], page.url());
  const width = await page.evaluate<number>("document.documentElement.scrollWidth");
  assert.ok(width <= page.viewportSize()!.width, `${page.url()} is ${width} pixels wide`);
  const folder = Deno.env.get("SCREENSHOTS");
  if (folder) {
    const name = `${Date.now()}${new URL(page.url()).pathname.replace(/\W+/g, "-").slice(-30)}`;
    await page.screenshot({ path: `${folder}/${name}-${width}.png`, fullPage: true });
  }
}

/** Fires at the first free cell until the game is over. */
export async function finishBattle(page: Page) {
  const cell = page.locator(".targets button").first(), end = page.locator(".end");
  while (await cell.or(end).first().waitFor(), !await end.count()) {
    const name = (await cell.getAttribute("aria-label"))!;
    await cell.click();
    await button(page, name).waitFor({ state: "detached" });
  }
}
