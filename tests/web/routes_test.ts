import assert from "node:assert/strict";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { GAMES } from "../../games/catalog.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { boardOf, boardPieces, boardText, columnsOf } from "../../replays/reports/board.ts";
import { highScoreBatches } from "../../replays/store/boards/score-batches.ts";
import { Database } from "../../replays/store/db/database.ts";
import { importSession, played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { replayDataOf, Server, textOf } from "./server.ts";

const MARKUP = '"><script>alert(1)</script>';

/** `fetch` does not let a caller choose Host, keep ".." in a path, or see a body's encoding. */
async function rawGet(url: string, path: string, headers = {}) {
  const sent = request(url, { path, headers, agent: false }).end();
  const [response] = await once(sent, "response") as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

async function rawStatus(url: string, path: string, headers = {}) {
  return (await rawGet(url, path, headers)).status;
}

Deno.test("a download that is read in batches is the whole board", () => {
  using box = new Sandbox();
  store(box.db, [1, 2, 3, 4].map((seed) => played(flappy, seed)));
  using db = new Database(box.db, "write");
  importSession(db, flappy, played(flappy, 5, { city: "Leeds" }));
  for (const filter of [{}, { imported: false }, { untilMs: 0 }]) {
    for (const format of ["csv", "json"]) {
      const { kinds, batches } = highScoreBatches(db, "flappy", filter, 2);
      const board = { rows: [], columns: columnsOf(flappy, filter, kinds) };
      assert.equal(
        [...boardPieces(board, format, true, batches)].join(""),
        boardText(boardOf(db, flappy, filter), format, true),
      );
    }
  }
});

Deno.test("the server's pages", async (t) => {
  using box = new Sandbox();
  const flight = played(flappy, 1, { player: MARKUP }), forged = played(flappy, 2);
  forged.draws[0][5]++;
  store(box.db, [flight, forged, played(fury, 3, { player: "=1+1", city: MARKUP })]);
  await using server = await Server.start(box);
  const guest = server.visitor();

  await t.step("it listens on this machine alone, and says when its port is taken", async () => {
    assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
    await box.fails(2, /using that port/, ["serve", "--port", new URL(server.url).port]);
  });

  await t.step("every page has a strict policy, and keeps users' text as text", async () => {
    const routes = GAMES.flatMap(({ id }) => [`play/${id}`, `scores/${id}`]);
    await guest.post("", { name: MARKUP });
    for (const route of ["", `sessions/${flight.id}`, ...routes]) {
      const { status, headers, text } = await guest.get(route);
      assert.equal(status, 200, route);
      assert.match(
        headers.get("Content-Security-Policy")!,
        /^default-src 'none'; script-src 'self';/,
      );
      assert.doesNotMatch(headers.get("Content-Security-Policy")!, /unsafe|\*/);
      assert.equal(headers.get("X-Content-Type-Options"), "nosniff");
      assert.doesNotMatch(text, /<script>alert|(src|href)="(https?:)?\//, route);
    }
    assert.match((await guest.get("")).text, /&lt;script>alert/);
  });

  await t.step("a leaderboard links its replays, and downloads as `scores` writes it", async () => {
    const { text } = await guest.get("scores/flappy");
    assert.ok(text.includes(`href="../sessions/${flight.id}"`));
    assert.match(textOf((await guest.get("scores/oregon")).text), /No scores yet/);
    for (const file of ["fury.csv", "flappy.json"]) {
      await box.ok(["scores", file.split(".")[0], "--output", file]);
      assert.equal((await guest.get(`scores/${file}`)).text, Deno.readTextFileSync(box.path(file)));
    }
  });

  await t.step("a body is gzipped only for a client that accepts that", async () => {
    for (const route of ["login", "scores/flappy.csv", "assets/game-flappy.js"]) {
      const { text, headers } = await guest.get(route);
      assert.match(headers.get("Vary")!, /Accept-Encoding/);
      for (const [accepted, used] of [["br, gzip", "gzip"], ["identity"], ["gzip;q=0"]]) {
        const reply = await rawGet(server.url, `/${route}`, { "Accept-Encoding": accepted });
        assert.equal(reply.headers["content-encoding"], used);
        assert.equal((used ? gunzipSync(reply.body) : reply.body).toString(), text, route);
      }
    }
    const headers = { "If-None-Match": (await guest.get("assets/style.css")).headers.get("ETag")! };
    assert.equal(await rawStatus(server.url, "/assets/style.css", headers), 304);
  });

  await t.step("every challenge that is listed has a page", async () => {
    const { text } = await guest.get("challenges");
    const routes = [...text.matchAll(/href="(challenges\/[^"]+)"/g)].map(([, route]) => route);
    for (const route of routes) assert.equal((await guest.get(route)).status, 200, route);
    assert.equal(routes.length, 3);
  });

  await t.step("a replay holds the session, and says if it does not verify", async () => {
    assert.deepEqual(
      replayDataOf((await guest.get(`sessions/${flight.id}`)).text).log.inputs,
      flight.inputs,
    );
    const { log, mismatch } = replayDataOf((await guest.get(`sessions/${forged.id}`)).text);
    assert.deepEqual([log.steps, log.score], [0, null]);
    assert.match(mismatch.lines[0], /^It does not verify/);
  });

  await t.step("an unknown address gets a helpful page, and never a file", async () => {
    for (
      const route of ["nowhere", "play/chess", "sessions/last", "sessions/0", "scores/fury.xml"]
    ) {
      const { status, text } = await guest.get(route);
      assert.equal(status, 404, route);
      assert.match(text, /Back to the games/);
    }
    for (const path of ["/assets/../deno.json", "/assets/..%2Fdeno.json", "/reprise.db", "/%"]) {
      assert.equal(await rawStatus(server.url, path), 404, path);
    }
  });

  await t.step("another site's name or page is refused", async () => {
    assert.equal(await rawStatus(server.url, "/", { Host: "localhost:1" }), 200);
    assert.equal(await rawStatus(server.url, "/", { Host: "elsewhere.example" }), 403);
    for (const origin of ["http://elsewhere.example", "null", "http://127.0.0.1:1"]) {
      assert.equal((await guest.post("", { name: "Eve" }, origin)).status, 403);
      const socket = await guest.socket("play/fury", {}, { Origin: origin });
      await socket.closed;
      assert.deepEqual(socket.heard, []);
    }
  });

  await t.step(
    "a guest's cookies are out of scripts' reach, and a bad name is refused",
    async () => {
      const { headers } = await server.visitor().post("", { name: "Zoë" });
      assert.equal(headers.getSetCookie().length, 2);
      for (const cookie of headers.getSetCookie()) assert.match(cookie, /HttpOnly; SameSite=Lax/);
      for (const name of [" ", "a\x1b[2J", "x".repeat(200)]) {
        assert.equal((await guest.post("", { name })).status, 400, name);
      }
      assert.equal((await guest.post("", { name: "x".repeat(5000) })).status, 413);
    },
  );

  await t.step(
    "a play page, with all that it loads, is one game, under 100 KB gzipped",
    async () => {
      for (const { id } of GAMES) {
        const page = (await guest.get(`play/${id}`)).text;
        const assets = [...page.matchAll(/"\.\.\/(assets\/[^"]+)"/g)].map(([, path]) => path);
        assert.equal(assets.length, 2);
        let bytes = gzipSync(page).length;
        let code = "";
        for (const path of assets) {
          const { text } = await guest.get(path);
          bytes += gzipSync(text).length;
          code += text;
        }
        assert.equal(code.includes("Fort Laramie"), id === "oregon", id);
        assert.equal(code.includes("sum(checkerboard)"), id === "flappy", id);
        assert.ok(bytes > 20_000 && bytes < 100_000, `${id}: ${bytes}`);
      }
    },
  );
});
