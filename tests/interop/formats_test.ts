import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { GAMES } from "../../games/catalog.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { played, recordingOf, sample, store } from "../recordings.ts";
import { ROOT, Sandbox, until } from "../sandbox.ts";
import { Terminal, terminalTest } from "../terminal.ts";
import { openBrowser } from "./browser.ts";

/** The frame that a recording ends on. */
async function lastFrame(box: Sandbox, file: string) {
  const { stdout } = await box.ok(["replay", file]);
  return tidy(stdout.replace(/Game over! Score.*\n$/, ""));
}

const tidy = (text: string) => text.replace(/ +$/gm, "").trimEnd();

Deno.test("Python's csv module reads exported scores", async () => {
  using box = new Sandbox();
  const names = ['O\'Neil, "Al"', "李", "Zoë; ß", "=1+1", "+1", "-1", "@A1"];
  store(
    box.db,
    names.map((player, seed) => ({ ...played(fury, seed, { player, city: "A, B" }), score: 10 })),
  );
  async function exported(...flags: string[]): Promise<Record<string, string>[]> {
    await box.ok(["scores", "fury", "--output", "scores.csv", ...flags]);
    const read = "import csv, json; print(json.dumps(list(csv.DictReader(" +
      "open('scores.csv', newline='', encoding='utf-8-sig'), strict=True))))";
    return JSON.parse((await box.exec(["python3", "-c", read])).stdout);
  }
  assert.deepEqual(
    (await exported()).map(({ Rank, Name, City, Score }) => [Rank, Name, City, Score]),
    names.map((name, i) => [`${i + 1}`, i < 3 ? name : `'${name}`, "A, B", "110"]),
  );
  assert.deepEqual(JSON.parse((await exported("--all"))[0].Options), fury.options({}));
});

terminalTest("asciinema plays each game's cast to its last frame", async (box) => {
  for (const { id } of GAMES) {
    await box.ok(["export", sample(id), "--output", "game.cast"]);
    const args = ["play", "--speed", 1000, "game.cast"];
    await using terminal = new Terminal(box, args, { program: ["asciinema"] });
    assert.equal(await terminal.ends(), await lastFrame(box, sample(id)));
  }
});

/** Exports a recording as a page, and opens that from its file. */
async function openPage(
  box: Sandbox,
  browser: Awaited<ReturnType<typeof openBrowser>>,
  file: string,
) {
  const path = box.path(`${crypto.randomUUID()}.html`);
  await box.ok(["export", file, "--output", path]);
  const url = pathToFileURL(path).href;
  await browser.send("Page.navigate", { url });
  const screen = async () =>
    tidy(
      await browser.evaluate(
        `[...document.querySelectorAll(".ap-line")].map((line) => line.textContent).join("\\n")`,
      ) ?? "",
    );
  await until(async () => await browser.evaluate("location.href") === url && screen(), "a frame");
  return { url, screen };
}

Deno.test("in Chromium, each game's page plays, pauses and scrubs, and fetches nothing", async () => {
  using box = new Sandbox();
  await using browser = await openBrowser(box);
  const time = () => browser.evaluate("player.getCurrentTime()");
  async function space() {
    for (const type of ["keyDown", "keyUp"]) {
      await browser.send("Input.dispatchKeyEvent", { type, key: " ", code: "Space" });
    }
  }
  async function clickBar(share: number) {
    const { x, y, width, height } = await browser.evaluate(
      `document.querySelector(".ap-bar").getBoundingClientRect().toJSON()`,
    );
    const place = { x: x + width * share, y: y + height / 2, button: "left", clickCount: 1 };
    for (const type of ["mousePressed", "mouseReleased"]) {
      await browser.send("Input.dispatchMouseEvent", { type, ...place });
    }
  }
  const pages = [];
  for (const { id } of GAMES) {
    const { url, screen } = await openPage(box, browser, sample(id));
    pages.push(url);
    const first = await screen();
    await space();
    await until(async () => await screen() !== first, "the page to play");
    await space();
    const paused = await time();
    await new Promise((resolve) => setTimeout(resolve, 100));
    assert.equal(await time(), paused);

    // The player draws this character as a shape, and not as text.
    const last = (await lastFrame(box, sample(id))).replaceAll("┃", " ");
    await clickBar(0.99);
    await until(async () => await screen() === last, `${id}'s last frame`);
    await clickBar(0.5);
    await until(async () => await screen() !== last, "an earlier frame");
    const share = await time() / await browser.evaluate("player.getDuration()");
    assert.ok(Math.abs(share - 0.5) < 0.02, `at ${share}`);
  }
  assert.deepEqual(browser.requests.filter((url) => !url.startsWith("data:")), pages);
  assert.deepEqual(browser.errors, []);
});

Deno.test("in Chromium, markup in a name or a skin is shown as text", async () => {
  using box = new Sandbox();
  await using browser = await openBrowser(box);
  const markup = "</script></title><i id=added>";
  const log = played(flappy, 1, { player: markup, options: { p_skin: markup, width: 5 } });
  const { screen } = await openPage(box, browser, box.write("r.jsonl", recordingOf(log)));
  assert.ok((await screen()).includes(markup));
  assert.ok((await browser.evaluate(`document.querySelector("h1").textContent`)).includes(markup));
  assert.equal(await browser.evaluate(`document.getElementById("added")`), null);
  assert.deepEqual(browser.errors, []);
});

Deno.test("plain sqlite3 answers each query in docs/storage.md", async () => {
  using box = new Sandbox();
  await box.ok(["import", ...GAMES.map(({ id }) => sample(id))]);
  const page = Deno.readTextFileSync(`${ROOT}docs/storage.md`);
  const queries = [...page.matchAll(/```sql\n([^`]+)```/g)];
  assert.equal(queries.length, 4);
  for (const [, query] of queries) {
    const { stdout, stderr } = await box.exec(["sqlite3", "-json", box.db, query]);
    assert.equal(stderr, "");
    assert.deepEqual(JSON.parse(stdout), box.sql(query));
  }
});
