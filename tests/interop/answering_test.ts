// An answer belongs to the question that was on screen when it was given.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ROOT, type Sandbox, until } from "../sandbox.ts";
import { Server } from "../web/server.ts";
import { assertUsable, browserTest, button, type Locator, type Page, PHONE } from "./browser.ts";

const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 553 } };

const inputsOf = (box: Sandbox, game: string): string[] =>
  box.sql(
    `SELECT input FROM inputs JOIN sessions ON key = session WHERE game = '${game}' ORDER BY step`,
  )
    .map(({ input }) => String(input));

/**
 * Relays the page's sockets, so that a test can hold up the server's replies or drop the socket.
 */
async function relay(page: Page, url: string) {
  let held: (() => void)[] | undefined, close = () => Promise.resolve();
  await page.routeWebSocket(/./, (near) => {
    const far = near.connectToServer();
    far.onMessage((message) => held ? held.push(() => near.send(message)) : near.send(message));
    close = () => near.close({ code: 4999 });
  });
  await page.goto(url);
  return {
    hold: () => void (held ??= []),
    release(): void {
      for (const send of held ?? []) send();
      held = undefined;
    },
    drop(): Promise<void> {
      held = undefined;
      return close();
    },
  };
}

async function centreOf(control: Locator): Promise<[number, number]> {
  const { x, y, width, height } = (await control.boundingBox())!;
  return [x + width / 2, y + height / 2];
}

const awaitQuestion = (page: Page, prompt: RegExp) =>
  page.locator(".question :is(label, legend)").getByText(prompt).waitFor();

browserTest("careless keys and taps give Oregon only what was meant", async (box, open) => {
  await using server = await Server.start(box);
  const page = await open(server.url, SMALL_PHONE), { keyboard } = page;
  await page.clock.install();
  const link = await relay(page, `${server.url}play/oregon`);
  const refusal = (reason: RegExp) => page.getByRole("alert").getByText(reason).waitFor();

  await button(page, "no").waitFor();
  const places = () => page.locator(".choices button").first().boundingBox();
  const before = await places();
  await keyboard.press("Enter");
  await refusal(/^Answer yes or no\./);
  await keyboard.type("3\n");
  await refusal(/not "3"/);
  assert.deepEqual(await places(), before);
  await keyboard.type("no\n");

  await button(page, "Expert").waitFor();
  await page.locator("#stage .screen").click();
  await keyboard.type("2");
  await page.locator(".typed").getByText("2").waitFor();
  await assertUsable(page);
  await keyboard.press("Enter");

  await awaitQuestion(page, /oxen/i);
  await button(page, "Answer").tap();

  await awaitQuestion(page, /food/i);
  link.hold();
  await page.locator("#stage .screen").click();
  await keyboard.type("220\n221\n222\n");
  await page.getByText("Sending…").waitFor();
  assert.equal(await page.locator("#answer:focus").inputValue(), "220");
  assert.ok(await button(page, "Answer").isDisabled());
  await assertUsable(page);
  // With the clock stopped, keys and taps are close together however slow the machine is.
  await page.clock.pauseAt(await page.evaluate<number>("Date.now()") + 1500);
  await keyboard.type("6");
  link.release();
  await awaitQuestion(page, /bullets|ammunition/i);
  await keyboard.type("0\n");
  await refusal(/before this question was shown/);
  for (const next of [/cloth/i, /supplies|medicine/i, /What will you do/]) {
    await keyboard.type("50\n");
    await awaitQuestion(page, next);
  }

  const travel = await centreOf(button(page, "Travel on"));
  await page.touchscreen.tap(...travel);
  await awaitQuestion(page, /eat/);
  await page.clock.runFor(150);
  await page.touchscreen.tap(...travel);
  await page.mouse.click(...travel);
  assert.equal(await page.locator(".choices [aria-disabled=true]").count(), 0);
  assert.deepEqual(inputsOf(box, "oregon").slice(0, 7), [
    "no",
    "2",
    "200",
    "220",
    "50",
    "50",
    "50",
  ]);
  assert.equal(inputsOf(box, "oregon").length, 8);
});

browserTest("Connect Four takes a tap on a column, and no stray key", async (box, open) => {
  await using server = await Server.start(box, "--game", `${ROOT}/docs/examples/connect-four.ts`);
  const url = `${server.url}play/connect-four?with=anyone`;
  const pages = [await open(url, SMALL_PHONE), await open(url, SMALL_PHONE)];
  for (const page of pages) await page.locator("#stage .frame").waitFor();
  if (!await pages[0].locator(".question").count()) pages.reverse();
  const [first, second] = pages;
  const refusal = (page: Page, reason: RegExp) =>
    page.getByRole("alert").getByText(reason).waitFor();

  await second.keyboard.type("4");
  const seven = await first.locator(".frame .row").last().evaluate((row) => {
    const range = document.createRange(), text = row.lastChild!.firstChild!;
    range.setStart(text, text.textContent!.indexOf("7"));
    range.setEnd(text, text.textContent!.indexOf("7") + 1);
    return range.getBoundingClientRect().toJSON();
  });
  await first.touchscreen.tap(seven.x + seven.width / 2, seven.y + seven.height / 2);
  await button(second, "7").waitFor();
  await second.keyboard.press("Enter");
  await refusal(second, /^Answer 1, 2/);
  for (const page of [second, first, second, first, second]) await button(page, "7").tap();
  await until(() => inputsOf(box, "connect-four").length === 6, "the column to fill");
  await first.locator(".question").waitFor();
  for (const column of ["7", "8"]) {
    await first.keyboard.type(`${column}\n`);
    await refusal(first, new RegExp(`or 6, not "${column}"`));
  }
  await assertUsable(first);
  assert.equal(inputsOf(box, "connect-four").join(""), "777777");
});

/** Every question takes the answers of its neighbours, so the server cannot tell a stray one. */
const QUIZ = `
const menu = { id: "go", prompt: "Where?", kind: "choice", choices: ["go on", "stay", "on"] };
const amount = { id: "pay", prompt: "Pay?", kind: "number", min: 0, max: 999 };
const words = { id: "say", prompt: "Say?", kind: "text", candidates: ["on"] };
export default {
  id: "quiz", rules: 1,
  start() {
    let steps = 0;
    return {
      get ask() { return [menu, menu, amount, amount, words, menu, words][steps % 7]; },
      outcome: undefined,
      step() { steps++; },
      view: () => steps, checkpoint: () => ({ steps }),
    };
  },
  render: (steps) => ["Question " + steps],
};`;

/** Runs in the page. It notes the question on screen, and what is touched, at each key and tap. */
const WITNESS = `
globalThis.seen = [];
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, ({ key, clientX, clientY }) => seen.push({
    key,
    at: performance.now(),
    question: Number(/\\d+/.exec(document.querySelector("#stage .frame").textContent)),
    button: key ? undefined : document.elementsFromPoint(clientX, clientY)
      .find((one) => one.matches("button"))?.value,
    spot: key ? undefined : [clientX, clientY].join(),
  }), true);
}`;

interface Seen {
  key?: string;
  at: number;
  question: number;
  button?: string;
  spot?: string;
}

/** The answers that were given wholly to each question: a phrase and its Enter, or a first tap. */
function answersGiven(seen: Seen[]): Set<string> {
  const given = new Set<string>();
  let phrase: Seen[] = [], lastTap: Seen | undefined;
  for (const event of seen) {
    const { key, question, spot, at } = event;
    if (spot) {
      const isSecond = spot === lastTap?.spot && question !== lastTap.question &&
        at - lastTap.at < 250;
      if (!isSecond && event.button) given.add(`${question} ${event.button}`);
      if (!isSecond) lastTap = event;
    } else if (key !== "Enter") phrase.push(event);
    else {
      if (phrase.every((one) => one.question === question)) {
        given.add(`${question} ${phrase.map((one) => one.key).join("")}`);
      }
      phrase = [];
      lastTap = undefined;
    }
  }
  return given;
}

/** What happens after a key or a tap: time passes, and the network may deliver or fail. */
const GAP = fc.record({
  ms: fc.constantFrom(0, 30, 150),
  network: fc.oneof(
    { arbitrary: fc.constant("deliver"), weight: 12 },
    { arbitrary: fc.constant("delay"), weight: 17 },
    { arbitrary: fc.constant("drop"), weight: 1 },
  ),
});
const MOVE = fc.record({
  phrase: fc.constantFrom("go on", "stay", "on", "250", "50", "7", "7", "3 4"),
  taps: fc.constantFrom(0, 1, 2, 2),
  choice: fc.nat(2),
  gaps: fc.array(GAP, { minLength: 6, maxLength: 6 }),
  pauseMs: fc.constantFrom(0, 0, 500),
});

browserTest(
  "amid keys, taps, delays and drops, each answer is its question's",
  async (box, open) => {
    await using server = await Server.start(box, "--game", box.write("quiz.ts", QUIZ));
    const page = await open(server.url, SMALL_PHONE);
    await page.clock.install();
    await page.addInitScript(WITNESS);
    const link = await relay(page, `${server.url}play/quiz`);
    await button(page, "stay").waitFor();
    await page.clock.pauseAt(await page.evaluate<number>("Date.now()") + 1500);
    link.hold();
    async function pass({ ms, network }: { ms: number; network: string }) {
      if (network === "drop") await link.drop();
      if (network === "deliver") link.release();
      link.hold();
      await page.clock.runFor(ms);
    }

    const moves = await fc.sample(MOVE, { seed: 19, numRuns: 90 });
    for (const { phrase, taps, choice, gaps, pauseMs } of moves) {
      const target = page.locator(".choices button").nth(choice);
      const spot = taps > 0 && await target.count() ? await centreOf(target) : undefined;
      for (const [i, key] of [...spot ? Array(taps) : `${phrase}\n`].entries()) {
        await (spot ? page.touchscreen.tap(...spot) : page.keyboard.type(key));
        await pass(gaps[i]);
      }
      await page.clock.runFor(pauseMs);
    }

    const given = answersGiven(await page.evaluate<Seen[]>("seen")), stored = inputsOf(box, "quiz");
    assert.deepEqual(
      stored.map((input, i) => `${i} ${input}`).filter((one) => !given.has(one)),
      [],
    );
    assert.ok(stored.length >= 21, `only ${stored.length} answers were stored`);
  },
);
