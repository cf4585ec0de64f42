// A bot's standard input and output as named pipes. Deno can read its own pipes only through the
// event loop, which takes longer than a quick bot does to answer. A named pipe can be read with a
// blocking call.

import { closeSync, constants, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ReadTimeout, WAKE_BYTE } from "./read-timeout.ts";

/** The size of a pipe's own buffer. */
const BUFFER_SIZE = 65_536;

const encoder = new TextEncoder();
/** Reusing this is quicker than making an array for each request. */
const requestBuffer = new Uint8Array(BUFFER_SIZE);

/**
 * Redirects to the pipes in the folder `$0`, and runs the arguments. A pipe is first opened for
 * both reading and writing, because opening one end alone would wait for ever if the runner had
 * gone.
 */
const REDIRECT = 'exec 3<>"$0/in" 4<>"$0/out" <"$0/in" >"$0/out"; exec "$@" 3>&- 4>&-';

export class NamedPipes {
  /** The folder of the pipes, until the bot is known to have opened them. */
  #folder: string | undefined;
  /** Takes what fits in the input's pipe at once. */
  readonly #inputNow: number;
  /** Takes the rest, as the bot reads. */
  readonly #inputLater: Deno.FsFile;
  #pendingWrites = 0;
  /** Resolves once every pending write has ended. */
  #allWritten = Promise.resolve();
  #isInputOpen = true;
  /** A second writer of the output, which keeps it from ending before the bot has opened it. */
  #outputWriter: number | undefined;
  readonly #output: Deno.FsFile;
  readonly #buffer = new Uint8Array(BUFFER_SIZE);
  #timeout: ReadTimeout | undefined;

  /**
   * Returns undefined where there are no named pipes, as on Windows or with no temporary folder.
   */
  static create(): NamedPipes | undefined {
    if (Deno.build.os === "windows") return;
    let folder: string | undefined;
    try {
      folder = mkdtempSync(resolve(tmpdir(), "reprise-bot-"));
      new Deno.Command("mkfifo", { args: ["in", "out"], cwd: folder }).outputSync();
      return new NamedPipes(folder);
    } catch {
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  }

  private constructor(folder: string) {
    const [input, output] = [join(folder, "in"), join(folder, "out")];
    const bothEnds = constants.O_RDWR | constants.O_NONBLOCK;
    this.#folder = folder;
    this.#inputNow = openSync(input, bothEnds);
    this.#inputLater = Deno.openSync(input, { write: true });
    this.#outputWriter = openSync(output, bothEnds);
    this.#output = Deno.openSync(output);
  }

  /** Returns a command that runs `command` on these pipes, under the same process id. */
  redirect(command: string[]): string[] {
    return ["sh", "-c", REDIRECT, this.#folder!, ...command];
  }

  get output(): AsyncIterable<Uint8Array> {
    return this.#chunks();
  }

  write(text: string): void {
    if (!this.#isInputOpen) return;
    const { read, written: length } = encoder.encodeInto(text, requestBuffer);
    let written = 0;
    try {
      if (this.#pendingWrites === 0) written = writeSync(this.#inputNow, requestBuffer, 0, length);
    } catch {
      // The pipe is full.
    }
    if (written === length && read === text.length) return;
    this.#pendingWrites++;
    const rest = encoder.encode(text).subarray(written);
    this.#allWritten = this.#allWritten.then(() => this.#writeLater(rest));
  }

  readSync(): Uint8Array | undefined {
    if (this.#outputWriter === undefined || this.#pendingWrites > 0) return;
    const timeout = this.#timeout ??= new ReadTimeout(this.#outputWriter);
    if (!timeout.start()) return;
    const bytes = this.#read(this.#output.readSync(this.#buffer) ?? 0);
    timeout.stop();
    return bytes.length > 0 ? bytes : undefined;
  }

  endInput(): void {
    if (!this.#isInputOpen) return;
    this.#isInputOpen = false;
    closeSync(this.#inputNow);
    this.#allWritten.then(() => this.#inputLater.close());
  }

  release(): void {
    this.endInput();
    this.#removeFolder();
    this.#timeout?.close();
    if (this.#outputWriter !== undefined) closeSync(this.#outputWriter);
    this.#outputWriter = this.#timeout = undefined;
  }

  /**
   * The file's `writable` will not do for this, as it holds back up to 64 KB until it is closed.
   */
  async #writeLater(bytes: Uint8Array): Promise<void> {
    try {
      while (bytes.length > 0) bytes = bytes.subarray(await this.#inputLater.write(bytes));
    } catch {
      // The bot has exited, which is reported anyway.
    }
    this.#pendingWrites--;
  }

  async *#chunks(): AsyncGenerator<Uint8Array> {
    using output = this.#output;
    for (let length; (length = await output.read(this.#buffer)) !== null;) {
      this.#removeFolder();
      yield this.#read(length);
    }
  }

  /** Returns the bot's bytes among the first `length` of the buffer, valid until the next read. */
  #read(length: number): Uint8Array {
    const bytes = this.#buffer.subarray(0, length);
    const wasWoken = this.#timeout && bytes.includes(WAKE_BYTE);
    return wasWoken ? bytes.filter((byte) => byte !== WAKE_BYTE) : bytes;
  }

  #removeFolder(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
    this.#folder = undefined;
  }
}
