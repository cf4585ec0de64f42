import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { table, wrappedTable } from "../../cli/terminal/table.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { fullName } from "../../replays/session/names.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { Sandbox } from "../sandbox.ts";
import { Terminal, terminalTest } from "../terminal.ts";

const LOST = "Z9\n".repeat(15);

Deno.test("added players get passwords that log in, and adding again changes none", async () => {
  using box = new Sandbox();
  box.write("bad.csv", "Name,City\nCy,Hull\nDi,\n");
  await box.fails(2, /bad.csv:3/, ["players", "add", "bad.csv"]);
  box.write("7b.csv", "\ufeffName;City\r\nAnn;Leeds\r\n\r\n=Bo;York\r\nANN;leeds\r\n");
  await box.ok(["players", "add", "7b.csv", "-o", "slips.csv"]);
  const slips = box.read("slips.csv");
  const [, old] = /^\ufeffName,City,Password\r\nAnn,Leeds,(\S+)\r\n'=Bo,York,\S+\r\n$/.exec(slips)!;
  assert.equal(Deno.statSync(box.path("slips.csv")).mode! & 0o777, 0o600);
  await box.fails(2, /may hold passwords/, ["players", "add", "7b.csv", "-o", "slips.csv"]);
  const { added, known } = await box.json(["players", "add", "ann, leeds", "Cy", "--city", "7B"]);
  assert.deepEqual([added.map(fullName), known.map(fullName)], [["Cy, 7B"], ["ann, leeds"]]);

  const logIn = async (password: string) =>
    (await box.ok(["fury", "--player", "Ann"], { stdin: `y\n${password}\n` })).stdout;
  assert.match(await logIn(old), /Welcome back, Ann/);
  const { password } = await box.json(["players", "password", "Ann, Leeds"]);
  assert.match(await logIn(old), /Wrong password/);
  assert.match(await logIn(password), /Welcome back, Ann/);
  assert.match((await box.ok(["players", "list"])).stdout, /=Bo +York .* 0 +yes\nAnn .*\nCy /);
});

Deno.test("a rename and a removal outlast importing the same inbox again", async () => {
  using box = new Sandbox();
  const home = ["--db", "inbox/home.db"];
  await box.ok(["fury", ...home], { stdin: `y\n3\nAnn\nLeds\nn\n1\n1\n${LOST}` });
  await box.ok(["fury", ...home], { stdin: `y\n3\nZebedee\nYork\nn\n1\n1\n${LOST}` });
  await box.ok(["import", "inbox"]);
  assert.deepEqual(await box.json(["players", "rename", "ann", "Ann, Leeds"]), {
    name: "Ann",
    city: "Leeds",
    merged: false,
    sessions: 1,
  });
  await box.fails(2, /Did you mean "Zebedee, York"/, ["players", "remove", "Zebede, York"]);
  await box.fails(2, /their 1 session .*\n.*--yes/, ["players", "remove", "Zebedee"]);
  await box.fails(2, /nobody was removed/, ["players", "remove", "Zebedee"], { stdin: "n\n" });
  await box.ok(["players", "remove", "Zebedee"], { stdin: " Y\r\n" });

  const { stdout, stderr } = await box.ok(["import", "inbox"]);
  assert.match(stderr + stdout, /Left out 1 session.*\nAdded 0, extended 0, already here 1/);
  assert.doesNotMatch(box.read("reprise.db"), /zebedee/i);
  assert.match((await box.ok(["scores", "fury"])).stdout, /Imported\n +1 +Ann +Leeds .* 1\n$/);
  assert.deepEqual(await box.json(["scores", "fury", "--no-imported"]), []);
  assert.equal((await box.json(["list", "--player", "ANN,leeds"])).length, 1);
  assert.deepEqual(await box.json(["list", "--player", "Ann, Leds"]), []);
});

Deno.test("a dry run writes nothing, and the file of passwords reads back", async () => {
  using box = new Sandbox();
  const names = ["=Max=", "'=Max=", "+1", "Total", "Berg, Anna", '"Bo"; Ek'];
  const add = ["players", "add", ...names.map((name) => `${name}, 7B`), "-o", "slips.csv"];
  const players = names.map((name) => ({ name, city: "7B" }));
  assert.deepEqual(await box.json([...add, "--dry-run"]), {
    added: players,
    known: [],
    dryRun: true,
  });
  assert.ok(!existsSync(box.db) && !existsSync(box.path("slips.csv")));
  await box.ok(add);
  assert.deepEqual(await box.json(["players", "add", "slips.csv"]), { added: [], known: players });

  box.write("7b.csv", "Klasse 7B\nNachname;Vorname\nBerg;Anna\nEk;Bo\nStand: 1.9.\n");
  const list = ["players", "add", "7b.csv", "--city", "7B", "--dry-run"];
  const columns = ["--name-column", "Vorname", "--name-column", "Nachname"];
  await box.fails(2, /7b.csv:5: .*--skip 5/, [...list, ...columns]);
  const { stdout, stderr } = await box.ok([...list, ...columns, "--skip", "4-5"]);
  assert.match(stdout, /^Name +City\nAnna Berg +7B\n$/);
  assert.match(stderr, /Passed over 7b.csv:1, "Klasse 7B".\nWould add 1 player/);
  assert.equal(box.sql("SELECT * FROM players").length, names.length);
});

terminalTest("a rename that would merge asks at a terminal, and not in a script", async (box) => {
  await box.ok(["players", "add", "Ann", "Anne", "Annie", "--city", "7B"]);
  for (const [answer, code, left] of [["n", 2, 3], ["y", 0, 2]] as const) {
    await using terminal = new Terminal(box, ["players", "rename", "Ann", "anne"]);
    await terminal.see("Anne, 7B is another player");
    await terminal.type(`${answer}\r`);
    assert.equal(await terminal.exit(), code);
    assert.equal(box.sql("SELECT * FROM players").length, left);
  }
  assert.equal((await box.json(["players", "rename", "Annie", "Anne"])).merged, true);
});

Deno.test("a table fits long names in 80 columns, and keeps right-to-left ones apart", () => {
  const name = "María de los Ángeles Fernández de Córdoba y Álvarez de Toled";
  const headings = ["Name", "City", "Since", ">Score"];
  const rows = [[name, "李".repeat(60), "2030-05-17 16:00", 1500]];
  for (const lines of [table(headings, rows, 80), wrappedTable(headings, rows, 80)]) {
    assert.ok(lines.every((line) => widthOf(line) <= 80));
    assert.match(lines[1], /2030-05-17 16:00 +1500$/);
  }
  const wrapped = wrappedTable(headings, rows, 80).slice(1).map((line) =>
    line.split(/ {2,}|李/)[0]
  );
  assert.equal(wrapped.join(" ").trim(), name);
  assert.equal(table(["Name", ">Score"], [["שרה", 1500]])[1], "\u200eשרה\u200e    1500");
});

Deno.test("only the deadline of an open challenge of the organiser's can be moved", async () => {
  using box = new Sandbox();
  const edit = (name: string, date: string) => ["challenge", "edit", name, "--closes", date];
  await box.ok(["challenge", "create", "Week 1", "--game", "fury", "--closes", "in 2 hours"]);
  const moved = await box.json(edit("week-1", "2999-05-17T16:00Z"));
  assert.deepEqual([moved.closes, moved.open], ["2999-05-17T16:00:00.000Z", true]);
  await box.fails(2, /in the past; .*challenge close/, edit("week-1", "yesterday"));
  await box.fails(2, /3:30am or 3:30pm/, edit("week-1", "friday 3:30"));
  await box.fails(2, /always closes at midnight/, edit("daily-fury", "tomorrow"));
  assert.deepEqual(await box.json(["challenge", "list"]), [moved]);
  assert.equal((await box.json(edit("week-1", "never"))).closes, null);
  await box.ok(["challenge", "close", "week-1"]);
  await box.fails(2, /has closed and cannot open again/, edit("week-1", "tomorrow"));
});

terminalTest("a player at a terminal sees the deadline move, and pass", async (box) => {
  await box.ok(["challenge", "create", "Week 1", "--game", "fury"]);
  {
    using db = new Database(box.db, "write");
    register(db, { name: "Ann", city: "7B", password: null });
  }
  const args = ["fury", "--challenge", "week-1", "--player", "Ann, 7B"];
  await using terminal = new Terminal(box, args);
  await terminal.see("Ctrl-C: quit");
  await box.ok(["challenge", "edit", "week-1", "--closes", "2999-05-17 16:00"]);
  await terminal.see("New deadline: it closes on Fri 2999-05-17 16:00");
  await box.ok(["challenge", "close", "week-1"]);
  await terminal.see("The challenge has closed");
});
