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
    await terminal.see(/q: quit/);
    await terminal.type("q");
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

/** The blocks of code on a page that are in `language`. */
function blocksOf(page: string, language: string) {
  const text = Deno.readTextFileSync(join(ROOT, page));
  return [...text.matchAll(/^```(\w*)\n([^]*?)^```/gm)]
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
      assert.equal(await terminal.exit(), 0, `${command}\n${terminal.text}`);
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
