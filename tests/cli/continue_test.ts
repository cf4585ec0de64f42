import assert from "node:assert/strict";
import { Sandbox, until } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const ANN = ["--player", "Ann, Leeds"];
/** Ann registers without a password, fires two shots and leaves. */
const LEFT = { stdin: "y\n3\nAnn\nLeeds\nn\n1\n1\nZ9\nZ9\n" };

const stored = (box: Sandbox) =>
  box.sql("SELECT player, city, steps, ending, unranked FROM sessions ORDER BY key");

Deno.test("FURY's menu continues a battle as the same ranked session", async () => {
  using box = new Sandbox();
  assert.match((await box.ok(["fury"], LEFT)).stdout, /fury --continue --player 'Ann, Leeds'/);
  await box.ok(["fury", ...ANN], { stdin: "y\n1\n3\n" });
  assert.doesNotMatch((await box.ok(["fury"], { stdin: "y\n" })).stdout, /Continue/);
  const { stdout } = await box.ok(["fury", ...ANN], { stdin: `y\n5\n${"Z9\n".repeat(13)}` });
  assert.match(stdout, /5\. Continue your easy battle[^]*Your total is now 100/);
  assert.deepEqual(stored(box), [
    { player: "Ann", city: "Leeds", steps: 15, ending: "out_of_turns", unranked: null },
    { player: "Ann", city: "Leeds", steps: 0, ending: null, unranked: null },
  ]);
});

Deno.test("a script continues only a script's game, and a branch keeps its player", async () => {
  using box = new Sandbox();
  await box.ok(["fury"], LEFT);
  await box.fails(2, /only at a terminal/, ["fury", "--continue", ...ANN], { stdin: "A1\n" });
  await box.fails(2, /cannot be used with/, ["fury", "--continue", "--bot", "best"]);
  await box.ok(["resume", "last"], { stdin: "A1\n" });
  await box.ok(["resume", "last", "--player", "Bo"], { stdin: "A2\n" });
  await box.ok(["fury", "--continue", "--player", "bo"], { stdin: "A3\n" });
  assert.deepEqual(stored(box).map(({ player, city, steps }) => [player, city, steps]), [
    ["Ann", "Leeds", 2],
    ["Ann", "Leeds", 3],
    ["Bo", null, 5],
  ]);
  await box.ok(["verify", "--all"]);
});

terminalTest(
  "one terminal has a game at a time, until it is killed or stands still",
  async (box) => {
    await box.ok(["fury"], LEFT);
    const open = () => new Terminal(box, ["fury", "--continue", ...ANN]);
    await using killed = open();
    await killed.see("13 of 15");
    await using refused = open();
    assert.match(await refused.ends(2), /being played in another terminal/);
    await killed.signal("SIGKILL");
    await killed.exit();

    await using stalled = open();
    await stalled.see("13 of 15");
    await stalled.signal("SIGSTOP");
    box.sql("UPDATE holds SET until_ms = 0");
    await using last = open();
    await last.answer("13 of 15", "Z8");
    await until(() => stored(box)[0].steps === 3, "the shot to be saved");
    await stalled.signal("SIGCONT");
    await stalled.answer("13 of 15", "Z7");
    assert.match(await stalled.ends(3), /continued\s+elsewhere/);
    assert.deepEqual(box.sql("SELECT input FROM inputs WHERE step > 2"), [{ input: "Z8" }]);
  },
);

terminalTest("a registered player logs in to any game, and a bare name is a guest", async (box) => {
  const { added: [{ password }] } = await box.json(["players", "add", "Ann, Leeds"]);
  await using wrong = new Terminal(box, ["flappy", ...ANN]);
  await wrong.answer("Password", "guess");
  assert.match(await wrong.ends(2), /not Ann's password/);
  for (const name of ["ann, leeds", "Ann"]) {
    await using term = new Terminal(box, ["oregon", "--player", name]);
    if (name !== "Ann") await term.answer("Password", password);
    await term.answer("instructions", "no");
    await term.see("Expert");
    await term.type(KEYS.ctrlC);
    assert.equal(/Played as a guest/.test(await term.ends()), name === "Ann");
  }
  assert.deepEqual(stored(box).map(({ city }) => city), ["Leeds", null]);
});

terminalTest("a challenge is created, played, left, continued, closed and scored", async (box) => {
  await box.ok(["fury"], LEFT);
  const create = ["challenge", "create", "Week 1", "--game", "fury", "--rounds", 2];
  await box.fails(2, /is in the past/, [...create, "--closes", "yesterday"]);
  const { stdout } = await box.ok([...create, "--closes", "3 July 2099 4pm"], {
    env: { TZ: "Europe/London" },
  });
  assert.match(stdout, /closes on Fri 2099-07-03 16:00 \(Europe\/London, UTC\+01:00\)/);
  const args = ["fury", "--challenge", "week 1", ...ANN];
  await box.fails(2, /played by hand/, args);
  const play = async (turns: string, keys: string) => {
    await using term = new Terminal(box, args);
    await term.see(`${turns} of 15`);
    await term.type(keys);
    return await term.ends();
  };
  assert.match(await play("15", `Z9\r${KEYS.ctrlC}`), /Continue it: .* --challenge week-1/);
  assert.match(await play("14", "Z9\r".repeat(14)), /round 1 of 2. Your total is 0.*\nNext round/);

  const [listed] = await box.json(["challenge", "list"]);
  assert.deepEqual([listed.closes, listed.players], ["2099-07-03T15:00:00.000Z", 1]);
  assert.equal((await box.json(["challenge", "close", "week-1"])).open, false);
  await using late = new Terminal(box, args);
  assert.match(await late.ends(2), /Week 1 has closed/);
  const csv = async (...args: string[]) =>
    (await box.ok(["scores", ...args, "--format=csv"])).stdout;
  assert.equal(
    await csv("--challenge", "Week 1"),
    "Rank,Name,City,Score,Rounds,Round 1,Round 2\r\n1,Ann,Leeds,0,1,0,\r\n",
  );
  assert.match(
    await csv("fury", "--challenge", "Week 1", "--challenge", "daily"),
    /Rounds,Week 1,daily-fury-[\d-]+\r\n1,Ann/,
  );
  assert.match(await csv("fury", "--best", "--all", "--since", "yesterday"), /Ann.*,challenge,/);
  assert.doesNotMatch(await csv("fury", "--all", "--until", "2 days ago"), /Ann/);
  const stats = await box.ok(["stats", "fury", "--challenge", "Week 1"]);
  assert.match(stats.stdout, /^1 finished game of fury; 0 unfinished[^]*out_of_turns +0 +1 +100%/);
  await box.fails(2, /they have score, hits, turnsLeft/, ["stats", "fury", "--by", "miles"]);
});

terminalTest(
  "a flappy challenge has the player's skins, and the organiser's rules",
  async (box) => {
    await box.ok(["fury"], LEFT);
    await box.ok([
      "challenge",
      "create",
      "Cup",
      "--game=flappy",
      "--set=high=9",
      "--set=h_border==",
    ]);
    box.write(".1-o-flappy", 'p_skin = "\\033[36m@\\033[0m"\nh_border = "_"\nwidth = 30\n');
    await using term = new Terminal(box, ["flappy", "--challenge", "Cup", ...ANN]);
    await term.see(/={79}\nReady/);
    assert.equal(term.colourOf("@"), "cyan");
    await term.type(KEYS.ctrlC);
    assert.match(await term.ends(), /Continue it/);
    assert.deepEqual(box.sql("SELECT options ->> 'high' high FROM sessions")[1], { high: 9 });
  },
);
