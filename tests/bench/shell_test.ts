import assert from "node:assert/strict";
import { fury } from "reprise";
import { findCrashMessage, findCrashPlace } from "../../bench/bots/crash-message.ts";
import { inShell, treeOptions, withoutFolders, wordsOf } from "../../bench/bots/shell.ts";
import { readBotSpec } from "../../bench/bots/spec.ts";
import { botIdentity } from "../../bench/eval/identity.ts";
import { Sandbox } from "../sandbox.ts";

const unix = { ignore: Deno.build.os === "windows" };

const RELEASED = [
  ["python3 bots/mine.py", "python3 mine.py", "854d7c08304d"],
  ["/usr/bin/node  'my bots/a.cjs' --depth 3", "node a.cjs --depth 3", "0debf9528e9a"],
  [
    'SEED=1 ./bot --model="nets/big one.json" --rate=0.5',
    "SEED 1 bot --model big one.json --rate 0.5",
    "0c535e21df18",
  ],
  ["python3 my\\ bots/a.py --set \"lr=0.1\" ''", "python3 a.py --set lr=0.1", "95914276d653"],
  [
    "cd bots && java -cp lib/a.jar Bot 2>log",
    "cd bots && java -cp a.jar Bot 2>log",
    "cceda85a71d4",
  ],
];

Deno.test("a command keeps the name and identity that release 0.1.0 stored", unix, async () => {
  for (const [command, player, identity] of RELEASED) {
    const spec = readBotSpec(fury, command);
    assert.deepEqual([spec.player, (await botIdentity(spec)).slice(0, 12)], [player, identity]);
  }
});

Deno.test(
  "a command that the shell could not split, or a missing program, is refused",
  unix,
  () => {
    assert.throws(() => readBotSpec(fury, "python3 ann's.py"), /ends inside quotes/);
    assert.throws(() => readBotSpec(fury, "no-such-bot"), /neither a program nor/);
    assert.throws(() => readBotSpec(fury, " "), /neither a program nor/);
    assert.deepEqual(readBotSpec(fury, "cat").command, ["sh", "-c", "cat"]);
  },
);

Deno.test("on Windows a backslash and an apostrophe are part of a path", () => {
  const command = String.raw`py bots\mine.py C:\O'Brien\a.txt --model="\\nas\Ann's bots\m.json"`;
  assert.deepEqual(wordsOf(command, "windows"), [
    "py",
    "bots\\mine.py",
    "C:\\O'Brien\\a.txt",
    "--model",
    "\\\\nas\\Ann's bots\\m.json",
  ]);
  assert.equal(withoutFolders(command, "windows"), "py mine.py a.txt --model m.json");
  assert.deepEqual(inShell(command, "windows"), ["cmd", "/d", "/s", "/c", `"${command}"`]);
  assert.deepEqual(treeOptions("cmd", "windows"), { windowsRawArguments: true });
  assert.deepEqual(treeOptions("deno.exe", "windows"), { windowsRawArguments: false });
});

Deno.test("on Windows taskkill ends the tree of a process that still runs", unix, async () => {
  using box = new Sandbox();
  Deno.chmodSync(box.path(box.write("bin/taskkill", '#!/bin/sh\necho "$@" >> calls')), 0o755);
  const code = `import { killTree } from "${import.meta.resolve("../../bench/bots/shell.ts")}";
    killTree(123, true, "windows");
    killTree(456, false, "windows");`;
  const config = new URL("../../deno.json", import.meta.url).pathname;
  await box.exec([Deno.execPath(), "eval", "--config", config, code], {
    env: { PATH: box.path("bin") },
  });
  assert.equal(box.read("calls"), "/pid 123 /t /f\n");
});

Deno.test("a dead bot's error is found among its last words, in any language", () => {
  for (
    const [before, cause, after] of [
      [
        "/b.js:1\nthrow e;\n^\n\n",
        "TypeError: no move",
        "\n    at f (/b.js:1:7)\n\nNode.js v20.1.0\n",
      ],
      ["", "Error: ENOENT: no such file", "\n    at f (x) {\n  errno: -2\n}\n\nNode.js v20.1.0\n"],
      ["", "Error [ERR_X]: no module", "\r\n    at f (x) {\r\n}\r\n\r\nNode.js v20.1.0\r\n"],
      ["^\n", "no move", "\n(Use `node --trace-uncaught ...` to show where)\n\nNode.js v20.1.0\n"],
      ["KeyError: 1\n\nTraceback (most recent call last):\n  File x\n", "ValueError: bad", "\n"],
      ["Traceback (most recent call last):\n  File x\n    assert 0\n", "AssertionError", "\n"],
      ["", 'Exception in thread "main" java.lang.Error: no', "\n\tat Bot.main(Bot.java:1)\n"],
      ["thread 'main' panicked at b.rs:1:1:\n", "no move", "\nnote: run with `RUST_BACKTRACE=1`\n"],
      ["", "panic: no move", "\n\ngoroutine 1 [running]:\nmain.main()\n\t/b.go:3\nexit status 2\n"],
      ["", "", ""],
    ]
  ) assert.equal(findCrashMessage(before + cause + after), cause);
});

Deno.test("a Python crash is placed at the last line of the bot's own files", () => {
  const traceback = (...files) =>
    "Traceback (most recent call last):\n" +
    files.map((file, i) => `  File "${file}", line ${i + 1}, in f\n    f()\n`).join("");
  const last = traceback("<frozen runpy>", "/a/main.py", "/a/my aim.py", "/lib/random.py");
  assert.equal(findCrashPlace(traceback("/b/earlier.py") + last), "my aim.py:3");
  assert.equal(findCrashPlace('  File "/a/ann.py", line 7\nSyntaxError: no'), "ann.py:7");
  assert.equal(findCrashPlace("out of luck"), undefined);
});
