import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { GAMES } from "../../games/catalog.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { played, recordingOf, sample, store } from "../recordings.ts";
import { ROOT, type Sandbox, until } from "../sandbox.ts";
import { NODE_TICKER } from "../web/games.ts";
import { Server } from "../web/server.ts";
import {
  assertUsable,
  browserTest,
  button,
  DESKTOP,
  finishBattle,
  frameOn,
  link,
  type Page,
  PHONE,
} from "./browser.ts";

const fileUrl = (box: Sandbox, name: string) => pathToFileURL(box.path(name)).href;
const stepOn = async (page: Page) => Number(await page.getByLabel("Timeline").inputValue());

async function download(box: Sandbox, page: Page) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download").click(),
  ]);
  await file.saveAs(box.path(file.suggestedFilename()));
  return file.suggestedFilename();
}

browserTest("an exported page plays, pauses and scrubs, with no network", async (box, open) => {
  for (const { id } of GAMES) {
    await box.ok(["export", sample(id), "--output", `${id}.html`]);
    const page = await open(fileUrl(box, `${id}.html`), { ...DESKTOP, offline: true });
    await until(async () => await stepOn(page) > 0, "the page to play");
    await page.keyboard.press("Space");
    await button(page, "Play").waitFor();
    const paused = await stepOn(page);
    await page.keyboard.press("ArrowRight");
    await until(async () => await stepOn(page) === paused + 1, "one step");
    await page.getByLabel("Timeline").fill("7");
    await page.getByText(/^step 7\//).waitFor();
    await button(page, "To the end").click();
    const { stdout } = await box.ok(["replay", sample(id)]), frame = await frameOn(page);
    // A page names a match's players in the lines where a terminal numbers their seats.
    const comparable = (text: string) => text.replace(/ +$|^.*seat \d.*$/gim, "");
    // Flappy's field is pixel art in a page, so its only text is the title.
    assert.ok(frame.length > (id === "flappy" ? 60 : 200), frame);
    assert.ok(comparable(stdout).startsWith(comparable(frame)), frame);
    assert.equal(box.read(await download(box, page)), Deno.readTextFileSync(sample(id)));
    const last = await stepOn(page);
    await button(page, "Step back").click();
    await button(page, "Take over").click();
    await page.getByRole("heading", { name: /taken over at step \d+$/ }).waitFor();
    await page.evaluate("history.back()");
    await page.getByText(`step ${last - 1}/${last}`).waitFor();
    await page.close();
  }
});

browserTest(
  "the controls stay in place and in view, and obey Space and a hold",
  async (box, open) => {
    await box.ok(["export", sample("oregon"), "--output", "oregon.html"]);
    for (const [width, height] of [[375, 553], [844, 340]]) {
      const device = { ...PHONE, viewport: { width, height } };
      const page = await open(`${fileUrl(box, "oregon.html")}#step=0`, device);
      const forward = button(page, "Step forward"), first = (await forward.boundingBox())!;
      const row = await page.locator(".transport").boundingBox();
      assert.ok(first.y + first.height <= height);
      for (let step = 1; step <= 20; step++) {
        await page.touchscreen.tap(first.x + 10, first.y + 10);
        await page.getByText(`step ${step}/`).waitFor();
        // The button itself sinks by a pixel while it is pressed.
        assert.deepEqual(await page.locator(".transport").boundingBox(), row);
      }
      await assertUsable(page);
    }

    const page = await open(`${fileUrl(box, "oregon.html")}#step=0`);
    await button(page, "Faster").click({ clickCount: 3 });
    await page.keyboard.press("Space");
    await button(page, "Pause").waitFor();
    assert.equal(await page.locator(".speed").innerText(), "8×");
    await page.getByLabel("Timeline").hover();
    await page.mouse.down();
    const held = await stepOn(page);
    await page.waitForTimeout(800);
    assert.equal(await stepOn(page), held);
    await page.mouse.up();
    await until(async () => await stepOn(page) > held, "the replay to play on");
  },
);

browserTest(
  "an exported page shows markup as text, and games that need Node.js",
  async (box, open) => {
    const markup = "</script></title><i id=added>";
    const log = played(flappy, 1, { player: markup, options: { p_skin: markup, width: 5 } });
    await box.ok(["export", box.write("r.jsonl", recordingOf(log)), "--output", "r.html"]);
    const page = await open(fileUrl(box, "r.html"));
    await until(async () => (await frameOn(page)).includes(markup), "the skin");
    assert.ok((await page.locator("h1").innerText()).includes(markup));
    assert.equal(await page.locator("#added").count(), 0);

    await box.ok(["play", box.write("hopper.ts", NODE_TICKER), "--bot", "random", "--headless"]);
    await box.ok(["export", "last", "--game", "hopper.ts", "--output", "hopper.html"]);
    await page.goto(fileUrl(box, "hopper.html"));
    await page.getByText(/^tick 30, jumps/).waitFor();
    await box.ok(["verify", await download(box, page), "--game", "hopper.ts"]);
  },
);

browserTest("a game is watched live, then linked to and taken over", async (box, open) => {
  await using server = await Server.start(box);
  await using game = await server.visitor().play("fury");
  const { id } = await game.playOn(1);
  const page = await open(server.url);
  await link(page, /FURY, guest, .* 1 step so far, Watch/).click();
  await page.getByText("step 1/1").waitFor();
  assert.equal(await page.locator("#result").innerText(), "Being played");
  assert.equal(await button(page, /Take over|Download/).count(), 0);
  await button(page, "Inputs and draws").click();
  await page.getByText(/hidden until the game ends/).waitFor();
  await game.playOn(1);
  await page.getByText("step 2/2").waitFor();
  await assertUsable(page);
  await button(page, "Live").waitFor();
  await page.keyboard.press("Space");
  await game.playOn(1);
  await page.getByText("step 2/3").waitFor();
  await button(page, "Go live").click();
  await page.getByText("step 3/3").waitFor();
  await game.playOn();
  await button(page, "Take over").waitFor();
  await button(page, "Download").waitFor();
  assert.match(await page.locator("#result").innerText(), /, score \d+$/);

  await page.goto(`${server.url}sessions/${id}#step=3`);
  await page.getByText(/^step 3\//).waitFor();
  await button(page, "Faster").click();
  await page.getByText("2×").waitFor();
  await button(page, "Step back").click();
  await button(page, "Take over").click();
  await page.getByRole("heading", { name: "FURY, taken over at step 2" }).waitFor();
  await finishBattle(page);
  await page.getByText(/does not count: continued from/).waitFor();
  await page.goBack();
  await page.getByText(/^step 2\//).waitFor();
  await button(page, "Play").waitFor();
  assert.deepEqual(box.sql("SELECT parent, parent_step FROM sessions WHERE parent NOT NULL"), [
    { parent: id, parent_step: 2 },
  ]);
});

browserTest("a long replay fetches its frames as they are shown", async (box, open) => {
  const module = box.write("hopper.ts", NODE_TICKER.replace("ticks === 30", "ticks === 3000"));
  await box.ok(["play", module, "--bot", "random", "--headless"]);
  const [{ id }] = box.sql("SELECT id FROM sessions");
  await using server = await Server.start(box, "--game", module);
  const page = await open(`${server.url}sessions/${id}#step=1500`);
  await page.getByText(/^tick 1500, jumps/).waitFor();
  await button(page, "Step back").click();
  await page.getByText(/^tick 1499, jumps/).waitFor();
  await button(page, "Play").click();
  await page.getByText(/^tick 16\d\d, jumps/).waitFor();

  await page.route(
    /frames=/,
    (route: { fulfill(reply: object): void }) => route.fulfill({ body: "" }),
  );
  await button(page, "To the end").click();
  await page.getByText(/picture cannot be loaded/).waitFor();
  await page.unroute(/frames=/);
  await page.getByText(/^tick 3000, jumps/).waitFor();
  assert.equal(await page.getByText(/picture cannot be loaded/).count(), 0);
  await box.ok(["verify", await download(box, page), "--game", module]);
});

browserTest("a spectator sees a match's names and clock, and then its end", async (box, open) => {
  await using server = await Server.start(box);
  const query = { invite: crypto.randomUUID(), preset: "Easy" };
  await using ann = await server.member("Ann").play("duel", query);
  await using max = await server.member("Maximiliana-Wilhelmina").play("duel", query);
  const { id, seat } = await ann.until(({ id }) => id);
  const players = seat === 0 ? [ann, max] : [max, ann];
  const viewport = { width: 375, height: 553 };
  const page = await open(`${server.url}sessions/${id}`, { ...PHONE, viewport });
  await page.getByRole("timer").waitFor();
  await page.evaluate("window.isSamePage = true");
  for (const [step, typed] of ["random", "random", "A1", "B2", undefined].entries()) {
    const { turn } = await ann.until(({ steps }) => steps === step);
    await page.locator(`.versus li:nth-child(${turn + 1})[aria-current] [role=timer]`).waitFor();
    await page.getByText(`step ${step}/${step}`).waitFor();
    assert.doesNotMatch(await frameOn(page), /Seat \d| T /);
    if (step === 4) await assertUsable(page);
    await players[turn].until(({ steps }) => steps === step);
    if (typed) await players[turn].answer(typed);
    else players[turn].send({ action: "resign" });
  }
  await button(page, "Take over").waitFor();
  await button(page, "Side: spectator").waitFor();
  assert.match(await page.locator("#result").innerText(), /^(Ann|Maximiliana\S+) wins/);
  assert.match(await frameOn(page), /Ann/);
  assert.match(await frameOn(page), / T /);
  assert.equal(await page.getByRole("timer").count(), 0);
  assert.equal(await page.evaluate("window.isSamePage"), true);
  await assertUsable(page);
});

browserTest("a static site works from a folder and under a host's path", async (box, open) => {
  store(box.db, [played(flappy, 1)]);
  await box.ok(["site", "--output", "club", "--game", `${ROOT}docs/examples/words.ts`]);
  await using host = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = new URL(url).pathname, kind = path.split(".").at(-1)!.replace("js", "javascript");
    return new Response(box.read(path), { headers: { "Content-Type": `text/${kind}` } });
  });
  const hosted = `http://127.0.0.1:${host.addr.port}/club/index.html`;
  for (const home of [fileUrl(box, "club/index.html"), hosted]) {
    const page = await open(home);
    await assertUsable(page);
    await link(page, "Leaderboard of Flappy").click();
    await page.getByTitle("Watch this game").click();
    await until(async () => await stepOn(page) > 0, "the replay");
    await link(page, "Games").click();
    await link(page, "Play FURY").click();
    await finishBattle(page);
    await assertUsable(page);
    await box.ok(["import", await download(box, page)]);
    await link(page, "Games").click();
    await link(page, "Play words").click();
    await page.getByLabel("Your guess?").fill("zzzz");
    await page.keyboard.press("Enter");
    await page.getByText("Tries left: 4").waitFor();
    await page.close();
  }
  assert.deepEqual(box.sql("SELECT DISTINCT unranked FROM sessions WHERE game = 'fury'"), [
    { unranked: "seed" },
  ]);
});

browserTest("every page is usable, light and dark, on a desktop and a phone", async (box, open) => {
  const names = ["Ann", "Maximiliana-Wilhelmina", "李", "محمد"];
  const logs = names.flatMap((player, seed) => [
    played(flappy, seed, { player }),
    played(fury, seed, { player, city: "Llanfairpwllgwyngyll" }),
  ]);
  await using server = await Server.start(box);
  for (const device of [DESKTOP, PHONE]) {
    await assertUsable(await open(`${server.url}scores/oregon`, device));
  }
  logs.push(played(oregon, 9));
  store(box.db, logs);
  const routes = ["", "scores/flappy", "scores/fury", "stats/fury?all=1", "play/oregon", "lost"];
  const replays = logs.slice(-3).map(({ id }) => `sessions/${id}#step=9`);
  for (const device of [DESKTOP, PHONE]) {
    for (const colorScheme of ["light", "dark"] as const) {
      const page = await open(server.url, { ...device, colorScheme });
      for (const route of [...routes, ...replays]) {
        await page.goto(server.url + route);
        if (await page.locator("#stage").count()) await page.locator(".controls").waitFor();
        await assertUsable(page);
      }
    }
  }
});
