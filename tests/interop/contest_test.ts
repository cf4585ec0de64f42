// Runs the commands of docs/organisers/contest.md as they are written, with bubblewrap and Python.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";

const PAGE = Deno.readTextFileSync(`${ROOT}docs/organisers/contest.md`);
const blocks = (language: string) =>
  [...PAGE.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))].map(([, text]) =>
    text
  );

Deno.test("the teacher's page leads from a folder of entries to a published table", async () => {
  using box = new Sandbox();
  const [python] = blocks("python");
  box.write("entries/ann.py", python);
  box.write(
    "entries/bob.ts",
    `export default () => (_, ask) => ask.id === "place" ? "random" : "Z0"`,
  );
  box.write("entries/cy/main.py", `open("weights.json")\n${python}`);
  box.write("entries/cy/weights.json", "[]");
  box.write("entries/dee.py", "import no_such_module");
  box.write("entries/README.md", "Hand in by Friday.");
  const commands = blocks("sh").join("").replaceAll("--rounds 200", "--rounds 4");
  const script = `reprise() { ${REPRISE.map((word) => `'${word}'`).join(" ")} "$@"; }\n${commands}`;
  const { code, stdout, stderr } = await box.exec(["sh", "-ec", script], { deadlineMs: 180_000 });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /README\.md[^]*dee: [^]*no_such_module/);
  assert.match(stdout, /Day 1: duel, 4 rounds, 24 games[^]*3 {2}bob +0\.0% .* 16 +16\n/);
  assert.match(box.read("day-1.csv"), /\n3,bob,0,/);
  const pages = globSync("public/challenges/day-1/**/*.html", { cwd: box.dir });
  assert.ok(pages.some((page) => box.read(page).includes("no_such_module")), pages.join());
  assert.deepEqual(box.sql("SELECT count(*) n FROM entry_games", box.path("contest-backup.db")), [
    { n: 24 },
  ]);
});
