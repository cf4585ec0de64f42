// The story of docs/organisers/club.md, from the class list to the published standings.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { Sandbox } from "../sandbox.ts";
import { Server, textOf } from "./server.ts";

Deno.test("a class of 25 plays a season of two challenges", async () => {
  using box = new Sandbox();
  const names = Array.from({ length: 25 }, (_, i) => `Pupil ${String.fromCharCode(65 + i)}`);
  box.write("class.csv", `\ufeffName;Team\r\n${names.map((name) => `${name};7B\r\n`).join("")}`);
  await using server = await Server.start(box, "--code", "otter");
  // A password is slow on purpose, so all but two of the class are members already.
  const pupils = names.slice(0, 23).map((name) => server.member(name, "7B"));
  await box.ok(["players", "add", "class.csv", "--output", "passwords.csv"]);
  const slips: string[][] = parse(box.read("passwords.csv"), { bom: true, from: 2 });
  for (const [name, city, password] of slips) {
    pupils.push(await server.visitor().enter("login", { name, city, password }));
  }
  assert.equal(pupils.length, 25);

  const totals = names.map(() => 0);
  async function compete(challenge: string, game: string, rounds: number) {
    const closes = ["--closes", "in 3 days"];
    await box.ok(["challenge", "create", challenge, "--game", game, "--rounds", rounds, ...closes]);
    await Promise.all(pupils.map(async (pupil, i) => {
      for (let round = 0; round < rounds; round++) {
        await using opened = await pupil.playRound(challenge);
        // Each fires at a cell of their own first, so the scores differ.
        if (game === "fury") await opened.answer(opened.state.picture.targets[i].input);
        const { end } = await opened.playOn();
        totals[i] += end.score;
      }
    }));
  }
  await compete("week-1", "fury", 2);
  await box.ok(["challenge", "close", "week-1"]);
  await box.ok(["players", "rename", "Pupil A, 7B", "Pupil Z, 7B"]);
  await compete("week-2", "oregon", 1);
  assert.match(textOf((await pupils[0].get("me")).text), /Pupil Z of 7B/);
  await box.ok(["players", "remove", "Pupil Y, 7B", "--yes"]);
  assert.doesNotMatch((await pupils[24].get("me")).text, /Pupil/);

  const season = ["scores", "--challenge", "week-1", "--challenge", "week-2"];
  const table: { name: string; score: number }[] = await box.json(season);
  assert.deepEqual(
    new Map(table.map(({ name, score }) => [name, score])),
    new Map(["Pupil Z", ...names.slice(1, 24)].map((name, i) => [name, totals[i]])),
  );
  assert.deepEqual(JSON.parse((await pupils[1].get("challenges.json")).text), table);

  await box.ok(["backup", "copy.db"]);
  assert.deepEqual(await box.json([...season, "--db", "copy.db"]), table);
  assert.equal((await box.json(["verify", "--all", "--db", "copy.db"])).verified, 24 * 3);

  const published = async () => {
    await box.ok(["site", "--output", "public"]);
    const files = globSync("**/*.{html,csv,json}", { cwd: box.path("public") });
    assert.doesNotMatch(files.map((file) => box.read(`public/${file}`)).join(), /Pupil [AY]/);
    return files.filter((file) => file.startsWith("sessions")).length;
  };
  assert.equal(await published(), 24 * 2);
  await box.ok(["challenge", "close", "week-2"]);
  assert.equal(await published(), 24 * 3);
  assert.deepEqual(JSON.parse(box.read("public/challenges.json")), table);
});
