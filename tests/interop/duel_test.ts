import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ROOT, until } from "../sandbox.ts";
import { TRIO } from "../web/games.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, button, frameOn, link, type Page, PHONE } from "./browser.ts";

const FOUR = `${ROOT}/docs/examples/connect-four.ts`;

const myTurn = (page: Page) => page.locator(".versus .turn", { hasText: "Your turn" });

async function register(page: Page, name: string) {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("City or team").fill("Red");
  await page.getByLabel("Password").fill("a long password");
  await button(page, "Register").click();
}

async function shoot(page: Page, cell: string) {
  await button(page, cell).click();
  await button(page, cell).waitFor({ state: "detached" });
}

browserTest("two people play a whole duel, with a spectator and a rematch", async (box, open) => {
  await using server = await Server.start(box);
  const ann = await open(`${server.url}register?then=lobby`);
  const bob = await open(`${server.url}register?then=lobby`, PHONE);
  await Promise.all([register(ann, "Ann"), register(bob, "Bob")]);
  await ann.getByLabel("Set-up of FURY duel").selectOption("Easy");
  await button(ann, "Invite a friend").click();
  const invitation = await ann.getByLabel("Send this link").inputValue();
  await assertUsable(ann);
  await bob.goto(invitation);

  // Ann places with the mouse and then the keyboard; Bob with a thumb.
  await myTurn(ann).waitFor();
  await bob.getByText("Waiting for Ann").waitFor();
  for (const page of [ann, bob]) assert.match(await page.getByRole("timer").innerText(), /^[01]:/);
  await button(ann, "A1").click();
  await assertUsable(ann);
  await button(ann, "A1 across").click();
  await ann.getByText("tank 2").waitFor();
  await button(ann, "B3").focus();
  for (const key of ["Enter", "ArrowRight", "Enter"]) await ann.keyboard.press(key);
  await myTurn(bob).waitFor();
  await ann.getByText("Waiting for Bob").waitFor();
  assert.match(await frameOn(ann), /A │ +T +T +~[^]*B │ +~ +~ +T[^]*C │ +~ +~ +T/);
  assert.doesNotMatch(await frameOn(bob), / T /);
  await button(bob, "D4").tap();
  await assertUsable(bob);
  await button(bob, "D4 down").tap();
  await bob.getByText("tank 2").waitFor();
  await bob.reload();
  await button(bob, "A5").tap();
  for (const page of [ann, bob]) {
    await until(async () => !/placed/.test(await frameOn(page)), "the battle");
  }

  const spectator = await open(`${server.url}lobby`);
  await link(spectator, /Ann v Bob/).waitFor();
  await assertUsable(spectator);
  await link(spectator, /Ann v Bob/).click();
  await spectator.locator(".frame").waitFor();
  await server.stop("SIGKILL");
  await server.restart();

  const shots = new Map([[ann, ["D4", "E4", "A5", "B5"]], [bob, ["A1", "E1", "E2", "B3"]]]);
  const order = await myTurn(ann).count() ? [ann, bob] : [bob, ann];
  for (let round = 0; round < 4; round++) {
    if (round === 3) {
      await spectator.getByText("step 10/10").waitFor();
      assert.doesNotMatch(await frameOn(spectator), / T /);
      for (const page of [ann, bob, spectator]) await assertUsable(page);
      const edges = await ann.locator(".row:has(.shapes):has-text('~') .shapes:last-child")
        .evaluateAll((all) => all.map((edge) => edge.getBoundingClientRect().right));
      assert.deepEqual(edges, Array(5).fill(edges[0]), "an upright line is straight");
    }
    for (const page of order) await shoot(page, shots.get(page)![round]);
  }
  for (const page of [ann, bob, spectator]) await page.getByText(/Ann wins/).first().waitFor();
  await bob.getByText("Ratings now: Ann 1662 (rank 1)").waitFor();
  assert.match(await frameOn(bob), / T [^]*They win the duel/);
  await assertUsable(bob);

  await link(bob, "Rematch").click();
  await link(ann, "Accept the rematch").click();
  await myTurn(bob).waitFor();
  await button(bob, "Place at random").tap();
  await button(ann, "Place at random").click();
  await until(async () => !/placed/.test(await frameOn(bob)), "the battle");
  await button(ann, "Resign").click();
  await button(ann, "Yes, resign").click();
  await bob.getByText("Bob wins: Ann resigned").waitFor();
  assert.match(await frameOn(bob), /They resigned. You win/);

  await link(ann, "Watch").click();
  await button(ann, /^Side: spectator/).click();
  await button(ann, /^Side: Bob/).waitFor();
  await assertUsable(ann);
  await bob.goto(`${server.url}scores/duel`);
  assert.match(await bob.locator(".board").innerText(), /Bob[^]*Ann/);
  await assertUsable(bob);
  for (const route of ["lobby", "stats/duel", ""]) {
    await bob.goto(server.url + route);
    await assertUsable(bob);
  }
  await box.ok(["verify", "--all"]);
});

browserTest(
  "Connect Four gets the lobby, which offers a bot if nobody comes",
  async (box, open) => {
    await using server = await Server.start(box, "--game", FOUR);
    const page = await open(server.url);
    await link(page, "Play Connect Four").click();
    await page.getByRole("form", { name: "Connect Four" }).getByText("Quick match").click();
    await link(page, "Play the bot").click();
    await page.waitForURL(/session=/);
    await page.goBack();
    await page.waitForURL(/lobby/);
    await page.locator(".own-matches a, a[href*='session=']").first().click();
    const column = page.locator(".targets button").first(), end = page.locator(".end");
    while (await column.or(end).waitFor(), !await end.count()) {
      const before = await frameOn(page);
      await column.click({ delay: 20 });
      while (await frameOn(page) === before);
    }
    assert.match(await end.innerText(), /Four in a row/);
    await assertUsable(page);
  },
);

browserTest("a match on a phone always has a way forward", async (box, open) => {
  await using server = await Server.start(box, "--game", box.write("trio.ts", TRIO));
  const small = { ...PHONE, viewport: { width: 375, height: 553 } };
  const host = await open(`${server.url}play/duel?with=friend&preset=Easy`, small);
  const invitation = await host.getByLabel("Send this link").inputValue();
  await link(host, "Back to the lobby").tap();
  await host.waitForURL(/lobby/);
  const friend = await open(invitation, small);
  await friend.getByText("The player who invited you is not here").waitFor();
  await assertUsable(friend);
  await host.goBack();

  await myTurn(friend).waitFor();
  const board = await friend.locator(".cells .frame").boundingBox();
  await host.goto(`${server.url}lobby`);
  await friend.getByText("Offline").waitFor();
  assert.deepEqual(await friend.locator(".cells .frame").boundingBox(), board);
  await assertUsable(friend);
  await link(host, /Return/).tap();
  await friend.getByText("Offline").waitFor({ state: "detached" });

  const { y, height } = (await button(host, "Resign").boundingBox())!;
  assert.ok(y + height < small.viewport.height);
  await button(host, "Resign").tap();
  await assertUsable(host);
  await host.keyboard.press("Enter");
  await button(host, "Resign").tap();
  await button(host, "Yes, abort").tap();
  await friend.getByText("Aborted:").waitFor();
  assert.doesNotMatch(await frameOn(friend), /Hide your/);

  await link(host, "Rematch").click();
  await host.getByText("has not accepted yet").waitFor();
  await friend.reload();
  await link(friend, "Accept the rematch").waitFor();
  await assertUsable(friend);
  await friend.goto(`${server.url}play/duel?with=anyone&preset=Hard`);
  await host.getByText("has left").waitFor();
  assert.match((await link(host, "Play the bot").getAttribute("href"))!, /preset=Easy/);
  await link(host, "Quick match").tap();
  await host.getByText("is waiting on Hard").waitFor();
  await assertUsable(host);
  await link(host, "Play on Hard").tap();
  await myTurn(friend).waitFor();

  for (const page of [host, friend]) await page.goto(`${server.url}play/trio?with=anyone`);
  await button(friend, "Start with a bot").waitFor();
  await assertUsable(friend);
  await button(friend, "Start with a bot").tap();
  await myTurn(host).waitFor();
  await assertUsable(host);
});

browserTest("a static site plays the duel against the bot", async (box, open) => {
  await box.ok(["site", "--output", box.path("site")]);
  const page = await open(`${pathToFileURL(box.path("site/play/duel.html"))}?preset=Easy&new=1`);
  await button(page, "Place at random").click();
  const cell = page.locator(".targets button").first(), end = page.locator(".end");
  await cell.waitFor();
  assert.match(await frameOn(page), /Theirs[^]* T /);
  while (await cell.or(end).first().waitFor(), !await end.count()) {
    await shoot(page, (await cell.getAttribute("aria-label"))!);
  }
  assert.match(await end.innerText(), / wins|A draw/);

  await button(page, "Play again").click();
  await button(page, "Place at random").click();
  await button(page, "Resign").click();
  await button(page, "Yes, resign").click();
  await page.getByText("best wins: guest resigned").waitFor();
  assert.equal(await button(page, "Resign").count(), 0);
});
