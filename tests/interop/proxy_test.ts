import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT, until } from "../sandbox.ts";
import { Server } from "../web/server.ts";
import { browserTest, button, DESKTOP, link } from "./browser.ts";

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

browserTest(
  "a game is played over HTTPS through nginx, set up as documented",
  async (box, open) => {
    const port = freePort(), url = `https://localhost:${port}/games/`;
    await using server = await Server.start(box, "--url", url, "--port", String(freePort()));
    await box.exec([
      "openssl",
      "req",
      "-x509",
      "-newkey",
      "rsa:2048",
      "-nodes",
      "-subj",
      "/CN=localhost",
      "-out",
      "games.example.org.pem",
      "-keyout",
      "games.example.org.key",
    ]);
    const documented = /```nginx\n([^`]+)```/.exec(
      Deno.readTextFileSync(`${ROOT}docs/organisers/server.md`),
    )![1]
      .replace("443", `127.0.0.1:${port}`).replace("8000", server.args.at(-1)!)
      .replaceAll("/etc/ssl", box.dir).replace("location / ", "location /games/ ");
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
      .map((kind) => `${kind}_temp_path ${box.dir};`).join(" ");
    box.write(
      "nginx.conf",
      `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log off; ${folders} ${documented} }`,
    );
    await using _nginx = new Deno.Command("/usr/sbin/nginx", {
      args: ["-p", box.dir, "-c", "nginx.conf", "-e", "stderr"],
    }).spawn();
    await until(() => existsSync(box.path("nginx.pid")), "nginx");

    const page = await open(url, { ...DESKTOP, ignoreHTTPSErrors: true });
    await page.getByLabel(/The leaderboards show it/).fill("Ann");
    await button(page, "Save").click();
    await link(page, "Play FURY").click();
    await button(page, "B4").click();
    await button(page, "B4").waitFor({ state: "detached" });
    assert.deepEqual(box.sql("SELECT player, steps FROM sessions"), [{ player: "Ann", steps: 1 }]);
    const cookies = await page.context().cookies();
    assert.deepEqual(cookies.map(({ secure, httpOnly }) => secure && httpOnly), [true, true]);
    assert.deepEqual(cookies.map(({ path }) => path), ["/games", "/games"]);
  },
);
