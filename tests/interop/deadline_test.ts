import { Server } from "../web/server.ts";
import { assertUsable, browserTest, button, PHONE } from "./browser.ts";

const NAME = "María de los Ángeles Fernández de Córdoba y Álvarez de Toled";

browserTest("a player with a long name logs in, and sees each new deadline", async (box, open) => {
  await box.ok(["challenge", "create", "Week 1", "--game", "fury"]);
  const { added: [{ password }] } = await box.json(["players", "add", `${NAME}, 7B`]);
  await using server = await Server.start(box);
  const page = await open(`${server.url}login?then=challenges/week-1`, {
    ...PHONE,
    viewport: { width: 375, height: 553 },
  });
  await page.getByLabel("Name").fill(`\u202a${NAME}\u202c`);
  await page.getByLabel("City or team").fill("7B");
  await page.getByLabel(/Password/).fill(password);
  await button(page, "Log in").click();
  await button(page, /^Play/).click();
  await button(page, "A1").waitFor();
  for (const day of ["2999-05-17", "2999-05-18"]) {
    await box.ok(["challenge", "edit", "week-1", "--closes", day]);
    await page.getByText(new RegExp(`The deadline has moved. Week 1 closes on ... ${day}`))
      .waitFor();
    await assertUsable(page);
    await button(page, "OK").click();
  }
});
