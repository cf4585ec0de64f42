// A second JavaScript engine is the real test of determinism.

import assert from "node:assert/strict";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { bundle } from "../../cli/web/bundle.ts";
import { lowerSyntax } from "../../cli/web/compatibility.ts";
import { GAMES } from "../../games/catalog.ts";
import { within } from "../deadline.ts";
import { sample } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { IMITATE_OLD_SAFARI } from "../web/old-safari.ts";
import { WebKit } from "./webkit.ts";

const WORDS = `${ROOT}docs/examples/words.ts`;
const EXPRESSIONS = [
  "speed_v=20 + (time.time() - start_time) ** 0.37 / 3",
  "speed_h=round(4 + (score + high) ** 0.3 / 7, 2)",
  "roll_range=max(5, 9 - score // 3) + score % 2",
];

/** Reads and verifies each recording, and posts each one's last frame, or its fault. */
const script = (recordings: string[]) => `
  import "reprise/cli/web/client/polyfills/methods.ts";
  import "reprise/cli/web/client/polyfills/unicode-sets.ts";
  import { words } from ${JSON.stringify(pathToFileURL(WORDS))};
  import { GAMES } from "reprise/games/catalog.ts";
  import { Cursor } from "reprise/replays/session/cursor.ts";
  import { readRecording } from "reprise/replays/formats/recording.ts";
  import { verify } from "reprise/replays/session/verify.ts";
  async function check(text) {
    const log = await readRecording("recording", [new TextEncoder().encode(text)]);
    const game = [words, ...GAMES].find(({ id }) => id === log.game);
    return verify(game, log)?.step ?? new Cursor(game, log).seek(Infinity).session.frame();
  }
  globalThis.results = Promise.all(${
  JSON.stringify(recordings)
}.map((text) => check(text).catch(String)));
  if (globalThis.document) results.then((all) => fetch("/", { method: "POST", body: JSON.stringify(all) }));`;

const BROWSERS = {
  Chromium: (profile: string) => [
    "chromium",
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    `--user-data-dir=${profile}`,
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Without a debugging port it closes as soon as the page has loaded.
    "--remote-debugging-port=0",
    // Chromium does not start as root with its sandbox on.
    ...process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  ],
  Firefox: (profile: string) => ["firefox-esr", "--headless", "--profile", profile],
};

/** Serves a page that runs `code`. `posted` is the JSON that the page sends back. */
function servePage(code: string) {
  const { promise: posted, resolve } = Promise.withResolvers();
  const host = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "POST") resolve(await request.json());
    const [type, body] = request.url.endsWith(".js")
      ? ["text/javascript", code]
      : ["text/html", '<meta charset="utf-8"><script src="core.js"></script>'];
    return new Response(body, { headers: { "Content-Type": type, "Connection": "close" } });
  });
  const url = `http://127.0.0.1:${host.addr.port}/`;
  return { url, posted, [Symbol.asyncDispose]: () => host.shutdown() };
}

Deno.test("the bundled core verifies recordings as Deno does", async (t) => {
  using box = new Sandbox();
  const recordings = GAMES.map(({ id }) => Deno.readTextFileSync(sample(id)));
  const flight = ["flappy", "--bot", "simple", ...EXPRESSIONS.flatMap((one) => ["--set", one])];
  for (const play of [flight, ["play", WORDS, "--bot", "random"]]) {
    await box.ok([...play, "--seed", 3, "--max-steps", 3000, "--headless"]);
    recordings.push((await box.ok(["export", "last"])).stdout);
  }
  assert.ok(recordings[GAMES.length].split("\n").length > 100);
  const forged = recordings[1].replace(/"seed":\d+/, '"seed":987');
  const code = await lowerSyntax(await bundle(script([...recordings, forged])));
  await import(pathToFileURL(box.path(box.write("core.js", code))).href);
  const expected = await Reflect.get(globalThis, "results");
  assert.deepEqual(expected.map(Array.isArray), [...recordings.map(() => true), false]);
  assert.equal(expected.at(-1), 0);

  for (const [name, command] of Object.entries(BROWSERS)) {
    await t.step(name, async () => {
      await using page = servePage(code);
      Deno.mkdirSync(box.path(name));
      await using browser = new Deno.Command("timeout", {
        args: ["120", ...command(box.path(name)), page.url],
        env: box.env,
        stdout: "null",
        stderr: "null",
      }).spawn();
      assert.deepEqual(
        await within(Promise.race([page.posted, browser.status]), "the results"),
        expected,
      );
    });
  }

  await t.step("WebKit, without what Safari 16.4 lacks", async () => {
    await using page = servePage(IMITATE_OLD_SAFARI + code);
    await using browser = await WebKit.start(box);
    await browser.goto(page.url);
    assert.deepEqual(await within(page.posted, "the results"), expected);
  });
});
