import assert from "node:assert/strict";
import { originOf, readContestBot, rereadBot } from "../../bench/bots/contest-bot.ts";
import { withDistinctNames } from "../../bench/bots/distinct-names.ts";
import { readFolder } from "../../bench/bots/folder.ts";
import { splitName } from "../../bench/bots/named.ts";
import { programKind } from "../../bench/bots/program.ts";
import { readBotSpec } from "../../bench/bots/spec.ts";
import { botIdentity } from "../../bench/eval/identity.ts";
import { commandLines } from "../../cli/commands/eval/view-command.ts";
import { crossTableLines, rankingLines } from "../../cli/terminal/ranking.ts";
import { builtInGame } from "../../games/catalog.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { Sandbox } from "../sandbox.ts";

const duel = builtInGame("duel")!;
const unix = { ignore: Deno.build.os === "windows" };
const FIRST = "export default () => (_view, ask) => ask.candidates[0];\n";
/** Shell scripts stand in for entries wherever none has to play, since they cost no process. */
const SCRIPT = "#!/bin/sh\nexit\n";

Deno.test("a folder's entries are found as they were handed in", unix, () => {
  using box = new Sandbox();
  const scripts = [
    ...["ann.sh", "ann/main.sh", "best.sh", "random/x", "Zoe\u0308, O'Neil", "._ann.sh"],
    ...["kim/kim/main.sh", "kim/kim/bot.sh", "kim/__MACOSX/._main.sh", "__MACOSX/x.sh"],
    ...["lee/LEE.sh", "lee/helper.sh", "lee/old/main.sh", "two/a.sh", "two/b.sh"],
  ];
  for (const name of scripts) box.write(`in/${name}`, SCRIPT);
  for (const name of ["README.md", "eve.zip", "list.csv", "kim/report.pdf", "none/a.zip"]) {
    box.write(`in/${name}`, "text");
  }
  box.write("in/wide.sh", new Uint8Array([0xff, 0xfe, 35, 0]));
  Deno.symlinkSync("nowhere", box.path("in/gone"));
  Deno.symlinkSync("../ann.sh", box.path("in/lee/rival.txt"));
  const { bots, leftOut, passedOver } = readFolder(duel, box.path("in"), []);
  assert.deepEqual(
    bots.map(({ player, entry }) => `${player}: ${entry!.main.slice(entry!.folder!.length + 1)}`),
    [
      "Zoë, O'Neil: Zoë_ O'Neil",
      "ann: main.sh",
      "ann.sh: ann.sh",
      "best.sh: best.sh",
      "kim: main.sh",
      "lee: LEE.sh",
      "random (entry): x",
    ],
  );
  assert.throws(() => Deno.lstatSync(`${bots[5].entry!.folder}/rival.txt`), Deno.errors.NotFound);
  assert.deepEqual(leftOut.map(({ name }) => name), ["none", "two", "wide"]);
  assert.match(leftOut.map(({ error }) => error).join(), /unpack a.zip.*a.sh, b.sh.*UTF-16/);
  assert.deepEqual(
    passedOver.map(({ path }) => path.split("/").at(-1)),
    ["._ann.sh", "README.md", "__MACOSX", "eve.zip", "gone", "list.csv"],
  );
});

Deno.test(
  "an entry is known by its own files, wherever and however it is saved",
  unix,
  async () => {
    using box = new Sandbox();
    const identity = (text: string) => botIdentity(readContestBot(duel, text, []));
    box.write("a/kim/main.sh", SCRIPT);
    box.write("a/kim/data/é.txt", "1");
    box.write("b/kim/kim/main.sh", "\ufeff" + SCRIPT.replaceAll("\n", "\r\n"));
    box.write("b/kim/kim/data/e\u0301.txt", "1");
    for (const name of [".DS_Store", "README", "__pycache__/x.pyc"]) {
      box.write(
        `b/kim/${name}`,
        "x",
      );
    }
    const first = await identity(box.path("a/kim"));
    assert.equal(await identity(box.path("b/kim")), first);
    assert.notEqual(await identity(`copycat=${box.path("a/kim")}`), first);
    box.write("a/zed.sh", SCRIPT);
    for (const bot of readFolder(duel, box.path("a"), []).bots) {
      assert.equal(await identity(bot.source!), await botIdentity(bot));
      assert.equal(
        await botIdentity(rereadBot(duel, bot.player, originOf(bot))),
        await botIdentity(bot),
      );
    }
    box.write("a/kim/data/é.txt", "2");
    assert.notEqual(await identity(box.path("a/kim")), first);
    assert.equal(readContestBot(duel, box.path("a/kim/main.sh"), []).player, "kim");
  },
);

Deno.test("NAME=BOT names a bot only where the shell would have run nothing", unix, () => {
  const commands = [
    ...["X=1 sh bot.sh", "X=1 Y='a b' sh bot.sh", "X=1; sh bot.sh", "X=1 exec ./bot", "sh a b=c"],
    ...["X=$(cat n) ./bot", "PATH=bin mybot", "X=1 $PY bot.py", "./bot --x=1", "X=1 pyhton bot.py"],
    ...["X=1 && ./bot", "(X=1 ./bot)", "~/bot x=1", "nosuch --x=1"],
  ];
  for (const command of commands) assert.equal(splitName(command), undefined, command);
  for (
    const [text, name, bot] of [
      ["ann=bot.ts", "ann", "bot.ts"],
      ["ann=sh bot.sh --x=1", "ann", "sh bot.sh --x=1"],
      ["ann='X=1 sh bot.sh'", "ann", "X=1 sh bot.sh"],
      ["Zoë O'Neil=best", "Zoë O'Neil", "best"],
      ["team-1=sh -e bot.sh", "team-1", "sh -e bot.sh"],
    ]
  ) assert.deepEqual(splitName(text), { name, bot });
  assert.throws(() => readBotSpec(duel, "Best=random"), /built-in bot's name/);
});

Deno.test("different bots get different names, and the others keep theirs", unix, () => {
  const players = (...words: string[]) =>
    withDistinctNames(words.map((word) => readBotSpec(duel, word))).map(({ player }) => player);
  assert.deepEqual(
    players("sh x/ann/bot", "sh x/bob/bot", "sh x/kim", "sh x/kim", "best"),
    ["sh ann/bot", "sh bob/bot", "sh kim", "sh kim", "best"],
  );
  assert.deepEqual(players("sh a/x/bot", "sh b/x/bot"), ["sh a/x/bot", "sh b/x/bot"]);
  assert.deepEqual(players("sh b a=1", "sh b a 1"), ["sh b a 1", "sh b a 1"]);
  const long = `sh ${"x".repeat(100)}`;
  assert.deepEqual(players(`${long} b`, `${long} a`).map((name) => name.slice(-3)), ["(2)", "(1)"]);
  assert.deepEqual(players("./best", "best"), ["./best", "best"]);
  assert.throws(() => players("ann=best", "Ann=random"), /two different bots are called/);
});

Deno.test("an entry that cannot move is left out, and gives nobody a win", unix, async () => {
  using box = new Sandbox();
  box.write("in/ann/my, bot.ts", `Deno.readTextFileSync("data.txt");\n${FIRST}`);
  box.write("in/ann/data.txt", "");
  box.write("in/typo.ts", "export default (");
  box.write("in/rude", `#!/bin/sh\r\nwhile read a; do\r\necho '{"input": "no"}'\r\ndone\r\n`);
  box.write("in/README.md", "");
  const args = ["eval", "duel", "--bot", "in", "top=best", "--seeds", "1..2", "--record", "--json"];
  const { stdout, stderr } = await box.ok(args);
  const { games, ranking, leftOut } = JSON.parse(stdout);
  assert.deepEqual([games, ranking.length, ranking[0].name], [4, 2, "top"]);
  assert.deepEqual(leftOut.map(({ name }: { name: string }) => name), ["rude", "typo"]);
  assert.match(
    stderr,
    /Passed over in.README.md\nLeft out rude: .*"no".*\nLeft out typo: .*Syntax.*\(typo\.ts:1\)/,
  );
  const stored = "SELECT player, count(*) AS games FROM seats GROUP BY player";
  assert.deepEqual(box.sql(stored), [{ player: "ann", games: 4 }, { player: "top", games: 4 }]);
});

Deno.test("a file that is nearly an entry gets advice", async () => {
  using box = new Sandbox();
  for (const name of ["hal.py.txt", "ida/Bot.IPYNB"]) box.write(`in/${name}`, "text");
  box.write("in/node.js", `require("readline");`);
  const { stderr } = await box.ok(["eval", "fury", "--bot", "in", "best", "--seeds", 1]);
  assert.match(stderr, /rename hal\.py\.txt to hal\.py\n.*ida: .*export Bot\.IPYNB as a Python/);
  assert.match(stderr, /Left out node: .*no `export default`.*#!\/usr\/bin\/env node/);
  assert.equal(programKind(box.path(box.write("max.pyw", ""))), "python");
});

Deno.test("two seats' files of one name are stored apart", async () => {
  using box = new Sandbox();
  const seats = ["ann", "bob"].flatMap((name, seat) => [
    "--seat",
    `${seat}=${box.write(`${name}/bot.ts`, FIRST)}`,
  ]);
  await box.ok(["duel", ...seats, "--headless"]);
  const players = box.sql("SELECT player FROM seats ORDER BY seat").map(({ player }) => player);
  assert.deepEqual(players, ["ann/bot.ts", "bob/bot.ts"]);
});

Deno.test("a ranking and a cross table fit 80 columns, and lose no bot", () => {
  for (const count of [2, 4, 13, 30, 101]) {
    const names = Array.from({ length: count }, (_, i) => `${"界".repeat(i * 7 % 60)}bot${i}.`);
    const rows = names.map((name, i) => [i + 1, name, "100.0%", "99.9 to 100.0", "1,000,000"]);
    const ranking = rankingLines([">Rank", "Bot", ">Points", "95% interval", ">Won"], rows);
    const cross = crossTableLines(names, () => ({ mean: 1, interval: [0.9, 1] }));
    for (const line of [...ranking, ...cross]) assert.ok(widthOf(line) <= 80, line);
    const joined = ranking.join("").replaceAll(" ", "");
    for (const name of names) assert.ok(joined.includes(name), name);
    assert.equal(cross.join().match(/100(\*|(\.0)? \()/g)!.length, count * (count - 1));
  }
});

Deno.test("a command that is broken to fit still has the same words", unix, async () => {
  using box = new Sandbox();
  const long = "it's a path ".repeat(20);
  const lines = commandLines("", `printf '[%s]' a "${long}" ${"b ".repeat(50)}`);
  for (const line of lines) assert.ok(line.length <= 80, line);
  const { stdout } = await box.exec(["sh", "-c", lines.join("\n")]);
  assert.equal(stdout, `[a][${long}]${"[b]".repeat(50)}`);
});
