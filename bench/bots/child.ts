import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import { lineBatches } from "../../replays/formats/lines.ts";
import { BotFailure } from "../../replays/play/bot.ts";
import { causeIn } from "./last-words.ts";
import { killTree, treeOptions } from "./shell.ts";

/** Extra time for a process's first answer. */
export const START_UP_MS = 2000;
/** The time that a bot has to exit by itself once its input is closed. */
const FAREWELL_MS = 1000;
/** What a bot may print to standard error between two answers. */
const MAX_NOISE_KB = 256;
/**
 * After a line that is no reply, the output is watched for this long, and this many more make it a
 * flood. Judging at once would let the size of a read decide between a slip and a flood.
 */
const WATCH_MS = 200, MAX_STRAY_LINES = 20;
const FLUSH_HINT = ". An answer arrives only once its line is ended and flushed, " +
  "as by Python's print(…, flush=True)";

/** A line from a bot, whose values are yet to be checked. */
export type Message = Record<string, unknown>;

/** A failure of the process as a whole, which falls on every game that it was playing. */
export class ProcessFailure extends BotFailure {}

/** A bot's process, which is sent lines of JSON and watched for every way of going wrong. */
export class Child {
  failure: Error | undefined;
  readonly #process: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  /** The fields of which a line must have one to be a reply. */
  expected = ["input", "many"];
  #reply: PromiseWithResolvers<Message> | undefined;
  /** Lets the reading of a stream go on. */
  #wake: (() => void) | undefined;
  /** Whether it is the user's command, and not a bot file. */
  readonly #isCommand: boolean;
  #running = true;
  #answered = false;
  #noise = 0;
  #stray: { failure: BotFailure; lines: number; timer: ReturnType<typeof setTimeout> } | undefined;
  #lastWords = "";

  /** A process that `streams` writes without being asked, and is read only as fast as needed. */
  constructor(
    [program, ...args]: string[],
    { print, streams }: { print?: (line: string) => void; streams?: boolean },
  ) {
    this.#isCommand = program !== Deno.execPath();
    this.#process = new Deno.Command(program, {
      args,
      ...treeOptions(program),
      env: { NO_COLOR: "1" },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    this.#input = this.#process.stdin.getWriter();
    const drained = Promise.all([this.#readReplies(streams), this.#readNoise(print)]);
    this.#process.status.then(async ({ code }) => {
      this.#running = false;
      killTree(this.#process.pid, false);
      await drained;
      const why = causeIn(this.#lastWords);
      const detail = `exited with code ${code}${why && `: ${reworded(why)}`}`;
      // These are the shell's codes for a command that it cannot find or run.
      const unrunnable = program === "sh" && !this.#answered && (code === 126 || code === 127);
      this.fail(
        unrunnable
          ? new InputError(`cannot run the bot ${quote(args[1])}: it ${detail}`)
          : this.#stray?.failure ?? new ProcessFailure("bot_exited", detail),
      );
    });
  }

  /** Whether it has done something that the next game must not be blamed for. */
  get spoilt(): boolean {
    return this.failure !== undefined || this.#stray !== undefined;
  }

  send(request: string): void {
    this.#noise = 0;
    // A write fails only when the process is gone, which its exit reports.
    this.#input.write(new TextEncoder().encode(`${request}\n`)).catch(() => {});
  }

  /** The next reply, which is due in `leftMs` of the `timeoutMs` that an answer may take. */
  receive(timeoutMs: number, leftMs = timeoutMs): Promise<Message> {
    if (this.failure) return Promise.reject(this.failure);
    this.#reply = Promise.withResolvers();
    this.#wake?.();
    const hung = (): void => {
      const hint = this.#isCommand && !this.#answered ? FLUSH_HINT : "";
      const detail = `gave no answer in ${timeoutMs} ms${hint}`;
      this.fail(this.#stray?.failure ?? new ProcessFailure("bot_hung", detail));
    };
    // In two halves, so that time for which the runner was suspended cannot use it all up.
    let timer = setTimeout(() => timer = setTimeout(hung, leftMs / 2), leftMs / 2);
    return this.#reply.promise.finally(() => clearTimeout(timer));
  }

  /** An idle bot sees its input end, and may save its work. A busy one is ended at once. */
  async close(): Promise<void> {
    const stop = (): Promise<void> => this.fail(new InputError("the bot was stopped"));
    if (this.#reply || this.spoilt) return stop();
    this.#input.close().catch(() => {});
    const timer = setTimeout(stop, FAREWELL_MS);
    await this.#process.status;
    clearTimeout(timer);
    await stop();
  }

  /** Ends a process that is spoilt. */
  retire(): void {
    if (this.#stray) this.fail(this.#stray.failure);
  }

  async fail(failure: Error): Promise<void> {
    if (!this.failure) killTree(this.#process.pid, this.#running);
    this.failure ??= failure;
    clearTimeout(this.#stray?.timer);
    this.#reply?.reject(this.failure);
    this.#reply = undefined;
    this.#wake?.();
    this.#input.abort().catch(() => {});
    await this.#process.status;
  }

  async #readReplies(streams = false): Promise<void> {
    try {
      for await (const lines of lineBatches("its output", this.#process.stdout)) {
        if (this.failure) return;
        const batch = lines.filter((line) => line.trim());
        if (streams) await this.#takeStream(batch);
        else if (batch.length > 0) this.#takeReply(batch);
      }
    } catch (error) {
      this.fail(new ProcessFailure("bot_flooded", `flooded ${messageOf(error)}`));
    }
  }

  #takeReply(batch: string[]): void {
    const reply = parseReply(batch[0], this.expected);
    if (reply && this.#reply && !this.#stray && batch.length === 1) this.#deliver(reply);
    else this.#watch(batch, reply && batch.at(-1));
  }

  async #takeStream(batch: string[]): Promise<void> {
    for (const line of batch) {
      const reply = parseReply(line, this.expected);
      if (!reply) this.#watch([line], undefined);
      if (!reply || this.spoilt) continue;
      if (!this.#reply) await new Promise<void>((resolve) => this.#wake = resolve);
      this.#deliver(reply);
    }
  }

  #deliver(reply: Message): void {
    this.#answered = true;
    this.#reply?.resolve(reply);
    this.#reply = undefined;
  }

  /** Takes lines that were not asked for, or are no replies. Throws when they are a flood. */
  #watch(batch: string[], surplus: string | undefined): void {
    if (!this.#stray) {
      const example = this.expected.includes("inputs") ? '"inputs": ["wait"]' : '"input": "wait"';
      const failure = new ProcessFailure(
        "bot_illegal",
        surplus === undefined
          ? `wrote ${quote(batch[0])}, not a line such as {${example}}`
          : `wrote ${quote(surplus)} after its answer`,
      );
      this.#stray = { failure, lines: 0, timer: setTimeout(() => this.fail(failure), WATCH_MS) };
    }
    if ((this.#stray.lines += batch.length) > MAX_STRAY_LINES) {
      throw new Error("its output: it wrote many lines for one answer");
    }
  }

  async #readNoise(print?: (line: string) => void): Promise<void> {
    for await (const text of this.#process.stderr.pipeThrough(new TextDecoderStream())) {
      this.#lastWords = (this.#lastWords + text).slice(-10_000);
      print?.(text.replace(/\r?\n$/, ""));
      if ((this.#noise += text.length) > MAX_NOISE_KB * 1024) {
        this.fail(
          new ProcessFailure("bot_flooded", `printed over ${MAX_NOISE_KB} KB for one answer`),
        );
        return;
      }
    }
  }
}

function parseReply(line: string, fields: string[]): Message | undefined {
  try {
    const reply = JSON.parse(line);
    if (fields.some((field) => field in reply) || typeof reply.error === "string") return reply;
  } catch {
    // Not JSON, or not an object.
  }
}

/** The answer in a reply. Throws if the bot gave up the game instead. */
export function answerIn({ input, error }: Message, Failure = BotFailure): string | number {
  if (typeof error === "string") throw new Failure("bot_threw", `threw: ${reworded(error)}`);
  return input as string | number;
}

/** A bot's own words, kept short. Deno's advice on permissions names a flag that we do not have. */
function reworded(message: string): string {
  return message.replace(/run again with the --allow-(\w+) flag/, "which --allow $1 grants")
    .slice(0, 300);
}
