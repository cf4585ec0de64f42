// The sandbox, with the real bubblewrap and Python. Each bot simply tries something, and answers
// with what happened.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox, until } from "../sandbox.ts";

const EVAL = ["eval", "flappy", "--seeds", "1", "--max-steps", "20", "--sandbox"];

/**
 * Bots that run `code` before each answer. Their first answer has the variable `note` as its note.
 */
const python = (code: string) =>
  `import json, os, socket, sys, time
for line in sys.stdin:
    first, note = json.loads(line)["first"], None
${code.replace(/^/gm, "    ")}
    print(json.dumps({"input": "wait", "note": note if first else None}), flush=True)
`;
const module = (code: string) =>
  `let step = 0;
  export default () => async () => {
    let note;
    ${code}
    return { input: "wait", note: step++ ? null : note };
  };`;
const shell = (code: string) =>
  `#!/bin/sh\nwhile read -r line; do\nnote=\n${code}\n` +
  `echo "{\\"input\\": \\"wait\\", \\"note\\": \\"$note\\"}"\ndone\n`;

/** Bots, by file name, whose note lists which of `paths` they can read. */
function readers(paths: string[]) {
  const list = JSON.stringify(paths);
  const js = module(`note = ${list}.filter((path) => {
    try { return Deno.readFileSync(path); } catch { return false; }
  }).join(" ");`);
  return {
    "py.py": python(`note = " ".join(p for p in ${list} if os.access(p, os.R_OK))`),
    "ts.ts": js,
    "js.js": js,
    "sh.sh": shell(`for p in ${paths.join(" ")}; do [ -r $p ] && note="\${note:+$note }$p"; done`),
  };
}

/** Plays a recorded game with each bot, and returns each one's first note, by its name. */
async function notesOf(box: Sandbox, words: string[], env?: Record<string, string>) {
  const db = env?.REPRISE_DB ?? box.db;
  const { stderr } = await box.ok([...EVAL, "--record", ...words], { env });
  assert.doesNotMatch(stderr, /forfeit|left out/);
  const rows = box.sql(
    "SELECT player, note FROM sessions JOIN step_notes ON session = key WHERE step = 1",
    db,
  );
  return Object.fromEntries(rows.map(({ player, note }) => [player, JSON.parse(`${note}`)]));
}

Deno.test("an entry in any language reads its own folder and what is granted, only", async () => {
  using box = new Sandbox();
  const db = box.path("entries/py/contest.db");
  const granted = box.path(box.write("words.txt", "granted"));
  const others = ["secret.txt", "entries/README.md", "entries/rival/data.txt"]
    .map((name) => box.path(box.write(name, "private")));
  const paths = ["own.txt", granted, ...others, db, `${db}-wal`, "contest.db", "/etc/passwd"];
  for (const [name, code] of Object.entries(readers(paths))) {
    box.write(`entries/${name.slice(0, 2)}/${name}`, code);
    box.write(`entries/${name.slice(0, 2)}/own.txt`, "mine");
  }
  box.write("entries/rival/bot.py", python(`note = "rival"`));
  box.write("entries/alone.py", readers([...paths, "../rival/data.txt"])["py.py"]);
  await box.ok(["eval", "flappy", "--bot", "random", "--seeds", 1, "--record", "--db", db]);
  const notes = await notesOf(box, ["--allow", "read=words.txt", "--bot", "entries"], {
    REPRISE_DB: db,
  });
  const own = `own.txt ${granted}`;
  assert.deepEqual(notes, { py: own, ts: own, js: own, sh: own, alone: granted, rival: "rival" });
});

Deno.test("an entry has no network or environment, and what it writes does not last", async () => {
  using box = new Sandbox();
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = listener.addr;
  box.write(
    "entries/py.py",
    python(`def works(action):
    try: action(); return True
    except OSError: return False
def write(path, size=1):
    with open(path, "wb") as file: file.write(bytes(size))
note = first and {
    "port": works(lambda: socket.create_connection(("127.0.0.1", ${port}))),
    "env": any(b"TOKEN" in open(f"/proc/{p}/environ", "rb").read()
        for p in ["1", "self"] if works(lambda: open(f"/proc/{p}/environ"))),
    "earlier": os.path.exists("/tmp/kept"),
    "scratch": works(lambda: write("/tmp/kept")),
    "large": works(lambda: write("/tmp/large", 70_000_000)),
    "elsewhere": any(works(lambda: write(p)) for p in ["here", "/there", "/dev/x", "${box.dir}/x"]),
}`),
  );
  box.write(
    "entries/ts.ts",
    module(`note = {
      port: await Deno.connect({ hostname: "127.0.0.1", port: ${port} }).then(() => true, () => false),
      env: Deno.env.has("TOKEN"),
      here: await Deno.writeTextFile("here", "").then(() => true, () => false),
    };`),
  );
  assert.deepEqual(await notesOf(box, ["--bot", "entries"], { TOKEN: "private" }), {
    py: { port: false, env: false, earlier: false, scratch: true, large: false, elsewhere: false },
    ts: { port: false, env: false, here: false },
  });
  assert.equal(existsSync(box.path("x")), false);
});

Deno.test("a command sees the first file or folder that it names, without the database", async () => {
  using box = new Sandbox();
  const files = ["ann/data.txt", "ann/own.db", "ann/own.db-wal", "secret.txt"].map((name) =>
    box.path(name)
  );
  box.write("ann/data.txt", "");
  box.write("secret.txt", "");
  const bots = readers(files);
  box.write("ann/bot.py", bots["py.py"]);
  box.write("ann/bot.ts", `import { pick } from "reprise"; pick.name; ${bots["ts.ts"]}`);
  const words = [
    "file=python3 ann/bot.py secret.txt",
    "folder=cd ann && python3 bot.py",
    "ts=ann/bot.ts",
  ];
  assert.deepEqual(await notesOf(box, ["--bot", ...words], { REPRISE_DB: files[1] }), {
    file: "",
    folder: files[0],
    ts: "",
  });
  await box.fails(2, /--allow takes only read=PATH/, [
    ...EVAL,
    "--allow",
    "net",
    "--bot",
    words[0],
  ]);
});

Deno.test("a module cannot import a file that is not its own, even through the bundler", async () => {
  using box = new Sandbox();
  const rival = box.path(box.write("rival.ts", module("")));
  box.write("entries/direct.ts", `export { default } from "${rival}";`);
  box.write("entries/mapped/bot.ts", `export { default } from "rival";`);
  box.write("entries/mapped/deno.json", JSON.stringify({ imports: { rival } }));
  box.write("entries/fair/bot.ts", `export { default } from "own";`);
  box.write("entries/fair/lib/own.ts", module(""));
  box.write("entries/fair/deno.json", JSON.stringify({ imports: { own: "./lib/own.ts" } }));
  const { stdout, stderr } = await box.ok([...EVAL, "--json", "--bot", "entries"]);
  assert.deepEqual(JSON.parse(stdout).bots.map(({ name }) => name), ["fair"], stderr);
  assert.match(stderr, /Module not found[^]*Requires read access/);
});

Deno.test("a venv's Python has its packages, but not the entries or database in it", async () => {
  using box = new Sandbox();
  assert.equal((await box.exec(["python3", "-m", "venv", "--without-pip", "."])).code, 0);
  const ask = "import site; print(site.getsitepackages()[0], end='')";
  const packages = (await box.exec([box.path("bin/python"), "-c", ask])).stdout;
  Deno.writeTextFileSync(`${packages}/installed.py`, "");
  const db = `${packages}/contest.db`;
  const others = ["notes.txt", "lib/entries/README.md"].map((name) =>
    box.path(box.write(name, ""))
  );
  const paths = [`${packages}/installed.py`, db, `${db}-wal`, ...others];
  box.write("lib/entries/kim.py", `import installed\n${readers(paths)["py.py"]}`);
  const env = { PATH: `${box.path("bin")}:${box.env.PATH}`, REPRISE_DB: db };
  assert.deepEqual(await notesOf(box, ["--bot", "lib/entries"], env), { kim: paths[0] });
});

Deno.test("every language has the same caps on memory and on time for a game", async () => {
  using box = new Sandbox();
  const hog = `kept = b"x" * 200_000_000`;
  const bots = {
    "small.py": python(`kept = b"x" * 20_000_000`),
    "small.ts": module("if (!step) globalThis.kept = new Uint8Array(2e7).fill(1);"),
    "memory.py": python(`if not first: ${hog}`),
    "memory-at-once.py": python("if not first: kept = bytes(2_000_000_000)"),
    "memory.ts": module("globalThis.kept = new Uint8Array(2e8).fill(1);"),
    "memory-at-once.ts": module("globalThis.kept = new Uint8Array(2e9);"),
    "memory-heap.js": module("note = Array.from({ length: 6e6 }, (_, i) => ({ i })).length;"),
    "memory.sh": shell(`python3 -c 'import time; ${hog}; time.sleep(5)'`),
    "time.py": python("time.sleep(0 if first else 1)"),
    "time.ts": module("if (step) await new Promise((resolve) => setTimeout(resolve, 1000));"),
    "time.sh": shell(`[ -e /tmp/moved ] && sleep 1; touch /tmp/moved`),
  };
  const words = Object.entries(bots).map(([name, code]) => {
    Deno.chmodSync(box.path(box.write(name, code)), 0o755);
    return name.endsWith(".sh") ? `./${name}` : name;
  });
  const limits = ["--memory", 100, "--game-time", "2500ms", "--timeout", "20s", "--jobs", 1];
  const report = await box.json([...EVAL, ...limits, "--bot", ...words]);
  for (const { name, endings } of report.bots) {
    const ending = /memory|time/.exec(name)?.[0].replace(/^/, "bot_out_of_") ?? "step_cap";
    assert.deepEqual(endings, { [ending]: 1 }, name);
  }
  assert.equal(report.bots.length, words.length);
  for (const { message } of report.failures) {
    assert.match(
      message,
      /over 100 MB of memory, .* --memory|over 2.5 s in one game, .* --game-time/,
    );
  }
});

Deno.test("a missing or refused bubblewrap is explained", async () => {
  using box = new Sandbox();
  const words = [...EVAL, "--bot", box.write("bot.ts", module(""))];
  const env = { PATH: box.path("bin") };
  await box.fails(2, /apt install bubblewrap.*--no-sandbox/s, words, { env });
  box.write(
    "bin/bwrap",
    "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1",
  );
  Deno.chmodSync(box.path("bin/bwrap"), 0o755);
  await box.fails(2, /Permission denied.*user namespaces.*--no-sandbox/s, words, { env });
  await box.ok([...words, "--no-sandbox"], { env });
});

/** Returns the live processes that have `word` as an argument. */
function processesWith(word: string) {
  return [...Deno.readDirSync("/proc")].filter(({ name }) => {
    try {
      return Deno.readTextFileSync(`/proc/${name}/cmdline`).split("\0").includes(word);
    } catch {
      return false;
    }
  });
}

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"] as const) {
  Deno.test(`nothing is left running after ${signal}, even in a session of its own`, async () => {
    using box = new Sandbox();
    const seconds = `100.${Math.floor(Math.random() * 1e9)}`;
    box.write("bot.sh", `setsid sleep ${seconds} & sleep ${seconds}`);
    const child = box.spawn([...REPRISE, ...EVAL, "--timeout", "1m", "--bot", "sh bot.sh"], {
      TMPDIR: box.dir,
    });
    try {
      await until(() => processesWith(seconds).length >= 2, "the bot to start");
    } finally {
      child.kill(signal);
      await child.stdin.close();
      await within(child.output(), "reprise to end");
    }
    await until(() => processesWith(seconds).length === 0, "the bot to end");
  });
}
