import assert from "node:assert/strict";
import { flappy, fury, play, runBot } from "reprise";
import { launch } from "../../bench/bots/launch.ts";
import { timeout } from "../../cli/flags/parsers.ts";
import { parseRecording, writeRecording } from "../../replays/formats/recording.ts";
import { answerWithNotes, MAX_NOTE_LENGTH, readNote } from "../../replays/play/notes.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession, saveSlice } from "../../replays/store/sessions/sessions.ts";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox, until } from "../sandbox.ts";
import { engineOf } from "../sessions.ts";
import { resultsOf, STEP_BY_STEP } from "./jobs.ts";

const textOf = (log) => [...writeRecording(log)].join("");

/** Plays recorded games of one bot in this thread, and returns their results and stored logs. */
async function recorded(box, game, bot, count, more) {
  const path = box.path(`${crypto.randomUUID()}.db`);
  const record = { db: path, identities: ["bot"] };
  const results = await resultsOf(game, [bot], count, { record, ...more });
  using db = new Database(path, "write");
  return { results, logs: results.map(({ session }) => loadSession(db, session)) };
}

Deno.test("any note can be kept, and one that does not fit is cut and marked", () => {
  const longest = "x".repeat(MAX_NOTE_LENGTH);
  assert.deepEqual(readNote(longest), { note: longest });
  assert.deepEqual(readNote(`${longest}y`), { note: longest, cut: true });
  assert.deepEqual(readNote({ a: [0, false] }), { note: { a: [0, false] } });
  assert.deepEqual(readNote(null), {});
  const circular = {};
  circular.self = circular;
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  for (const given of [circular, 1n, () => {}, NaN, nested(101), nested(50_000), { longest }]) {
    const { note, cut } = readNote(given);
    assert.ok(cut && typeof note === "string" && note.length <= MAX_NOTE_LENGTH);
  }
});

Deno.test("long notes are stored a slice at a time, and a session's notes are bounded", () => {
  const session = engineOf(play(flappy, { seed: 1, options: { roll_range: 100 } }));
  const note = "x".repeat(MAX_NOTE_LENGTH);
  const bot = flappy.bots.simple();
  while (session.steps < 2000) answerWithNotes(session, bot(session.view(), session.ask), { note });
  const { notes } = session.log;
  assert.deepEqual([notes[500][1].cut, notes[1999][1].cut], [undefined, true]);
  assert.ok(notes.reduce((sum, [, row]) => sum + row.note.length, 0) <= 64 * 1024 * 1024);
  using box = new Sandbox();
  using db = new Database(box.path("a.db"), "write");
  const { steps } = db.transaction(() => saveSlice(db, flappy, session.log));
  assert.ok(steps > 0 && steps < 20);
});

Deno.test("runBot sends text, asks again, and keeps notes and the forfeit", async () => {
  const session = play({ ...fury, instructions: "Shoot." }, { seed: 1 });
  const contexts = [];
  const answers = ["what?", { input: "a1", note: { why: 1 } }, null, { input: "no", note: "last" }];
  const bot = () => (_view, _ask, context) => (contexts.push(context), answers.shift());
  await assert.rejects(runBot(session, bot, { text: true, retries: 1 }), /answered "no" at step 2/);
  assert.deepEqual(contexts.map((context) => Object.keys(context).join()), [
    "screen,instructions",
    "screen,refused",
    "screen",
    "screen,refused",
  ]);
  assert.ok(contexts[0].screen.includes("\n") && !contexts[0].screen.includes("\x1b"));
  const { notes, error } = parseRecording("a", textOf(engineOf(session).log));
  assert.deepEqual(notes.map(([step, { note, refused }]) => [step, note, refused[0].answer]), [
    [1, { why: 1 }, "what?"],
    [2, "last", "null"],
  ]);
  assert.equal(notes[0][1].refused[0].reason, contexts[1].refused);
  assert.deepEqual([error.step, error.source, error.input], [2, "bot", "no"]);
});

Deno.test("a bot that sends no note keeps the first format of recordings", async () => {
  const session = play(fury, { seed: 1 });
  await runBot(session, () => (_view, { candidates }) => candidates[0], { text: true, retries: 2 });
  assert.match(textOf(engineOf(session).log), /^\{"format":"reprise-recording","version":1,/);
});

Deno.test("a bot file gets the same requests and keeps the same notes in every mode", async () => {
  using box = new Sandbox();
  const code = `export default () => {
    let steps = 0;
    return (_view, { candidates }, { screen, refused }) => {
      if (!refused) return steps === 1 ? [] : "slip";
      if (++steps === 4) return console.error("giving up"), { input: "bye", note: 1n };
      const note = steps === 3 ? screen.repeat(999) : { screen, refused };
      return { input: candidates[0], note, tokens: 3 };
    };
  };`;
  const one = box.path(box.write("one.js", code));
  const many = box.path(box.write("many.js", `${code} export const many = 4;`));
  const outcomes = [];
  for (const [bot, mode] of [[one, {}], [one, STEP_BY_STEP], [many, STEP_BY_STEP]]) {
    const { results, logs } = await recorded(box, "fury", bot, 3, {
      text: true,
      retries: 1,
      ...mode,
    });
    assert.deepEqual(results.map(({ slips }) => slips), [[5], [5], [5]]);
    assert.deepEqual(results.flatMap((result) => result.unknownFields ?? []), [[0, "tokens"]]);
    const [{ notes, error }] = logs;
    assert.deepEqual(notes.map(([, { cut }]) => cut), [undefined, undefined, true, true]);
    assert.match(notes[0][1].note.screen, /\n/);
    assert.deepEqual([error.step, error.input, error.trace], [4, "bye", "giving up"]);
    outcomes.push(logs.map((log) => log.notes.map(([, row]) => ({ ...row, thinkMs: 0 }))));
  }
  assert.deepEqual(outcomes[1], outcomes[0]);
  assert.deepEqual(outcomes[2], outcomes[0]);
});

Deno.test("a command's huge note, or one with Python's NaN, costs no game", async () => {
  using box = new Sandbox();
  box.write(
    "replies",
    [
      `{"input": "wait", "note": "${"é".repeat(1_000_000)}"}`,
      `{"input": "wait", "note": {"p": -Infinity, "text": "a \\" NaN"}}`,
      `{"error": "no credit", "note": "sorry"}`,
    ].join("\n") + "\n",
  );
  const bot = `for n in 1 2 3 1 2 3; do read -r line; sed -n $n'p' ${box.path("replies")}; done`;
  const { logs: [{ notes, error }] } = await recorded(box, "flappy", bot, 2);
  assert.deepEqual(notes.map(([, { note, cut }]) => cut ? note.length : note), [
    MAX_NOTE_LENGTH,
    { p: "-Infinity", text: 'a " NaN' },
    "sorry",
  ]);
  assert.equal(error.message, "the bot threw: no credit");
});

Deno.test("a blocking read returns the bot's output, or nothing if there is none", async () => {
  const { process, pipes } = launch(["cat"], { blocking: true });
  const output = pipes.output[Symbol.asyncIterator]();
  pipes.write("a");
  assert.deepEqual([...(await within(output.next(), "an echo")).value], [97]);
  pipes.write("b");
  await until(() => pipes.readSync()?.[0] === 98, "a blocking read");
  assert.equal(pipes.readSync(), undefined);
  pipes.release();
  await within(process.stderr.cancel().then(() => process.status), "cat to exit");
  assert.ok((await within(output.next(), "the end of the output")).done);
});

Deno.test("a request that is longer than its pipe arrives whole, and in order", async () => {
  const { process, pipes } = launch(["cat"], { blocking: true });
  const output = pipes.output[Symbol.asyncIterator]();
  for (const length of [66_000, 100_000, 300_000]) {
    const requests = ["x".repeat(length), "and the next"];
    for (const request of requests) pipes.write(request);
    let echo = "";
    while (echo.length < requests.join("").length) {
      echo += new TextDecoder().decode((await within(output.next(), "an echo")).value);
    }
    assert.ok(echo === requests.join(""));
  }
  pipes.release();
  await within(process.stderr.cancel().then(() => process.status), "cat to exit");
  assert.ok((await within(output.next(), "the end of the output")).done);
});

Deno.test("faults are caught while the runner blocks on a quick bot", async () => {
  using box = new Sandbox();
  const faults = [
    ["bot_hung", "sleep 600"],
    ["bot_exited", "exit 3"],
    ["bot_illegal", "echo flap"],
    ["bot_illegal", `printf '{"input": "wait"}\\nmore\\n'`],
    ["bot_flooded", "yes"],
    ["bot_flooded", "yes >&2"],
  ];
  // Each process is quick for long enough to be read by blocking, and then goes wrong.
  const bots = faults.map(([, fault], i) =>
    "sh " + box.path(box.write(
      `bot${i}.sh`,
      `n=0; while read -r line; do
        n=$((n + 1))
        if [ $n = 300 ]; then ${fault}; else echo '{"input": "wait"}'; fi
      done`,
    ))
  );
  const results = await resultsOf("flappy", bots, 31, { maxSteps: 10, timeoutMs: 1000 });
  const forfeits = results.filter(({ failure }) => failure);
  assert.deepEqual(forfeits.map(({ ending }) => ending), faults.map(([ending]) => ending));
  assert.ok(forfeits.every(({ seed, steps }) => seed === 30 && steps === 9));
});

Deno.test("a killed batch goes on in mid-game, but starts again for an older bot", async () => {
  for (const [note, askedAgain] of [[', "note": "why"', 0], ["", 3]]) {
    using box = new Sandbox();
    box.write(
      "bot.sh",
      `while read -r line; do
        printf '%s\\n' "$line" >> requests
        if [ $(wc -l < requests) = 4 ]; then : > stuck; read -r line; exit; fi
        sleep 0.02; echo '{"input": "wait"${note}}'
      done`,
    );
    const args = ["eval", "flappy", "--seeds", "1", "--max-steps", "6", "--record", "--timeout"]
      .concat("2m", "--bot", "sh bot.sh");
    const child = box.spawn([...REPRISE, ...args]);
    await until(() => [...Deno.readDirSync(box.dir)].some(({ name }) => name === "stuck"), "a bot");
    child.kill("SIGKILL");
    await child.stdin.close();
    await within(child.output(), "reprise to exit");
    assert.equal(box.sql("SELECT steps FROM sessions")[0].steps, 3);
    await box.ok(args);
    const lines = box.read("requests").trim().split("\n");
    const [before, after] = [lines.slice(0, 4), lines.slice(4)];
    assert.equal(after.length, 3 + askedAgain);
    assert.equal(box.sql("SELECT step FROM step_notes WHERE note NOT NULL").length, note ? 6 : 0);
    assert.equal(box.sql("SELECT steps FROM sessions")[0].steps, 6);
    if (askedAgain) {
      assert.deepEqual(after.slice(0, 4), before);
      continue;
    }
    const asked = before.map((line) => JSON.parse(line));
    assert.deepEqual(JSON.parse(after[0]), {
      ...asked[3],
      first: true,
      history: asked.slice(0, 3).map(({ view, ask }) => ({
        view,
        ask,
        input: "wait",
        note: "why",
      })),
    });
  }
});

Deno.test("a bot file that runs its own games stops when its batch is killed", async () => {
  using box = new Sandbox();
  box.write(
    "bot.js",
    `const mark = (text) => Deno.writeTextFileSync("marks", text, { append: true });
    const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    addEventListener("unload", () => mark("."));
    export default () => () => {
      mark("a");
      do sleep(); while (Deno.readTextFileSync("marks") === "aa");
      return { input: "wait", note: "why" };
    };`,
  );
  box.write("marks", "");
  const args = ["eval", "flappy", "--seeds", "1", "--timeout", "2m", "--bot", "bot.js"];
  const child = box.spawn([...REPRISE, ...args, "--allow", "read", "--allow", "write"]);
  await until(() => box.read("marks") === "aa", "the second answer to begin");
  child.kill("SIGKILL");
  await child.stdin.close();
  await within(child.output(), "reprise to exit");
  box.write("marks", "aa killed");
  await until(() => box.read("marks").endsWith("."), "the bot to exit");
  assert.equal(box.read("marks"), "aa killed.");
});

Deno.test("a report counts slips, explains forfeits and warns once of a field", async () => {
  using box = new Sandbox();
  box.write("bot.sh", `while read -r line; do echo '{"input": "hm", "reasoning": "x"}'; done`);
  const args = ["eval", "duel", "--seeds", "1..2", "--jobs", 2, "--record", "--timeout", "1m"]
    .concat("--bot", "sh bot.sh", "random");
  const { stdout, stderr } = await box.ok([...args, "--retries", 2]);
  assert.equal(stderr.match(/"reasoning" is ignored.*"note"/g).length, 1);
  assert.match(stdout, /sh bot\.sh: 12 slips\n {2}random: 0 slips/);
  assert.match(
    stdout,
    /4 games by bot_illegal\n.*answered "hm".*\n.*not "hm"\.\n.*replay \w{8} --seat 0/,
  );

  // An illegal answer is not tried again, and other flags make other games.
  const again = await box.ok([...args, "--retries", 2, "--json"]);
  assert.match(again.stderr, /^4 of these games/m);
  const { ranking, failures } = JSON.parse(again.stdout);
  assert.deepEqual([ranking.map(({ slips }) => slips), failures[0].games], [[0, 12], 4]);
  await box.ok([...args, "--text"]);
  assert.equal(box.sql("SELECT id FROM sessions").length, 8);
});

Deno.test("--timeout takes units, and warns of a bare number of seconds", async () => {
  const given = ["500ms", "5s", " 1.5 S", "2m", "250"];
  assert.deepEqual(given.map(timeout), [500, 5000, 1500, 120_000, 250]);
  for (const wrong of ["0", "0.5", "-1s", "s", "5 days", "25h", ""]) {
    assert.throws(() => timeout(wrong), /such as 500ms/);
  }
  using box = new Sandbox();
  const { stderr } = await box.ok([
    "eval",
    "fury",
    "--seeds",
    1,
    "--timeout",
    120,
    "--bot",
    "random",
  ]);
  assert.match(stderr, /means 120 ms.*--timeout 120s/);
});

Deno.test("a match goes on from a bot's failure, and its opponent plays as before", async () => {
  using box = new Sandbox();
  const bot = box.path(box.write(
    "bot.js",
    `export default () => {
      let steps = 0;
      return (_view, { candidates }, { history } = {}) => {
        steps += 1 + (history?.length ?? 0);
        if (steps === 5 && Deno.readTextFileSync("state") === "down") throw new Error("no credit");
        return { input: candidates[0], note: { steps, told: history?.length } };
      };
    };`,
  ));
  const args = [
    "eval",
    "duel",
    "--seeds",
    1,
    "--record",
    "--allow",
    "read",
    "--bot",
    bot,
    "random",
  ];
  box.write("state", "down");
  assert.deepEqual((await box.json(args)).endings, { bot_threw: 2 });
  box.write("state", "up");
  const continued = await box.json(args);
  const told = box.sql("SELECT note ->> 'told' told FROM step_notes WHERE told NOT NULL");
  assert.deepEqual(told.map(({ told }) => told), [4, 4]);
  assert.equal(box.sql("SELECT * FROM session_errors").length, 0);
  const whole = await box.json([...args, "--db", "whole.db"]);
  assert.deepEqual(continued, whole);
  await box.ok(["verify", "--all"]);
});
