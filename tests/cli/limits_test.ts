import assert from "node:assert/strict";
import { flappy } from "../../games/flappy/flappy.ts";
import { played, recordingOf } from "../recordings.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";

const MB = 1024 * 1024;
const [DENO, RUN, ...REST] = REPRISE;
/** Reprise with 128 MB of heap and 20 s of processor time. */
const CAPPED = [
  "sh",
  "-c",
  'ulimit -t 20; exec "$@"',
  "sh",
  DENO,
  RUN,
  "--v8-flags=--max-old-space-size=128",
  ...REST,
];

async function refuses(box: Sandbox, message: RegExp, args: string[], code = 2) {
  const result = await box.exec([...CAPPED, ...args]);
  assert.match(result.stderr, message);
  assert.match(result.stderr, /^.{1,300}\n$/, "one short line");
  assert.equal(result.code, code);
}

Deno.test("a file that is too large, or has too long a line, is refused", async () => {
  using box = new Sandbox();
  const readers: [string[], number, string][] = [
    [["flappy", "--config"], 65_536, "64 KB"],
    [["flappy", "--script"], 64 * MB, "64 MB"],
    [["replay"], 1024 * MB, "1024 MB"],
  ];
  for (const [command, bytes, limit] of readers) {
    Deno.truncateSync(box.path(box.write("big.x", "")), bytes + 1);
    await refuses(box, RegExp(`big.x: it is larger than the limit of ${limit}`), [
      ...command,
      "big.x",
    ]);
  }
  box.write("long.x", `\n${"#".repeat(65_537)}`);
  await refuses(box, /long.x:2: .* limit of 65536 characters/, ["flappy", "--script", "long.x"]);
  await refuses(box, /zero:1: .* limit of 4194304 characters/, ["replay", "/dev/zero"]);
});

Deno.test("a setting past its limit is refused", async () => {
  using box = new Sandbox();
  const cases: [string, RegExp][] = [
    [`speed_v = "${"1+".repeat(500)}1"`, /1000 characters/],
    [`speed_v = "${"(".repeat(51)}1${")".repeat(51)}"`, /50/],
    ["speed_v = 9**9**9", /overflow/],
    ["speed_v = 1e-9", /from 0.01 to 100000/],
    ["speed_h = 1e9", /from 0.000001 to 1000/],
    ["width = 10**9", /from 1 to 1000,/],
    ["height = 501", /from 1 to 500,/],
    ["p_skin = 'O' * 101", /at most 100 characters/],
  ];
  for (const [line, limit] of cases) {
    const message = RegExp(`rc:1: ${line.split(" ")[0]}.*${limit.source}`);
    await box.fails(2, message, ["flappy", "--config", box.write("rc", line)]);
  }
});

Deno.test("the longest tick ends, and a speed that leaves its limits stops the game", async () => {
  using box = new Sandbox();
  const slowest = ["flappy", "--json", "--set", "speed_v=0.01", "--set", "high=1000000", "--set"];
  const { stdout } = await box.exec([...CAPPED, ...slowest, "speed_h=1000"]);
  assert.equal(JSON.parse(stdout).ending, "crashed");
  await refuses(box, /step 1: speed_h must be/, [...slowest, "speed_h=2 ** (1000001 - high)"]);
});

Deno.test("a script past its limits is refused", async () => {
  using box = new Sandbox();
  const cases: [string, RegExp][] = [
    ["wait x5000001", /s:1: a repeat is from x1 to x5000000/],
    ["@set width=5\n".repeat(1001), /s:1001: a script has at most 1000 directives/],
    ["w".repeat(1001), /s:1: An answer has at most 1000 characters/],
  ];
  for (const [text, message] of cases) {
    await box.fails(2, message, ["flappy", "--script", box.write("s", text)]);
  }
  // A repeat is a count, so the largest takes no room.
  box.write("s", "wait x5000000\n".repeat(1000));
  assert.equal((await box.exec([...CAPPED, "flappy", "--script", "s"])).code, 0);
});

Deno.test("a recording cannot claim more than it shows, or more than the limits", async () => {
  using box = new Sandbox();
  const options = { speed_v: 1e5, speed_h: 1e-6, roll_range: 1e9 };
  const log = played(flappy, 1, { options }, 5), text = recordingOf(log);
  const cases: [string, RegExp, number?][] = [
    [text.replace('"steps":5', '"steps":5000001'), /steps: a session has at most 5000000 steps/],
    [text.replace('"steps":5', '"steps":5000000'), /does not verify: step \d\d?, draw roll/, 1],
    [text.replace('"width":79', '"width":1e9'), /options: .*from 1 to 1000,/, 1],
    [text.replace("79", `${"[".repeat(9999)}${"]".repeat(9999)}`), /nest more than 100 deep/],
    [text.replace("Ann", "A".repeat(1001)), /player: it must be 1 to 1000 characters/],
  ];
  for (const [text, message, code] of cases) {
    await refuses(box, message, ["replay", box.write("r.jsonl", text)], code);
  }
});

Deno.test("a bot's reply that never ends is refused", async () => {
  using box = new Sandbox();
  const bot = `sh ${box.write("bot.sh", "read -r line; exec cat /dev/zero")}`;
  await refuses(box, /limit of 65536 characters/, ["fury", "--bot", bot, "--json"]);
});
