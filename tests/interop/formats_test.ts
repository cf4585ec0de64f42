import assert from "node:assert/strict";
import { GAMES } from "../../games/catalog.ts";
import { fury } from "../../games/fury/fury.ts";
import { played, sample, store } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { Terminal, terminalTest } from "../terminal.ts";

/** The frame that a recording ends on. */
async function lastFrame(box: Sandbox, file: string) {
  const { stdout } = await box.ok(["replay", file]);
  return tidy(stdout.replace(/Game over! .*\n$/, ""));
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
    const verdict = id === "duel" ? "\n best (seat 0) wins." : "";
    assert.equal(
      await terminal.ends(),
      await lastFrame(box, sample(id)) + verdict,
    );
  }
});

Deno.test("plain sqlite3 answers each query in docs/reference/storage.md", async () => {
  using box = new Sandbox();
  await box.ok(["import", ...GAMES.map(({ id }) => sample(id))]);
  const page = Deno.readTextFileSync(`${ROOT}docs/reference/storage.md`);
  const queries = [...page.matchAll(/```sql\n([^`]+)```/g)];
  assert.equal(queries.length, 5);
  for (const [, query] of queries) {
    const { stdout, stderr } = await box.exec(["sqlite3", "-json", box.db, query]);
    assert.equal(stderr, "");
    // The samples are in no contest, and sqlite3 prints nothing for no rows.
    if (query.includes("entry_games")) assert.equal(stdout, "");
    else assert.deepEqual(JSON.parse(stdout), box.sql(query));
  }
});

Deno.test("pandas loads exported transitions, as docs/organisers/sharing.md shows", async () => {
  using box = new Sandbox();
  await box.ok(["import", ...GAMES.map(({ id }) => sample(id))]);
  await box.ok(["export", "--all", "--format", "transitions", "--output", "steps.jsonl"]);
  const [, recipe] = /```python\n([^`]+)```/.exec(
    Deno.readTextFileSync(`${ROOT}docs/organisers/sharing.md`),
  )!;
  const { stdout, stderr } = await box.exec([
    Deno.env.get("GYMNASIUM_PYTHON") ?? "python3",
    "-c",
    `${recipe}
print(totals.reset_index().sort_values("session").to_json(orient="records"))
print(flight.high.dtype, len(flight))`,
  ]);
  assert.equal(stderr, "");
  const [totals, flight] = stdout.trimEnd().split("\n");
  // The duel's last answer is the loser's, whose reward is 0.
  const stored = box.sql(
    "SELECT id session, game, steps, iif(game = 'duel', 0, score) reward FROM sessions ORDER BY id",
  );
  assert.deepEqual(JSON.parse(totals), stored.map(({ game: _, ...row }) => row));
  assert.equal(flight, `int64 ${stored.find(({ game }) => game === "flappy")!.steps}`);
});
