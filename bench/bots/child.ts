import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "../../games/core/errors.ts";
import type { BotFailure } from "../../replays/play/bot.ts";
import {
  exitFailure,
  hung,
  outOfMemory,
  ProcessFailure,
  strayLine,
  wasAskedToStop,
} from "./failure.ts";
import { launch, type LaunchOptions, type Pipes } from "./launch.ts";
import { ALLOCATION_FAILED, MemoryCap } from "./memory-cap.ts";
import { ReplyLines } from "./reply-lines.ts";
import { type BotMessage, parseReply } from "./reply.ts";
import { killTree } from "./shell.ts";

/** Extra time for a process's first answer. */
export const START_UP_MS = 2000;
/** The time that a bot has to exit by itself once its input is closed. */
const EXIT_GRACE_MS = 1000;
/** The most that a bot may print to standard error between two answers. */
const MAX_STDERR_KB = 256;
/**
 * After an unexpected line, the output is read for this long before the failure is reported.
 * Reporting at once would let the size of one read decide between `bot_illegal` and `bot_flooded`.
 */
const STRAY_WAIT_MS = 200;
/** More unexpected lines than this count as a flood. */
const MAX_STRAY_LINES = 20;
/** Standard error has its own pipe, so a log line may be read after the answer that follows it. */
const LOG_WAIT_MS = 10;
/**
 * Standard error is not read while the runner blocks on a bot's output. So it blocks only after
 * this many replies in a row with nothing logged between them.
 */
const QUIET_REPLIES = 50;
/** A blocking read can overrun a shorter timeout. */
const MIN_BLOCKING_TIMEOUT_MS = 100;
/**
 * A scheduler or a shutdown signals every process at once. If a bot ends by such a signal, reprise
 * gets this long to stop too, so that the bot does not forfeit.
 */
const STOP_WAIT_MS = 1000;

export interface ChildOptions extends LaunchOptions {
  /** Receives the process's standard error. */
  print?: (line: string) => void;
  /**
   * Whether the process may write replies without a request. Its output is then read only as fast
   * as the replies are consumed.
   */
  streams?: boolean;
}

/**
 * A bot's child process. Exchanges JSON lines with it, and detects an exit, a timeout, unexpected
 * output and too much output.
 */
export class Child {
  failure: Error | undefined;
  readonly #process: Deno.ChildProcess;
  readonly #pipes: Pipes;
  readonly #memory: MemoryCap | undefined;
  readonly #lines = new ReplyLines();
  #quietReplies = 0;
  /** Whether no read of the output is pending, so that a blocking one may be made. */
  #isPaused = false;
  /** A line counts as a reply if it has one of these fields, or an `error`. */
  replyFields = ["input", "many"];
  #reply: PromiseWithResolvers<BotMessage> | undefined;
  /** Resumes reading a streaming process's output, which pauses until a reply is wanted. */
  #resumeReading: (() => void) | undefined;
  /** Whether the process runs the user's shell command, rather than a bot file. */
  readonly #isCommand: boolean;
  #running = true;
  #isClosing = false;
  #wrote = false;
  #answered = false;
  /** The characters written to standard error since the last request. */
  #stderrLength = 0;
  /** Set once the process has written an unexpected line. */
  #stray: { failure: BotFailure; lines: number; timer: ReturnType<typeof setTimeout> } | undefined;
  #stderrTail = "";

  /** With `options.blocking`, {@link exchange} may block this thread. */
  constructor(command: string[], options: ChildOptions) {
    const { print, streams, sandbox } = options;
    this.#isCommand = !command.includes(Deno.execPath());
    const { process, pipes } = launch(command, options);
    this.#process = process;
    this.#pipes = pipes;
    this.#memory = sandbox &&
      new MemoryCap(process.pid, sandbox.memoryMb, () => this.fail(outOfMemory(sandbox.memoryMb)));
    const drained = Promise.all([this.#readReplies(streams), this.#readStderr(print)]);
    process.status.then(async ({ code }) => {
      this.#running = false;
      this.#memory?.stop();
      killTree(process.pid, false);
      pipes.release();
      await drained;
      if (!this.#isClosing && wasAskedToStop(code)) await sleep(STOP_WAIT_MS);
      const exit = { code, stderr: this.#stderrTail, wrote: this.#wrote, answered: this.#answered };
      const failure = exitFailure(command, exit, sandbox?.memoryMb);
      this.fail(failure instanceof ProcessFailure && this.#stray?.failure || failure);
    });
  }

  /** Whether the process has failed or written an unexpected line, so must not get a new game. */
  get broken(): boolean {
    return this.failure !== undefined || this.#stray !== undefined;
  }

  /** Whether the process has yet to give its first reply. */
  get isStarting(): boolean {
    return !this.#answered;
  }

  /**
   * Returns the end of the process's standard error, after a pause for what is still on its way.
   */
  async readLog(): Promise<string> {
    await new Promise((resolve) => setTimeout(resolve, LOG_WAIT_MS));
    return this.#stderrTail;
  }

  send(request: string): void {
    this.#stderrLength = 0;
    this.#pipes.write(`${request}\n`);
  }

  /**
   * Sends a request and returns the reply. If it is safe to, this thread blocks on the
   * pipe for a moment. Anything but a prompt reply is left to {@link receive}, which returns a
   * promise.
   */
  exchange(request: string, timeoutMs: number): BotMessage | Promise<BotMessage> {
    this.send(request);
    if (!this.#isPaused || this.broken || timeoutMs < MIN_BLOCKING_TIMEOUT_MS) {
      return this.receive(timeoutMs);
    }
    const start = performance.now();
    try {
      // A reply and its line's end may come in separate writes.
      for (let reads = 0; reads < 2; reads++) {
        const bytes = this.#pipes.readSync!();
        if (!bytes) break;
        const batch = this.#lines.add(bytes);
        if (batch.length === 0) continue;
        const reply = parseReply(batch[0], this.replyFields);
        if (reply && batch.length === 1) {
          return this.#checkMemory(reply) ? reply : this.receive(timeoutMs);
        }
        this.#recordStrayLines(batch, reply && batch.at(-1));
        break;
      }
    } catch (error) {
      this.#flooded(error);
    }
    // More time than this can have passed only if the runner was suspended.
    const spent = Math.min(performance.now() - start, MIN_BLOCKING_TIMEOUT_MS / 2);
    return this.receive(timeoutMs, timeoutMs - spent);
  }

  /**
   * Returns the next reply, or rejects if none arrives within `leftMs`. `timeoutMs` is the full
   * limit for an answer, which the error message quotes.
   */
  receive(timeoutMs: number, leftMs = timeoutMs): Promise<BotMessage> {
    if (this.failure) return Promise.reject(this.failure);
    this.#reply = Promise.withResolvers();
    this.#resumeReading?.();
    const onTimeout = (): void =>
      void this.fail(this.#stray?.failure ?? hung(timeoutMs, this.#isCommand && !this.#answered));
    // Wait in two halves, so that suspending the runner cannot use up the whole timeout.
    let timer = setTimeout(() => timer = setTimeout(onTimeout, leftMs / 2), leftMs / 2);
    return this.#reply.promise.finally(() => clearTimeout(timer));
  }

  /**
   * Stops the process. An idle bot has its input closed and gets time to save its work; a busy or
   * broken one is killed at once.
   */
  async close(): Promise<void> {
    const stop = (): Promise<void> => this.fail(new InputError("the bot was stopped"));
    this.#isClosing = true;
    // Nothing that a bot saves in a sandbox would last.
    if (this.#reply || this.broken || this.#memory) return stop();
    this.#pipes.endInput();
    const timer = setTimeout(stop, EXIT_GRACE_MS);
    await this.#process.status;
    clearTimeout(timer);
    await stop();
  }

  /** Kills a process that has written an unexpected line, without waiting for more output. */
  killIfStray(): void {
    if (this.#stray) this.fail(this.#stray.failure);
  }

  /** Kills the process and rejects the pending reply. Only the first failure is kept. */
  async fail(failure: Error): Promise<void> {
    if (!this.failure) killTree(this.#process.pid, this.#running);
    this.failure ??= failure;
    clearTimeout(this.#stray?.timer);
    this.#reply?.reject(this.failure);
    this.#reply = undefined;
    this.#resumeReading?.();
    this.#pipes.release();
    await this.#process.status;
  }

  async #readReplies(streams = false): Promise<void> {
    const handle = async (batch: string[]): Promise<void> => {
      if (streams) await this.#handleStream(batch);
      else if (batch.length > 0) this.#handleReply(batch);
    };
    try {
      for await (const bytes of this.#pipes.output) {
        if (this.failure) return;
        this.#wrote = true;
        const handled = handle(this.#lines.add(bytes));
        const canBlock = this.#pipes.readSync && this.#quietReplies >= QUIET_REPLIES &&
          !this.#reply;
        await Promise.all([handled, canBlock && this.#pause()]);
      }
      if (!this.failure) await handle(this.#lines.end());
    } catch (error) {
      this.#flooded(error);
    }
  }

  /**
   * Leaves the output to {@link exchange} until the event loop next runs. From then on it is read
   * in the background again, so that a line that nobody asked for is noticed.
   */
  async #pause(): Promise<void> {
    this.#isPaused = true;
    await setImmediate();
    this.#isPaused = false;
  }

  #flooded(error: unknown): void {
    this.fail(new ProcessFailure("bot_flooded", `flooded ${messageOf(error)}`));
  }

  #handleReply(batch: string[]): void {
    const reply = parseReply(batch[0], this.replyFields);
    if (reply && this.#reply && !this.#stray && batch.length === 1) this.#deliver(reply);
    else this.#recordStrayLines(batch, reply && batch.at(-1));
  }

  async #handleStream(batch: string[]): Promise<void> {
    for (const line of batch) {
      const reply = parseReply(line, this.replyFields);
      if (!reply) this.#recordStrayLines([line], undefined);
      if (!reply || this.broken) continue;
      if (!this.#reply) await new Promise<void>((resolve) => this.#resumeReading = resolve);
      this.#deliver(reply);
    }
  }

  /** Returns whether the process is within its memory, and otherwise fails it. */
  #checkMemory({ error }: BotMessage): boolean {
    const memory = this.#memory;
    if (!memory) return true;
    if (typeof error === "string" && ALLOCATION_FAILED.test(error)) memory.onExceeded();
    else memory.check();
    return !this.failure;
  }

  #deliver(reply: BotMessage): void {
    if (!this.#checkMemory(reply)) return;
    this.#answered = true;
    this.#quietReplies++;
    this.#reply?.resolve(reply);
    this.#reply = undefined;
  }

  /**
   * Records lines that are not replies or were not requested, and schedules the failure. `surplus`
   * is a line that followed a valid reply. Throws if there are too many such lines.
   */
  #recordStrayLines(batch: string[], surplus: string | undefined): void {
    if (!this.#stray) {
      const failure = strayLine(batch[0], surplus, this.replyFields);
      this.#stray = {
        failure,
        lines: 0,
        timer: setTimeout(() => this.fail(failure), STRAY_WAIT_MS),
      };
    }
    if ((this.#stray.lines += batch.length) > MAX_STRAY_LINES) {
      throw new Error("its output: it wrote many lines for one answer");
    }
  }

  async #readStderr(print?: (line: string) => void): Promise<void> {
    for await (const text of this.#process.stderr.pipeThrough(new TextDecoderStream())) {
      this.#quietReplies = 0;
      this.#stderrTail = (this.#stderrTail + text).slice(-10_000);
      print?.(text.replace(/\r?\n$/, ""));
      if ((this.#stderrLength += text.length) > MAX_STDERR_KB * 1024) {
        this.fail(
          new ProcessFailure("bot_flooded", `printed over ${MAX_STDERR_KB} KB for one answer`),
        );
        return;
      }
    }
  }
}
