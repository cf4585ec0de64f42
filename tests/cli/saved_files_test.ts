import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { sample } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

const FOLDER = "My Games/Zoë's (copy)";

/** With a BOM, CRLF, stray spaces and blank lines. */
function untidy(text: string) {
  return `\ufeff${text.split("\n").map((line) => `  ${line} \t`).join("\r\n\r\n")}\r\n`;
}

Deno.test("a settings file reads the same however it was saved", async () => {
  using box = new Sandbox();
  const text = '# Réglages\nP_Skin = "é"\nWIDTH = 30\nspeed_v = "20 + score"';
  await box.ok(["flappy", "--config", box.write(`${FOLDER}/flappy.txt`, untidy(text))]);
  const { p_skin, width, speed_v } = JSON.parse(
    box.sql("SELECT options FROM sessions")[0].options as string,
  );
  assert.deepEqual([p_skin, width, speed_v], ["é", 30, "20 + score"]);
});

Deno.test("a script of each game plays the same however it was saved or typed", async () => {
  using box = new Sandbox();
  const scripts = {
    flappy: ["wait x3\nflap\nwait x9\nflap", "WAIT X3\nFlap # hé\nwait\u00a0×9\nf"],
    fury: ["@set level=hard\nB4\nC2\nJ10", "@SET Level = Hard\nb 4\n2,c\nj10"],
    oregon: ["no\n1\n250\n150\n50", "N\n 1\n$250\n$ 150\n５０"],
  };
  for (const [game, [clean, typed]] of Object.entries(scripts)) {
    const { id } = await box.json([game, "--script", box.write("clean", `@seed 5\n${clean}`)]);
    const file = box.write(`${FOLDER}/${game}.TXT`, untidy(`@Seed 5\n${typed}`));
    assert.equal((await box.ok([game, "--script", file])).stderr, "");
    const { step, setup } = await box.json(["diff", id, "last"]);
    assert.deepEqual([step, setup], [null, []]);
  }
});

Deno.test("a recording imports the same however it was saved", async () => {
  using box = new Sandbox();
  const text = Deno.readTextFileSync(sample("fury")).replace('"best"', '"Zoë"');
  const reordered = text.replace('"level":"medium","nuke":false', '"nuke":false,"level":"medium"');
  box.write(`${FOLDER}/Battle 1.JSONL`, untidy(reordered));
  await box.ok(["import", "My Games"]);
  assert.equal((await box.ok(["export", "last"])).stdout, text);
});

Deno.test("a file in another encoding is refused with the way to save it", async () => {
  using box = new Sandbox();
  const saved = [Buffer.from("\ufeff# Zoë\n", "utf16le"), Buffer.from("# Zoë\n\n", "latin1")];
  for (const command of [["flappy", "--config"], ["oregon", "--script"], ["verify"]]) {
    for (const bytes of saved) {
      await box.fails(2, /f.txt: .*save it as UTF-8/, [...command, box.write("f.txt", bytes)]);
    }
  }
});
