import assert from "node:assert/strict";
import { bundle } from "../../cli/web/bundle.ts";
import { STYLE } from "../../cli/web/pages/document.tsx";
import { GameRegistry } from "../../cli/web/registry.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, PHONE } from "./browser.ts";
import { scriptFaults, styleFaults } from "./compatibility-lint.ts";

Deno.test("the scripts and styles need nothing that the oldest browsers lack", async () => {
  const registry = await GameRegistry.open();
  assert.deepEqual(styleFaults(STYLE), []);
  for (const entry of [undefined, ...registry.games]) {
    assert.deepEqual(scriptFaults(await registry.script(entry)), [], entry?.name);
  }
});

Deno.test("that check refuses newer syntax, methods, web APIs and styles", async () => {
  const unlowered = await bundle('import wrap from "wrap-ansi"; wrap("", 1);');
  assert.match(scriptFaults(unlowered).join(), /literal has the v flag.*iterator helper/);
  const scripts = ["{ using a = b }", "a.union(b)", "Promise.withResolvers()", "new URLPattern()"];
  for (const script of [...scripts, "a.keys().map(f)", "AbortSignal.any([])"]) {
    assert.equal(scriptFaults(script).length, 1, script);
  }
  assert.equal(styleFaults("a { & b { color: light-dark(red, blue) } }").length, 2);
});

browserTest("a page whose script fails names the browsers that it needs", async (box, open) => {
  await using server = await Server.start(box);
  const page = await open(`${server.url}play/fury`, PHONE);
  const notice = page.getByText(/has not started.*Safari 16\.4/);
  await page.locator("#stage .frame").first().waitFor();
  assert.ok(await notice.isHidden());
  // These errors are intended, so they are kept from the test's own check for errors.
  await page.addInitScript("addEventListener('error', (event) => event.preventDefault())");
  // A script that is not downloaded, one that cannot be parsed, and one that throws.
  for (const body of [undefined, "/a/?", "[].values().missing()"]) {
    await page.route(
      "**/assets/*.js",
      (route) => body ? route.fulfill({ body, contentType: "text/javascript" }) : route.abort(),
    );
    await page.reload();
    await notice.waitFor();
  }
  await assertUsable(page);
});
