import assert from "node:assert/strict";
import { sample } from "../recordings.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { KEYS, Terminal } from "../terminal.ts";
import { Visitor } from "../web/server.ts";
import { NETWORK } from "./registry.ts";

/** reprise under the Deno that `variable` names. It shares the packages, and no compiled code. */
async function under(box: Sandbox, variable: string, version: string) {
  const deno = Deno.env.get(variable);
  assert.ok(deno, `set ${variable} to the path of Deno ${version}, as .ci/run does`);
  Deno.mkdirSync(box.path("cache"));
  Deno.symlinkSync(`${box.env.DENO_DIR}/npm`, box.path("cache/npm"));
  box.env.DENO_DIR = box.path("cache");
  assert.ok((await box.exec([deno, "--version"])).stdout.startsWith(`deno ${version} `));
  return [deno, "run", "--cached-only", ...REPRISE.slice(2)];
}

Deno.test("the oldest Deno that runs reprise verifies the samples, and plays", async () => {
  using box = new Sandbox();
  const program = await under(box, "OLDEST_DENO", "2.8.0");
  const json = async (...args: string[]) => {
    const { code, stdout, stderr } = await box.exec([...program, ...args, "--json"]);
    assert.equal(code, 0, stderr + stdout);
    return JSON.parse(stdout);
  };
  const samples = ["flappy", "fury", "oregon"].map(sample);
  assert.deepEqual(await json("verify", ...samples), { verified: 3, failed: [] });
  assert.equal((await json("import", ...samples)).added, 3);

  box.write(
    "third.js",
    `import { fromGenerator } from "reprise";
    function* play() {
      yield { id: "go", prompt: "Go?", kind: "choice", choices: ["yes"] };
      return { ending: "done", score: 1 / 3 };
    }
    export default {
      id: "third", rules: 1, options: () => ({}), render: () => [],
      start: () => fromGenerator(play(), { view: () => ({}), checkpoint: () => ({ part: 1 / 3 }) }),
    };`,
  );
  assert.equal((await json("play", "third.js", "--bot", "random", "--headless")).score, 1 / 3);

  await using term = new Terminal(box, ["fury", "--level", "hard"], { program });
  await term.answer("Your shot", "b4");
  await term.see("B4: ");
  await term.type(KEYS.ctrlC);
  await term.ends();
  assert.deepEqual(await json("verify", "--all", "--game", "third.js"), {
    verified: 5,
    failed: [],
  });
});

Deno.test("serve warns of an SQLite that can damage its log, and still serves", async () => {
  using box = new Sandbox();
  const serve = ["serve", "--port", 0];
  await using current = new Terminal(box, serve, { columns: 200 });
  assert.doesNotMatch(await current.see("http://"), /Warning/);
  const program = await under(box, "OLDEST_DENO", "2.8.0");
  // This Deno downloads its own bundler.
  await using old = new Terminal(box, serve, { program, columns: 200, env: NETWORK });
  await old.see(/Warning: the SQLite in Deno 2.8.0 .* Upgrade to Deno 2.9.1 or later/);
  const [url] = /http:\S+\//.exec(await old.see(/http:\S+\//))!;
  await using game = await new Visitor(url).play("fury");
  assert.equal((await game.answer("b4")).steps, 1);
});

Deno.test("an older Deno is told in one line which it should be", async () => {
  using box = new Sandbox();
  const program = await under(box, "TOO_OLD_DENO", "2.4.0");
  assert.deepEqual(await box.exec([...program, "--version"]), {
    code: 2,
    stdout: "",
    stderr: "reprise: it needs Deno 2.9.1 or later, and this is Deno 2.4.0.\n",
  });
});
