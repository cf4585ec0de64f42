import assert from "node:assert/strict";
import { Hono } from "hono";
import { identifyVisitor } from "../../cli/web/server/cookies.ts";
import type { AppEnv } from "../../cli/web/server/guard.ts";
import type { Visitor } from "../../cli/web/visitor.ts";
import { startLogin } from "../../replays/store/club/logins.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { Sandbox } from "../sandbox.ts";

/** Makes one request to a server of the database at `path`, and keeps its cookies in `jar`. */
async function visit(jar: Map<string, string>, path: string, { logIn = "", url = "" } = {}) {
  using db = new Database(path, "write");
  const app = new Hono<AppEnv>().use((c, next) => {
    c.set("publicUrl", url ? new URL(url) : undefined);
    return next();
  }, identifyVisitor(db)).get("/", (c) => {
    if (logIn) c.var.cookies.write("login", loginOf(db, logIn));
    return c.json(c.var.visitor);
  });
  const Cookie = [...jar].map((pair) => pair.join("=")).join("; ");
  const response = await app.request("/", { headers: { Cookie } });
  const set = response.headers.getSetCookie();
  for (const [, name, value] of set.map((cookie) => /^(\w+)=([^;]*)/.exec(cookie)!)) {
    if (value) jar.set(name, value);
    else jar.delete(name);
  }
  return { ...await response.json() as Visitor, set };
}

function loginOf(db: Database, name: string) {
  const account = { name, city: "Red", password: "no hash" };
  register(db, account);
  return startLogin(db, account)!;
}

Deno.test("two servers on one machine keep their own logins, even if a file moves", async () => {
  using box = new Sandbox();
  const jar = new Map<string, string>();
  const [a, b, moved] = ["a.db", "b.db", "moved.db"].map((name) => box.path(name));
  await visit(jar, a, { logIn: "Ann" });
  await visit(jar, b, { logIn: "Bob" });
  assert.equal((await visit(jar, a)).player?.name, "Ann");
  assert.equal((await visit(jar, b)).player?.name, "Bob");
  Deno.renameSync(a, moved);
  assert.equal((await visit(jar, moved)).player?.name, "Ann");
});

Deno.test("under a prefix, an older version's login is kept and leaves the rest of the host", async () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  const jar = new Map([["reprise_login", loginOf(db, "Ann")], ["reprise_guest", "old"]]);
  const url = "https://club.example/games/";
  const first = await visit(jar, box.db, { url });
  const kept = first.set.filter((cookie) => !cookie.includes("Max-Age=0"));
  assert.deepEqual(kept.map((cookie) => /Path=\/games;.*Secure/.test(cookie)), [true, true]);
  assert.ok(!jar.has("reprise_login"));
  jar.delete("reprise_guest");
  const second = await visit(jar, box.db, { url });
  assert.deepEqual([second.player?.name, second.guest, second.set], ["Ann", first.guest, []]);
});
