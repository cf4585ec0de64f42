// Runs the commands of the README and the walk-throughs as they are written, as a newcomer would:
// in a new copy of the project, with an empty home. contest_test.ts and cluster_test.ts do the same
// for their pages.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT, Sandbox } from "../sandbox.ts";
import { KEYS, Terminal } from "../terminal.ts";
import { NETWORK } from "./registry.ts";

/** What a person does in each command that waits for one. */
const INTERACTIVE: [RegExp, (terminal: Terminal) => Promise<void>][] = [
  [/main\.ts flappy/, async (terminal) => {
    await terminal.answer("Ready?", "");
    await terminal.seeInFlight(/q: quit/);
  }],
  [/^reprise$/, async (terminal) => {
    await terminal.see(/Oregon/);
    await terminal.type("q");
  }],
  [/^reprise replay/, async (terminal) => {
    await terminal.see(/Score: \d+ \(\d+ steps\)/);
  }],
  [/^reprise serve/, async (terminal) => {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await terminal.see(/Serving on .*\d\//))!;
    const response = await fetch(url, { signal: AbortSignal.timeout(60_000) });
    assert.match(await response.text(), /<h1/);
    await terminal.type(KEYS.ctrlC);
  }],
  [/^deno task play/, async (terminal) => {
    await terminal.see(/Step \d+/);
    await terminal.type(KEYS.ctrlD);
  }],
];

const textOf = (page: string) => Deno.readTextFileSync(join(ROOT, page));

/** The blocks of code on a page that are in `language`. */
function blocksOf(page: string, language: string) {
  return [...textOf(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);
}

const commandsOf = (block: string) =>
  block.replaceAll("\\\n", "").split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim())
    .filter(Boolean);

/** A copy of the project, in a folder that is also the home. */
function newClone() {
  const box = new Sandbox();
  cpSync(ROOT, box.dir, { recursive: true, filter: (path) => path !== join(ROOT, ".git") });
  delete box.env.REPRISE_DB;
  Object.assign(box.env, NETWORK, { PATH: `${box.path(".deno/bin")}:${box.env.PATH}` });
  return box;
}

/** Runs commands in order, as in one shell, and returns what they printed. All must succeed. */
async function runAll(box: Sandbox, commands: string[]) {
  let setup = "", output = "";
  for (const command of commands) {
    const [, interact] = INTERACTIVE.find(([pattern]) => pattern.test(command)) ?? [];
    if (/^(cd|export) /.test(command)) {
      setup += `${command}\n`;
    } else if (interact) {
      // A server under test listens on loopback, on any free port.
      const local = command.replace("0.0.0.0", "127.0.0.1").replace(
        /^reprise serve/,
        "$& --port 0",
      );
      await using terminal = new Terminal(box, [`${setup}exec ${local}`], {
        program: ["sh", "-ec"],
      });
      await interact(terminal);
      const code = command.startsWith("reprise serve") ? 130 : 0;
      assert.equal(await terminal.exit(), code, `${command}\n${terminal.text}`);
    } else {
      const result = await box.exec(["sh", "-ec", setup + command], { deadlineMs: 300_000 });
      assert.equal(result.code, 0, `${command}\n${result.stdout}${result.stderr}`);
      output += result.stdout;
    }
  }
  return output;
}

const [START, ...WAYS_IN] = blocksOf("README.md", "sh").map(commandsOf);

Deno.test("the README's commands work, for each kind of reader", async () => {
  using box = newClone();
  // .ci/run runs the project's own tests.
  await runAll(box, START.filter((command) => command !== "deno task test"));
  const outputs = [];
  for (const commands of WAYS_IN) outputs.push(await runAll(box, commands));
  const [, author, botWriter, organiser] = outputs;
  assert.match(box.read("scores.csv"), /^\W?Rank,/i);
  assert.match(author, /OK: \d+ tests? passed/);
  assert.match(botWriter, /1 +\S*fury-bot\.ts/);
  assert.match(organiser, /Week 1/);
});

/** A clone in which the README's last step has installed `reprise`. */
async function installedClone() {
  const box = newClone();
  await runAll(box, START.slice(-1));
  return box;
}

Deno.test("the organiser's walk-through works", async () => {
  using box = await installedClone();
  const page = "docs/organisers/club.md";
  for (const [, name, text] of textOf(page).matchAll(/`([\w.]+)`:\n\n```csv\n([^]*?)```/g)) {
    box.write(name, text);
  }
  await runAll(box, blocksOf(page, "sh").flatMap(commandsOf));
  assert.match(box.read("passwords.csv"), /Ann Berg,Leeds,\S+/);
  assert.match(box.read("public/challenges/week-1.html"), /Week 1/);
  assert.deepEqual(
    box.sql("SELECT name FROM players ORDER BY name", box.path("club.db")).map(({ name }) => name),
    ["Ann Berg", "Ben Okoro", "Cleo Diaz", "Emil Roth", "Fina Koch"],
  );
});

Deno.test("the bot writer's walk-through works, and prints the reports that it shows", async () => {
  using box = await installedClone();
  const page = "docs/bots/bots.md";
  box.write("bot.ts", blocksOf(page, "ts")[0]);
  box.write("bot.py", blocksOf(page, "python")[0]);
  const inline = [...textOf(page).matchAll(/and run `(reprise .*?)`/g)].map((match) => match[1]);
  const output = await runAll(box, [...blocksOf(page, "sh").flatMap(commandsOf), ...inline]);
  assert.match(output, /1 +bot\.ts[^]*1 +bot\.py/);
  assert.doesNotMatch(output, /Forfeits\n +\S+: /);
  const reports = blocksOf(page, "text").filter((block) => /^\w+, seeds/.test(block));
  assert.equal(reports.length, 2);
  for (const report of reports) assert.ok(output.includes(report.split("…")[0]), output);
});

Deno.test("the author's walk-through works, and prints what it shows after each edit", async () => {
  using box = await installedClone();
  const page = "docs/authors/your-own-game.md";
  const [start, ...rest] = blocksOf(page, "sh").map(commandsOf);
  const inProject = (commands: string[]) => runAll(box, ["cd lantern", ...commands]);
  await runAll(box, start);
  await inProject(rest.flat());
  assert.match(box.read("lantern/site/index.html"), /Lantern/);

  /** Runs the commands of the page's console blocks while a file of the project is edited. */
  async function withEdit(file: string, before: string, after: string, blocks: string[]) {
    const original = box.read(`lantern/${file}`);
    assert.ok(original.includes(before), before);
    box.write(`lantern/${file}`, original.replace(before, () => after));
    for (const session of blocks.join("").split(/^\$ /m).slice(1)) {
      const [command, ...shown] = session.trimEnd().split("\n");
      if (command.startsWith("deno task play")) continue;
      const { stdout, stderr } = await box.exec(["sh", "-c", `cd lantern && ${command}`]);
      // Ids and times differ from run to run.
      const plain = (text: string) => text.replace(/[\da-f]{8}[\da-f-]*/g, "ID");
      for (const line of shown.filter((line) => line !== "…")) {
        assert.ok(plain(stdout + stderr).includes(plain(line)), `${line}\n${stdout}${stderr}`);
      }
    }
    box.write(`lantern/${file}`, original);
  }

  const [crash, verify, script, test, testAll] = blocksOf(page, "console");
  const [fixed, broken] = blocksOf(page, "diff")[0].split("\n").map((line) => line.slice(1));
  await withEdit("actions.ts", fixed, broken, [crash, verify, script]);
  await withEdit("things.ts", "EMBER_POINTS = 500", "EMBER_POINTS = 600", [test]);
  await withEdit("things.ts", "MOTH_OIL = 12", "MOTH_OIL = 15", [testAll]);
});
