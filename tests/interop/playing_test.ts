import assert from "node:assert/strict";
import { ROOT, type Sandbox, until } from "../sandbox.ts";
import { FRAGILE, NODE_TICKER, QUICK_DRAW } from "../web/games.ts";
import { Server } from "../web/server.ts";
import {
  assertUsable,
  browserTest,
  button,
  DESKTOP,
  frameOn,
  link,
  type Locator,
  type Page,
  PHONE,
} from "./browser.ts";

async function storedGame(box: Sandbox, page: Page) {
  await page.waitForURL(/session=/);
  const id = new URL(page.url()).searchParams.get("session");
  return () => box.sql(`SELECT * FROM sessions WHERE id = '${id}'`)[0];
}

/**
 * Waits for `shown`. A real-time game pauses itself if the machine stalls, so this continues it.
 */
function playUntil(shown: Locator) {
  const page = shown.page();
  return until(async () => {
    if (await page.getByText(/^Paused/).count()) await page.keyboard.press("Enter");
    return shown.count();
  }, String(shown));
}

/** Opens the game again with the page's clock stopped. Only the test then makes time pass. */
async function stopClock(page: Page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 30_000);
  await page.reload();
}

/** The end shows the stored score, and the three ways on. */
async function assertEnd(page: Page, stored: () => Record<string, unknown>) {
  await playUntil(link(page, "Play again"));
  assert.equal(await page.locator("#result strong").textContent(), String(stored().score));
  assert.equal(stored().unranked, stored().game === "fury" ? "guest" : null);
  await page.getByText(stored().unranked ? /not count for a guest/ : /Rank \d+ of/).waitFor();
  assert.equal(await link(page, "Watch").count() + await link(page, "Leaderboard").count(), 2);
  await assertUsable(page);
}

/** Answers each question and signal until the game is over, and waits each time for the next. */
async function answerAll(page: Page, answer: () => unknown) {
  const stage = page.locator("#stage");
  while (
    await page.locator(".question:not(:has([aria-disabled=true])), .signal, .end").waitFor(),
      !await page.locator(".end").count()
  ) {
    const shown = await stage.innerText();
    await answer();
    await until(async () => await stage.innerText() !== shown, `the ask after:\n${shown}`);
  }
}

for (const [hand, device] of [["keyboard", DESKTOP], ["thumb", PHONE]] as const) {
  browserTest(`a guest plays a whole game of each by ${hand}`, async (box, open) => {
    await using server = await Server.start(box);
    const page = await open(server.url, device), { keyboard } = page;
    const byThumb = device === PHONE;
    async function begin(title: string) {
      await page.goto(server.url);
      await (byThumb
        ? link(page, `Play ${title}`).tap()
        : link(page, `Play ${title}`).press("Enter"));
      const stored = await storedGame(box, page);
      await page.locator(".controls").waitFor();
      await assertUsable(page);
      const size = await page.locator("#stage :is(.screen > .fitted, .cells) .frame").evaluate((
        frame,
      ) => parseFloat(getComputedStyle(frame).fontSize));
      assert.ok(size >= 14, `${title}'s text is ${size} pixels`);
      return stored;
    }
    const type = async (text: string) => (await keyboard.type(text), await keyboard.press("Enter"));

    const flight = await begin("Flappy");
    assert.equal(flight().steps, 0);
    await (byThumb ? button(page, "flap").tap() : keyboard.press("Enter"));
    await assertEnd(page, flight);
    assert.deepEqual(box.sql("SELECT step, input FROM inputs"), [{ step: 1, input: "flap" }]);

    const battle = await begin("FURY");
    const cells = page.locator(".targets button");
    if (byThumb) await button(page, "B4").tap();
    else {
      await type("?");
      await page.getByRole("alert").getByText(/such as B4/).waitFor();
      await assertUsable(page);
      await type("b4");
    }
    await button(page, "B4").waitFor({ state: "detached" });
    if (!byThumb) await keyboard.press("Shift+Tab");
    const aimAndFire = () => keyboard.press("ArrowUp").then(() => keyboard.press("Enter"));
    await answerAll(page, () => byThumb ? cells.first().tap() : aimAndFire());
    await assertEnd(page, battle);

    const trip = await begin("The Oregon Trail");
    const field = page.locator("#answer"), choices = page.locator(".choices button");
    let hunts = 0;
    const purchases = ["250", "60", "100", "100", "60"];
    await answerAll(page, async () => {
      if (await button(page, "NOW!").count()) {
        await (byThumb ? button(page, "NOW!").tap() : keyboard.press("Space"));
      } else if (await field.count()) {
        const amount = purchases.shift() ?? await field.getAttribute("min") ?? "";
        if (!byThumb) return type(amount);
        await field.fill(amount);
        await button(page, "Answer").tap();
      } else {
        // One hunt, and otherwise the last choice, which soon ends the trip.
        const hunt = choices.filter({ hasText: /hunt/i });
        const choice = await hunt.count() && hunts++ === 0 ? hunt : choices.last();
        if (byThumb) return choice.tap();
        await keyboard.press("ArrowLeft");
        while (!await choice.evaluate((one) => one.matches(":focus"))) {
          await keyboard.press("ArrowLeft");
        }
        await keyboard.press("Enter");
      }
    });
    await assertEnd(page, trip);
    assert.equal((await box.json(["verify", "--all"])).verified, 3);
  });
}

browserTest("a question with only one answer is not asked", async (box, open) => {
  await using server = await Server.start(box);
  const page = await open(`${server.url}play/oregon`, PHONE), trip = await storedGame(box, page);
  await stopClock(page);
  const answers = [[/instructions/i, "no"], [/shot/i, "expert"], [/oxen/i, "300"], [
    /food/i,
    "397",
  ]];
  for (const [prompt, answer] of answers) {
    await page.locator(".question").getByText(prompt).waitFor();
    await page.keyboard.type(`${answer}\n`);
  }
  await page.getByText("There is only one answer here: 1").waitFor();
  assert.equal(trip().steps, 4);
  await page.locator("#stage .screen").tap();
  await until(() => trip().steps === 5, "the only answer");
});

browserTest("a late tap or key does not press what comes next", async (box, open) => {
  await using server = await Server.start(box, "--game", box.write("draw.ts", QUICK_DRAW));
  const page = await open(`${server.url}play/draw`, PHONE), { clock, keyboard } = page;
  await storedGame(box, page);
  await stopClock(page);
  async function slipOnto(control: Locator) {
    const { x, y } = (await control.boundingBox())!;
    await page.touchscreen.tap(x + 10, y + 10);
    for (const key of ["Space", "Enter"]) await keyboard.press(key);
    assert.ok(await control.isEnabled());
    assert.equal(await page.locator("#stage :focus").count(), 1);
  }
  await button(page, "Steady").waitFor();
  await clock.fastForward(3000);
  // The signal waits until the server has been told of it.
  await until(() => clock.runFor(30).then(() => button(page, "NOW!").count()), "the signal");
  await button(page, "NOW!").tap();
  await slipOnto(button(page, "slipped"));
  for (const key of ["ArrowLeft", "Enter"]) await keyboard.press(key);

  await page.getByText("There is only one answer").waitFor();
  await clock.fastForward(5000);
  await slipOnto(page.getByLabel("Last words?"));
  await keyboard.insertText("meant");
  await keyboard.press("Enter");

  await slipOnto(link(page, "Play again"));
  await clock.fastForward(500);
  await link(page, "Watch").tap();
  await page.waitForURL(/sessions/);
  const inputs = box.sql("SELECT input FROM inputs WHERE step > 1 ORDER BY step");
  assert.deepEqual(inputs.map(({ input }) => input), ["meant", "0", "meant"]);
});

browserTest("a reload, a second tab and a restart go on with the same game", async (box, open) => {
  await using server = await Server.start(box);
  const page = await open(`${server.url}play/fury`);
  const battle = await storedGame(box, page);
  async function fire(tab: Page, cell: string) {
    await button(tab, cell).click();
    await button(tab, cell).waitFor({ state: "detached" });
  }
  await fire(page, "A1");
  const frame = await frameOn(page);
  await page.reload();
  await button(page, "A2").waitFor();
  assert.equal(await frameOn(page), frame);

  await server.stop("SIGKILL");
  await page.getByText(/Trying again/).waitFor();
  await assertUsable(page);
  await Promise.all([fire(page, "A2"), server.restart()]);

  const other = await page.context().newPage();
  await other.goto(`${server.url}play/fury`);
  await fire(other, "A3");
  await page.getByText(/open in another tab/).waitFor();
  await link(page, "Play it here").click();
  await fire(page, "A4");
  assert.deepEqual(
    box.sql("SELECT input FROM inputs").map(({ input }) => input).join(),
    "A1,A2,A3,A4",
  );
  assert.equal(battle().steps, 4);
});

browserTest(
  "flappy pauses when hidden and survives a reload",
  async (box, open) => {
    await using server = await Server.start(box);
    const page = await open(`${server.url}play/flappy`);
    const flight = await storedGame(box, page);
    const hide = () => page.evaluate(`document.dispatchEvent(new Event("visibilitychange"))`);
    await stopClock(page);
    await button(page, "flap").waitFor();
    await page.keyboard.press("Enter");
    await page.clock.runFor(400);
    await page.getByText(/0\.[1-4]s/).waitFor();
    await hide();
    await page.getByText("Paused.").waitFor();
    const frame = await frameOn(page);
    await page.clock.runFor(600);
    assert.equal(await frameOn(page), frame);
    await page.clock.resume();
    const storedTitle = async () => (await box.ok(["replay", "last"])).stdout.split("\n")[0].trim();
    await until(async () => await storedTitle() === frame, "every step to be stored");
    await page.reload();
    await button(page, "flap").waitFor();
    assert.equal(await frameOn(page), frame);

    await page.keyboard.press("Enter");
    await assertEnd(page, flight);
    assert.equal(box.sql("SELECT * FROM inputs").length, 2);
  },
);

browserTest("games of one's own are played, and their text stays text", async (box, open) => {
  const modules = [box.write("fragile.ts", FRAGILE), box.write("hopper.ts", NODE_TICKER)];
  await using server = await Server.start(box, ...modules.flatMap((name) => ["--game", name]));
  const page = await open(`${server.url}play/fragile`);
  await button(page, "on").click();
  await page.getByText("<i>count</i> 1").waitFor();
  await page.getByText("<b>Go?</b>").waitFor();
  await button(page, "boom").click();
  await page.getByText(/has met an error/).waitFor();
  await assertUsable(page);

  await page.goto(`${server.url}play/hopper`);
  const hops = await storedGame(box, page);
  await button(page, "jump").click();
  await page.emulateMedia({ colorScheme: "dark" });
  await assertEnd(page, hops);
  // The badge is yellow in both themes, so its text must stay dark.
  const badge = page.getByText("New best!");
  assert.equal(await badge.evaluate((one) => getComputedStyle(one).color), "rgb(34, 37, 31)");
  assert.equal(await frameOn(page), "tick 30, jumps 1");
});

browserTest("2048 and Snake are played with their keys, or a thumb", async (box, open) => {
  const modules = ["2048.ts", "snake.ts"].flatMap((
    name,
  ) => ["--game", `${ROOT}/docs/examples/${name}`]);
  await using server = await Server.start(box, ...modules);
  const stored = (game: string) =>
    box.sql(`SELECT input FROM inputs JOIN sessions ON key = session WHERE game = '${game}'`)
      .map(({ input }) => input);

  const page = await open(`${server.url}play/2048`);
  await button(page, "up").waitFor();
  for (let moves = 0; moves < 6; moves++) {
    const way = (await page.locator(".choices button:enabled").last().getAttribute("value"))!;
    const before = await frameOn(page);
    await page.keyboard.press(`Arrow${way[0].toUpperCase()}${way.slice(1)}`);
    await until(async () => await frameOn(page) !== before, "the move");
    assert.equal(stored("2048")[moves], way);
  }
  await assertUsable(page);

  const phone = await open(`${server.url}play/snake`, PHONE);
  await button(phone, "up").waitFor();
  await assertUsable(phone);
  await button(phone, "up").tap();
  await playUntil(phone.getByText("The snake has crashed"));
  await link(phone, "Watch").waitFor();
  assert.deepEqual(stored("snake"), ["up"]);
  await box.ok(["verify", "--all", ...modules]);
});
