import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import npmManifest from "../../package.json" with { type: "json" };
import { oneAnswerGame, useNewProject } from "../projects.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { KEYS, Terminal } from "../terminal.ts";
import { NETWORK } from "./registry.ts";

async function succeed(box: Sandbox, ...command: string[]) {
  const { code, stdout, stderr } = await box.exec(command, { env: NETWORK, deadlineMs: 600_000 });
  assert.equal(code, 0, `${command.join(" ")}\n${stderr}`);
  return stdout.trim();
}

/** A copy of the project, so that no installer can write to the real one. */
function copyProject(box: Sandbox) {
  const copy = box.path("my games/reprise");
  cpSync(ROOT, copy, { recursive: true, filter: (path) => path !== join(ROOT, ".git") });
  return copy;
}

/** Uses the `reprise` that is installed under `prefix`, from a folder of someone else's. */
async function use(prefix: string, env: Record<string, string> = {}) {
  using box = new Sandbox();
  Object.assign(box.env, env);
  box.env.PATH = `${prefix}/bin:${box.env.PATH}`;
  const reprise = (...args: string[]) => succeed(box, "reprise", ...args);
  const json = async (...args: string[]) => JSON.parse(await reprise(...args, "--json"));
  box.write("deno.json", '{ "imports": { "commander": "./not-ours.ts" } }');
  box.write("package.json", '{ "type": "commonjs" }');
  assert.equal(await reprise("--version"), manifest.version);

  await using terminal = new Terminal(box, ["flappy", "--set", "speed_v=200"], {
    program: ["reprise"],
  });
  await terminal.answer("Ready?", "");
  // A stall on a busy machine pauses the game.
  if ((await terminal.see(/q: quit|PAUSED/)).includes("PAUSED")) await terminal.type(KEYS.ctrlC);
  assert.match(await terminal.ends(), /Replay it: reprise replay/);

  const played = await json("oregon", "--seed", "7", "--bot", "best", "--headless");
  assert.deepEqual(await json("replay", "last", "--headless"), played);
  await reprise("scores", "oregon", "--all", "--output", "scores.csv");
  assert.ok(box.read("scores.csv").includes(played.id));
  await reprise("export", "last", "--output", "game.html");
  assert.match(box.read("game.html"), /Take over/);

  box.write(
    "my bot.ts",
    `import { type Bot, flappy } from "reprise";
    export default (() => () => flappy.id === "flappy" ? "wait" : "?") satisfies Bot;`,
  );
  const { bots } = await json("eval", "flappy", "--bot", "my bot.ts", "--seeds", "1..3");
  assert.deepEqual(bots[0].endings, { crashed: 3 });
  assert.ok((await json("bench", "flappy")).simulate.perSecond > 0);
  assert.equal((await box.exec(["reprise", "verify", "no-such.jsonl"])).code, 2);

  box.write("rogue/deno.json", '{ "imports": { "rot-js": "npm:rot-js@2.2.1" } }');
  box.write("rogue/game.ts", oneAnswerGame('import { DIRS } from "rot-js";', "DIRS[8].length"));
  assert.equal((await json("play", "rogue/game.ts", "--bot", "random", "--headless")).score, 8);
  await useNewProject(box, ["reprise"], NETWORK);
  assert.match(box.read("far/away/it's here/deno.json"), /"play": "reprise play /);
}

Deno.test("package.json has deno.json's version, and no dependencies of its own", () => {
  assert.equal(npmManifest.version, manifest.version);
  assert.deepEqual(Object.keys(npmManifest).filter((key) => /dependencies/i.test(key)), []);
});

const LAUNCHER = join(ROOT, npmManifest.bin.reprise);

Deno.test("npm's command passes signals on, and ends as reprise does", async () => {
  using box = new Sandbox();
  for (const [signal, code] of [["SIGTERM", 143], ["SIGINT", 130], ["hang-up", 129]] as const) {
    await using terminal = new Terminal(box, ["oregon"], { program: [LAUNCHER] });
    await terminal.answer("No refunds", "no");
    await terminal.see("How good a shot");
    if (signal === "hang-up") assert.equal(await terminal.hangUp(), code);
    else {
      await terminal.signal(signal);
      assert.match(await terminal.ends(code), /Continue it/);
    }
  }
  assert.deepEqual(box.sql("SELECT steps FROM sessions"), Array(3).fill({ steps: 1 }));
});

Deno.test("npm's command says when there is no Deno, and finds npm's own on Windows", async () => {
  using box = new Sandbox();
  const node = await succeed(box, "node", "--print", "process.execPath");
  const env = { PATH: box.dir };
  const missing = await box.exec([node, LAUNCHER, "--version"], { env });
  assert.match(missing.stderr, /^reprise: it needs Deno, .*npm install --global deno\n$/);
  assert.equal(missing.code, 2);

  box.write("windows.cjs", 'Object.defineProperty(process, "platform", { value: "win32" });');
  Deno.mkdirSync(box.path("node_modules/deno"), { recursive: true });
  Deno.symlinkSync(Deno.execPath(), box.path("node_modules/deno/deno.exe"));
  const found = await box.exec([node, "-r", "./windows.cjs", LAUNCHER, "--version"], { env });
  assert.equal(found.stdout, `${manifest.version}\n`);
});

Deno.test("npm installs a working reprise from a tarball", async () => {
  using box = new Sandbox();
  const project = copyProject(box), prefix = box.path("my tools");
  const tarball = await succeed(box, "npm", "pack", "--silent", project);
  await succeed(box, "npm", "install", "--global", "--offline", "--prefix", prefix, `./${tarball}`);
  Deno.removeSync(project, { recursive: true });
  await use(prefix);
});

Deno.test("npm installs a working reprise from a git URL", async () => {
  using box = new Sandbox();
  const project = box.path("clone"), prefix = box.path("my tools");
  Deno.renameSync(copyProject(box), project);
  const git = ["git", "-C", project, "-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await succeed(box, ...git, "init");
  await succeed(box, ...git, "add", ".");
  await succeed(box, ...git, "commit", "--message", "All");
  const url = `git+${pathToFileURL(project)}`;
  await succeed(box, "npm", "install", "--global", "--offline", "--prefix", prefix, url);
  Deno.removeSync(project, { recursive: true });
  await use(prefix);
});

Deno.test("deno installs a working reprise from a clone, and leaves its lock file alone", async () => {
  using box = new Sandbox();
  const project = copyProject(box), prefix = box.path("my tools");
  // From an empty cache, the installer fetches only the packages that it sees imported.
  const DENO_DIR = box.env.DENO_DIR = box.path("cache");
  await succeed(
    box,
    "deno",
    "install",
    "--global",
    "--root",
    prefix,
    "-A",
    "--name",
    "reprise",
    "--config",
    `${project}/deno.json`,
    `${project}/cli/main.ts`,
  );
  await use(prefix, { DENO_DIR });
  assert.equal(
    Deno.readTextFileSync(`${project}/deno.lock`),
    Deno.readTextFileSync(`${ROOT}/deno.lock`),
  );
});

Deno.test("another Deno project imports the library, with its types", async () => {
  using box = new Sandbox();
  copyProject(box);
  box.write("app/deno.json", '{ "links": ["../my games/reprise"] }');
  box.write(
    "app/main.ts",
    `import { flappy, openStore, play } from "@reprise/reprise";
    const session = play(flappy, { seed: 42 });
    while (!session.outcome) session.answer(session.view().high < 9 ? "flap" : "wait");
    using store = openStore(Deno.args[0]);
    store.save(session);
    console.log(session.outcome.score);`,
  );
  const score = await succeed(box, "deno", "run", "--check", "-A", "app/main.ts", box.db);
  assert.equal(String((await box.json(["replay", "last", "--headless"])).score), score);
});
