import assert from "node:assert/strict";
import xterm from "@xterm/headless";
import { DEADLINE_MS, within } from "./deadline.ts";
import { REPRISE, Sandbox, until } from "./sandbox.ts";

export const KEYS = {
  enter: "\r",
  backspace: "\x7f",
  escape: "\x1b",
  ctrlC: "\x03",
  ctrlD: "\x04",
  ctrlZ: "\x1a",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
};

const COLOURS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

export interface TerminalOptions {
  columns?: number;
  rows?: number;
  env?: Record<string, string>;
  /** The program that gets the arguments, if not reprise. */
  program?: string[];
  /** Shell redirections for the program, such as `> out.json`. */
  redirect?: string;
}

/** Lets time pass, to show that something does not happen meanwhile. */
export function idle(ms: number) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function shellWords(words: (string | number)[]) {
  return words.map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`).join(" ");
}

/** A test with a sandbox of its own. It needs util-linux's `script`, so it runs only on Linux. */
export function terminalTest(name: string, test: (box: Sandbox) => Promise<void>) {
  Deno.test(name, { ignore: Deno.build.os !== "linux" }, async () => {
    using box = new Sandbox();
    await test(box);
  });
}

function linesOf({ buffer: { active }, rows }: InstanceType<typeof xterm.Terminal>) {
  return Array.from(
    { length: rows },
    (_, row) => active.getLine(active.baseY + row)!.translateToString().trimEnd(),
  );
}

/** Reprise in a real pseudo-terminal, whose output an emulator turns into a screen. */
export class Terminal implements AsyncDisposable {
  /** Everything that the program has written. */
  output = "";
  readonly #emulator: InstanceType<typeof xterm.Terminal>;
  readonly #notes: string;
  readonly #script: Deno.ChildProcess;
  readonly #keys: WritableStreamDefaultWriter<Uint8Array>;
  readonly #closed: Promise<unknown>;

  constructor(readonly box: Sandbox, args: (string | number)[], options: TerminalOptions = {}) {
    const { columns = 80, rows = 24, program = REPRISE, redirect = "" } = options;
    this.#emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    const notes = this.#notes = Deno.makeTempDirSync({ dir: box.dir, prefix: ".terminal-" });
    const note = (name: string) => shellWords([`${notes}/${name}`]);
    // A hang-up ends the outer shell, as it would a user's. The inner one stays to note the code.
    const shell = `stty cols ${columns} rows ${rows}; tty > ${note("tty")}
      stty -g > ${note("before")}; trap : INT
      (trap : HUP INT
      sh -c 'echo $$ > "$0"; exec "$@"' ${note("pid")} ${shellWords([...program, ...args])} \
        ${redirect}
      code=$?; stty -g > ${note("after")}; echo $code > ${note("code")}); exit`;
    this.#script = box.spawn(["script", "-qefc", shell, "/dev/null"], options.env);
    this.#keys = this.#script.stdin.getWriter();
    this.#closed = Promise.all([this.#feed(), this.#script.stderr.cancel(), this.#script.status]);
  }

  async #feed() {
    for await (const text of this.#script.stdout.pipeThrough(new TextDecoderStream())) {
      await new Promise<void>((resolve) => this.#emulator.write(text, resolve));
      this.output += text;
    }
  }

  #note(name: string) {
    try {
      return Deno.readTextFileSync(`${this.#notes}/${name}`).trim();
    } catch {
      return "";
    }
  }

  /** The rows of the window, without trailing spaces. */
  get lines() {
    return linesOf(this.#emulator);
  }

  /** The first `rows` rows of every picture so far that began by changing the top row. */
  async film(rows: number) {
    const emulator = new xterm.Terminal({ cols: this.#emulator.cols, allowProposedApi: true });
    const frames: string[] = [];
    for (const bytes of this.output.split("\x1b[?1049l")[0].split(/(?=\x1b\[1H)/).slice(1)) {
      await new Promise<void>((resolve) => emulator.write(bytes, resolve));
      frames.push(linesOf(emulator).slice(0, rows).join("\n"));
    }
    emulator.dispose();
    return frames;
  }

  get text() {
    return this.lines.join("\n").trimEnd();
  }

  /** Whether the program has the other screen, which full-screen programs draw on. */
  get fullScreen() {
    return this.#emulator.buffer.active.type === "alternate";
  }

  /** Whether the program has asked to hear of the mouse. */
  get reportsClicks() {
    return this.#emulator.modes.mouseTrackingMode !== "none";
  }

  /** The cursor's place, counted from 0, or nothing while it is hidden. */
  get cursor() {
    const hidden = this.output.lastIndexOf("\x1b[?25l") > this.output.lastIndexOf("\x1b[?25h");
    const { cursorX, cursorY } = this.#emulator.buffer.active;
    return hidden ? undefined : { row: cursorY, column: cursorX };
  }

  cell(row: number, column: number) {
    const buffer = this.#emulator.buffer.active;
    return buffer.getLine(buffer.baseY + row)!.getCell(column)!;
  }

  /** The colour of `text` where it first shows, on a row without wide characters. */
  colourOf(text: string) {
    const row = this.lines.findIndex((line) => line.includes(text));
    assert.ok(row >= 0, `no ${text} in:\n${this.text}`);
    return COLOURS[this.cell(row, this.lines[row].indexOf(text)).getFgColor()] ?? "default";
  }

  /** Types or pastes. Keys for a program that has left are lost, as they are at a real terminal. */
  async type(keys: string) {
    await this.#keys.write(new TextEncoder().encode(keys)).catch(() => {});
  }

  /** Clicks the last character of `text`, where it first shows. */
  async click(text: string) {
    await this.see(text);
    await until(() => this.reportsClicks, "the mouse to be switched on");
    const row = this.lines.findIndex((line) => line.includes(text));
    const report = `\x1b[<0;${this.lines[row].indexOf(text) + text.length};${row + 1}`;
    await this.type(`${report}M${report}m`);
  }

  /** Types a byte every 80 ms, as a slow link may deliver them. */
  async trickle(keys: string) {
    for (const char of keys) {
      await this.type(char);
      await idle(80);
    }
  }

  /** Waits until the window shows `wanted`, and returns the window's text. */
  see(wanted: string | RegExp) {
    return until(() => {
      const { text } = this;
      return (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text)) && text;
    }, () => `${wanted} in:\n${this.text}`) as Promise<string>;
  }

  /** As `see`, in a real-time game. A busy machine may stall it, and then this continues it. */
  async seeInFlight(wanted: RegExp) {
    for (const deadline = Date.now() + DEADLINE_MS; Date.now() < deadline;) {
      const text = await this.see(new RegExp(`${wanted.source}|PAUSED`, wanted.flags));
      if (wanted.test(text)) return text;
      await this.press(KEYS.enter);
    }
    assert.fail(`gave up waiting for ${wanted} in:\n${this.text}`);
  }

  /** Types, and waits until the program has drawn something. */
  async press(keys: string) {
    const { length } = this.output;
    await this.type(keys);
    await until(() => this.output.length > length, () => `an answer to a key in:\n${this.text}`);
  }

  /** Waits for `prompt`, and types a line. */
  async answer(prompt: string | RegExp, line: string) {
    await this.see(prompt);
    await this.type(line + KEYS.enter);
  }

  async resize(columns: number, rows: number) {
    const tty = await until(() => this.#note("tty"), "the terminal to open");
    this.#emulator.resize(columns, rows);
    await this.box.exec(["stty", "-F", tty, "cols", `${columns}`, "rows", `${rows}`]);
  }

  /** Signals the program itself, and none of the shells around it. */
  async signal(signal: Deno.Signal) {
    Deno.kill(Number(await until(() => this.#note("pid"), "the program to start")), signal);
  }

  /** Closes the terminal under the program, and returns the program's exit code. */
  hangUp() {
    this.#script.kill("SIGKILL");
    return this.exit();
  }

  /**
   * Waits for the program to end, and returns its exit code. It must not have crashed. An end
   * screen is left.
   */
  async exit() {
    let left = false;
    const code = await until(() => {
      if (!left && /^(r: .*)?w: watch.*\s+q: quit$/m.test(this.text)) {
        left = true;
        this.type(KEYS.ctrlD);
      }
      return this.#note("code");
    }, () => `an exit from:\n${this.text}`);
    await within(this.#closed, "the terminal to close");
    assert.doesNotMatch(this.output, /^\s+at .*:\d+|unexpected error|Uncaught/m);
    return Number(code);
  }

  /** Waits for the program to end with `code`, and to leave the terminal as it found it. */
  async ends(code = 0) {
    assert.equal(await this.exit(), code, this.text);
    assert.equal(this.#note("after"), this.#note("before"), "the terminal's modes");
    assert.ok(!this.fullScreen, "the main screen is back");
    assert.ok(this.cursor, "the cursor shows");
    assert.ok(!this.reportsClicks, "the mouse is the terminal's again");
    assert.ok(!this.#emulator.modes.bracketedPasteMode, "pastes are plain again");
    assert.ok(this.#emulator.modes.wraparoundMode, "long lines wrap");
    return this.text;
  }

  async [Symbol.asyncDispose]() {
    if (!this.#note("code")) await this.signal("SIGKILL").catch(() => {});
    await this.#keys.close().catch(() => {});
    await within(this.#closed, "the terminal to close");
    this.#emulator.dispose();
  }
}
