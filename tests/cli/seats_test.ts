import assert from "node:assert/strict";
import { recordingOf, sample } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { CONNECT_FOUR, DRAWN, FIRST_WINS, forfeited, holding, match, person } from "../seats.ts";

const GAME = ["--game", CONNECT_FOUR];
const [ann, bob] = [person("Ann"), person("Bob")];
const who = ({ seats }: { seats: { origin: string; player: string }[] }) =>
  seats.map(({ origin, player }) => `${origin} ${player}`);

Deno.test("a duel's script plays every seat, and a pipe plays against best", async () => {
  using box = new Sandbox();
  const played = await box.json(["duel", "--bot", "random", "--seed", 3, "--level", "easy"]);
  assert.deepEqual(who(played), ["bot random", "bot best"]);
  await box.ok(["export", "last", "-o", "whole.txt"]);
  const again = await box.json(["duel", "--script", "whole.txt"]);
  const piped = await box.json(["duel"], { stdin: box.read("whole.txt") });
  for (const { id, scores } of [again, piped]) {
    assert.deepEqual(scores, played.scores);
    assert.equal((await box.json(["diff", played.id, id])).step, null);
  }
  const resigned = await box.json(["duel"], { stdin: "random\nresign\n" });
  assert.deepEqual([who(resigned), resigned.scores], [["script tester", "bot best"], [0, 1]]);
});

Deno.test("--seat gives a seat to a script or a bot file, whose fault forfeits", async () => {
  using box = new Sandbox();
  box.write("x.txt", "1 x4\n@expect score 1\n");
  box.write("o", "2 x3\n@expect score 0\n");
  const play = ["play", CONNECT_FOUR, "--seat", "0=x.txt"];
  assert.deepEqual((await box.json([...play, "--seat", " 1 = Script:o"])).scores, [1, 0]);

  box.write("bad.ts", "export default () => () => 9;");
  const { stdout } = await box.fails(2, /answered 9/, [...play, "--seat", "1=bad.ts"]);
  assert.match(stdout, /tester wins by forfeit/);
  assert.doesNotMatch(stdout, /Continue/);
  await box.ok(["verify", "--all", ...GAME]);
  await box.fails(2, /ended \(forfeit\)/, ["resume", "last", ...GAME]);
  await box.fails(2, /no script of/, ["play", CONNECT_FOUR, "--continue"]);
  assert.match((await box.ok(["replay", "last", ...GAME])).stdout, /tester wins by forfeit/);
});

Deno.test("a bad --seat is refused with its cause, and nothing is stored", async () => {
  using box = new Sandbox();
  box.write("a.txt", "@seed 1\nrandom\n");
  box.write("b.txt", "@seed 2\nrandom\n");
  const cases: [RegExp, ...string[]][] = [
    [/as in 0=human/, "duel", "--seat", "best"],
    [/seats are 0 to 1, not "2"/, "duel", "--seat", "2=best"],
    [/seat 1 twice/, "duel", "--seat", "1=best", "--seat", "1=random"],
    [/built-in bots/, "duel", "--seat", "1=bset"],
    [/no seat for --bot/, "duel", "--seat", "0=best", "--bot", "random"],
    [/b.txt: .* same seed/, "duel", "--seat", "0=a.txt", "--seat", "1=b.txt"],
    [/has none/, "play", `${ROOT}docs/examples/words.ts`, "--seat", "0=human"],
    [/has none/, "replay", sample("fury"), "--seat", "0"],
    [/for one player/, "challenge", "create", "cup", "--game", "duel"],
  ];
  for (const [message, ...args] of cases) await box.fails(2, message, args);
  assert.deepEqual(await box.json(["list"]), []);
});

Deno.test("a replay and a cast show one side, and by default a spectator's", async () => {
  using box = new Sandbox();
  box.write("s.txt", "@set level=easy\nA1 across\nrandom\nB2 down\nrandom\n");
  await box.ok(["duel", "--script", "s.txt"]);
  const tanks = async (...side: string[]) => {
    const { frame } = await box.json(["replay", "last", "--from", 1, ...side]);
    return frame.join("\n").match(/ T (?=.*│)/g)?.length ?? 0;
  };
  assert.deepEqual([await tanks(), await tanks("--seat=0"), await tanks("--seat=1")], [0, 2, 0]);
  const cast = async (...side: string[]) =>
    (await box.ok(["export", "last", "--format", "cast", ...side])).stdout;
  assert.doesNotMatch(await cast(), /Where/);
  assert.match(await cast("--seat", "1"), /Where/);
});

Deno.test("a branch keeps built-in bots, and --continue keeps every seat", async () => {
  using box = new Sandbox();
  box.write("resign.txt", "resign\n");
  const taken = await box.json(["resume", sample("duel"), "--at", 1, "--script", "resign.txt"]);
  assert.deepEqual([who(taken), taken.scores], [["bot best", "script tester"], [1, 0]]);

  const { id } = await box.json(["duel"], { stdin: "random\n" });
  const branch = await box.json(["resume", id, "--seat", "1=random"], { stdin: "resign\n" });
  assert.deepEqual(who(branch), ["script tester", "bot random"]);
  await box.fails(2, /seat 1 .* belongs to "best"/, ["duel", "--continue", "--seat", "1=random"]);
  const ended = await box.json(["duel", "--continue"], { stdin: "resign\n" });
  assert.deepEqual([ended.id, ended.ending], [id, "resigned"]);
});

Deno.test("scores, list, show, stats and diff tell of seats", async () => {
  using box = new Sandbox();
  using _db = holding([
    match(1, [ann, bob], FIRST_WINS),
    match(2, [bob, ann], DRAWN),
    forfeited(3, [ann, bob], "123"),
  ], box.db);
  box.write("open.jsonl", recordingOf(match(3, [ann, bob], "123").log));
  const out = async (...args: string[]) => (await box.ok(args)).stdout;
  const table = await out("scores", "connect-four");
  const csv = await out("scores", CONNECT_FOUR, "--format", "csv");
  const json = await box.json(["scores", "connect-four", "--player", "bob"]);
  const list = await out("list", "--player", "bob"), show = await out("show", "last", ...GAME);
  const stats = await out("stats", "connect-four");
  const diff = await out("diff", "last", "open.jsonl", ...GAME);
  assert.match(table, /1 +Ann +Oslo +1\d{3}\? +2 +1 +0\n/);
  assert.match(
    csv,
    /^Rank,Name,City,Rating,Wins,Draws,Losses,Deviation,Provisional\r?\n1,Ann,Oslo,1\d{3},2,1,0/,
  );
  const [{ rating, deviation, provisional, ...row }] = json;
  assert.ok(provisional && deviation > 200);
  assert.ok(rating < 1500);
  assert.deepEqual(row, {
    rank: 2,
    name: "Bob",
    city: "Oslo",
    wins: 0,
    draws: 1,
    losses: 2,
    rules: [1],
    imported: 0,
  });
  assert.match(list, /Ann v Bob .* forfeit +1-0\n.*Bob v Ann .* 0.5-0.5\n/);
  assert.match(show, /Seat 1 +Bob, Oslo \(live\)[^]*Ann wins by forfeit[^]*seat 0 drop/);
  assert.match(stats, /^3 finished .* 0 unfinished[^]*forfeit[^]* 0 +2 +1 +0\n/);
  assert.match(diff, /A: forfeit, scores 1 and 0\n +B: none/);
});

Deno.test("check looks from each seat, and at whose turn it is and the scores", async () => {
  using box = new Sandbox();
  const source = Deno.readTextFileSync(CONNECT_FOUR);
  const faults: [string, string, RegExp][] = [
    [
      "view: () => ({",
      "view: (seat) => ({ odd: seat === 1 ? NaN : 0,",
      /for seat 1, the view is not/,
    ],
    ["seat: turn", "seat: 2", /needs a seat from 0 to 1/],
    [", scores: [1 - turn, turn]", "", /needs scores for 2 seats/],
    ["score: 1 - turn", "score: 7", /score is seat 0's/],
  ];
  await Promise.all(
    faults.map(([old, broken, message], i) =>
      box.fails(1, message, ["check", box.write(`${i}.ts`, source.replace(old, broken))])
    ),
  );
});

Deno.test("a user's own game for one may be called duel", async () => {
  using box = new Sandbox();
  const words = Deno.readTextFileSync(`${ROOT}docs/examples/words.ts`);
  box.write("mine.ts", words.replace('id: "words"', 'id: "duel"'));
  const { id } = await box.json(["play", "mine.ts", "--bot", "random"]);
  const listed = async (name: string) =>
    (await box.json(["scores", name, "--all"])).map(({ session }: { session: string }) => session);
  assert.deepEqual(await listed("duel"), [id]);
  await box.fails(2, /name its module with --game/, ["verify", id]);
  await box.ok(["duel", "--bot", "best"]);
  assert.equal((await box.json(["verify", "--all", "--game", "mine.ts"])).verified, 2);
  assert.deepEqual(await listed("./mine.ts"), [id]);
  assert.deepEqual(await box.json(["scores", "duel"]), []);
});
