import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { fileURLToPath } from "node:url";
import { DEADLINE_MS, within } from "./deadline.ts";
import { runInSharedProcess } from "./shared-process.ts";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** The command that is `reprise`. */
export const REPRISE = [Deno.execPath(), "run", "-q", "-A", join(ROOT, "cli/main.ts")];

const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
// A temporary home must not cost each test a new download of the libraries.
const DENO_DIR = JSON.parse(
  decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
).denoDir;

export interface RunOptions {
  stdin?: string | Uint8Array;
  env?: Record<string, string>;
  /** For a program that needs longer than the usual deadline, such as an installer. */
  deadlineMs?: number;
}

/** A temporary folder that is the home, the working folder and the database's place. */
export class Sandbox {
  readonly dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "reprise-test-" }));
  readonly db = this.path("reprise.db");
  readonly env: Record<string, string> = {
    PATH: Deno.env.get("PATH")!,
    HOME: this.dir,
    USER: "tester",
    REPRISE_DB: this.db,
    DENO_DIR,
    DENO_NO_UPDATE_CHECK: "1",
    TERM: "xterm-256color",
    LANG: "C.UTF-8",
  };

  path(name: string) {
    return join(this.dir, name);
  }

  write(name: string, content: string | Uint8Array) {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    Deno.writeFileSync(this.path(name), bytes);
    return name;
  }

  read(name: string) {
    return Deno.readTextFileSync(this.path(name));
  }

  /** Starts any program, with all three streams piped. */
  spawn([program, ...args]: string[], env: Record<string, string> = {}) {
    return new Deno.Command(program, {
      args,
      cwd: this.dir,
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** Runs any program to its end. */
  async exec(command: string[], { stdin = "", env, deadlineMs }: RunOptions = {}) {
    const child = this.spawn(command, env);
    const fed = new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await within(child.output(), command.join(" "), deadlineMs)
      .catch((error) => {
        child.kill("SIGKILL");
        throw error;
      });
    await fed;
    return { code, stdout: decode(stdout), stderr: decode(stderr) };
  }

  /** Runs reprise. Whatever its exit code, it must not have crashed. */
  async run(args: (string | number)[], options: RunOptions = {}) {
    const words = args.map(String), stdin = Buffer.from(options.stdin ?? "").toString("base64");
    const shared = !options.env &&
      runInSharedProcess({ args: words, cwd: this.dir, env: this.env, stdin });
    const result = await (shared || this.exec([...REPRISE, ...words], options));
    // A game's own stack is shown by plain paths, and one that escaped has URLs.
    assert.doesNotMatch(
      result.stderr,
      /^\s+at .*\b(file|ext|node):.*:\d+|unexpected error|Uncaught/m,
    );
    // Whether a command lasts long enough to print its progress depends on the machine's load.
    return { ...result, stderr: result.stderr.replace(/^After [\d,]+ s: .*\n/gm, "") };
  }

  /** Runs reprise, which must succeed. */
  async ok(args: (string | number)[], options?: RunOptions) {
    const result = await this.run(args, options);
    assert.equal(result.code, 0, result.stderr);
    return result;
  }

  /** Runs reprise with `--json`, which must succeed, and parses its output. */
  async json(args: (string | number)[], options?: RunOptions) {
    return JSON.parse((await this.ok([...args, "--json"], options)).stdout);
  }

  /** Runs reprise, which must exit with `code` and say something that matches `message`. */
  async fails(code: number, message: RegExp, args: (string | number)[], options?: RunOptions) {
    const result = await this.run(args, options);
    assert.match(result.stderr + result.stdout, message);
    assert.equal(result.code, code, result.stderr);
    return result;
  }

  /** Runs plain SQL on a database, as a user's `sqlite3` would. */
  sql(query: string, path = this.db) {
    using sqlite = new DatabaseSync(path, { timeout: 30_000 });
    return sqlite.prepare(query).all().map((row) => ({ ...row }));
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.dir, { recursive: true });
  }
}

/** Waits until `condition` gives something, and fails at the deadline. */
export async function until<T>(condition: () => T | Promise<T>, what: string | (() => string)) {
  for (const deadline = Date.now() + DEADLINE_MS; Date.now() < deadline;) {
    const result = await condition();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  assert.fail(`gave up waiting for ${typeof what === "string" ? what : what()}`);
}
