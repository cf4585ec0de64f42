import assert from "node:assert/strict";
import { readClassList } from "../../cli/commands/players/class-list.ts";
import { fullName } from "../../replays/session/names.ts";
import { Sandbox } from "../sandbox.ts";

const LOST = "Z9\n".repeat(15);

Deno.test("a class list reads the same however a spreadsheet saved it", () => {
  const read = (text: string, city?: string) =>
    readClassList("7b.csv", text.split("\n"), city).map(fullName);
  for (
    const text of [
      "Name,City\nAnn Lee,Leeds\nJosé,São Paulo",
      "Ann Lee,Leeds\n\n,\n José , São  Paulo \n",
      "sep=;\nClass 7B;;\n;;\nNo.;TEAM;Name\n1;Leeds;Ann Lee\n2;São Paulo;José",
      "First name\tSurname\tClass\nAnn\tLee\tLeeds\nJosé\t\tSão Paulo",
      '"Ann Lee, Leeds"\n"José, São Paulo"',
      ",Ann Lee,Leeds,\n,José,São Paulo,",
    ]
  ) assert.deepEqual(read(text), ["Ann Lee, Leeds", "José, São Paulo"], text);
  assert.deepEqual(read("Lee, Ann;7B\nBo;7B"), ["Lee, Ann, 7B", "Bo, 7B"]);
  assert.deepEqual(read("Pupil\nAnn\nBo", "7B"), ["Ann, 7B", "Bo, 7B"]);
  assert.throws(() => read("Name,City\n\nAnn,"), /7b.csv:3: "Ann" has no city/);
  assert.throws(() => read("Ann,Lee,Leeds"), /7b.csv:1: .*headings Name and City/);
  assert.throws(() => read("Name,City\nLee,Ann,Leeds"), /7b.csv:2: .*more cells/);
  assert.throws(() => read("Name,City\n"), /lists no players/);
});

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
