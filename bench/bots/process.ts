import { plainAsk } from "../../games/ask.ts";
import type { Bot } from "../../games/bot.ts";
import { InputError, messageOf, quote } from "../../games/errors.ts";
import { lineBatches } from "../../replays/formats/lines.ts";
import { BotFailure, drawBotSeed } from "../../replays/play/bot.ts";
import { causeIn } from "./last-words.ts";
import { killTree, treeOptions } from "./shell.ts";

/** Extra time for a process's first answer. */
const START_UP_MS = 2000;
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

/** A bot in another process, which speaks JSON lines. The process is replaced when it fails. */
export class BotProcess implements AsyncDisposable {
  #child: Child | undefined;
  #closed = false;

  constructor(
    readonly game: string,
    readonly command: string[],
    readonly timeoutMs: number,
    readonly print?: (line: string) => void,
  ) {}

  readonly bot: Bot = (rng) => {
    const botSeed = drawBotSeed(rng);
    let first = true;
    return (view, ask) => {
      if (this.#closed) throw new InputError("the bot was stopped");
      const isNew = !this.#child || (first && this.#child.spoilt);
      if (isNew) {
        this.#child?.fail(new InputError("the bot was replaced"));
        this.#child = new Child(this.command, this.print);
      }
      const request = JSON.stringify({ game: this.game, first, botSeed, view, ask: plainAsk(ask) });
      first = false;
      return this.#child!.exchange(request, this.timeoutMs + (isNew ? START_UP_MS : 0));
    };
  };

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await this.#child?.close();
  }
}

class Child {
  failure: Error | undefined;
  readonly #process: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  #reply: PromiseWithResolvers<string | number> | undefined;
  /** Whether it is the user's command, and not a bot file. */
  readonly #isCommand: boolean;
  #running = true;
  #answered = false;
  #noise = 0;
  #stray: { failure: BotFailure; lines: number; timer: ReturnType<typeof setTimeout> } | undefined;
  #lastWords = "";

  constructor([program, ...args]: string[], print?: (line: string) => void) {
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
    const drained = Promise.all([this.#readReplies(), this.#readNoise(print)]);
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
          : this.#stray?.failure ?? new BotFailure("bot_exited", detail),
      );
    });
  }

  /** Whether it has done something that the next game must not be blamed for. */
  get spoilt(): boolean {
    return this.failure !== undefined || this.#stray !== undefined;
  }

  exchange(request: string, timeoutMs: number): Promise<string | number> {
    if (this.failure) return Promise.reject(this.failure);
    this.#reply = Promise.withResolvers();
    this.#noise = 0;
    // A write fails only when the process is gone, which its exit reports.
    this.#input.write(new TextEncoder().encode(`${request}\n`)).catch(() => {});
    const hung = (): void => {
      const hint = this.#isCommand && !this.#answered ? FLUSH_HINT : "";
      const detail = `gave no answer in ${timeoutMs} ms${hint}`;
      this.fail(this.#stray?.failure ?? new BotFailure("bot_hung", detail));
    };
    // In two halves, so that time for which the runner was suspended cannot use it all up.
    let timer = setTimeout(() => timer = setTimeout(hung, timeoutMs / 2), timeoutMs / 2);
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

  async fail(failure: Error): Promise<void> {
    if (!this.failure) killTree(this.#process.pid, this.#running);
    this.failure ??= failure;
    clearTimeout(this.#stray?.timer);
    this.#reply?.reject(this.failure);
    this.#reply = undefined;
    this.#input.abort().catch(() => {});
    await this.#process.status;
  }

  async #readReplies(): Promise<void> {
    try {
      for await (const lines of lineBatches("its output", this.#process.stdout)) {
        if (this.failure) return;
        const batch = lines.filter((line) => line.trim());
        if (batch.length === 0) continue;
        const reply = parseReply(batch[0]);
        if (!reply || !this.#reply || this.#stray || batch.length > 1) {
          this.#watch(batch, reply && batch.at(-1));
          continue;
        }
        this.#answered = true;
        if (typeof reply.error !== "string") this.#reply.resolve(reply.input as string | number);
        else this.#reply.reject(new BotFailure("bot_threw", `threw: ${reworded(reply.error)}`));
        this.#reply = undefined;
      }
    } catch (error) {
      this.fail(new BotFailure("bot_flooded", `flooded ${messageOf(error)}`));
    }
  }

  /** Takes lines that were not asked for, or are no replies. Throws when they are a flood. */
  #watch(batch: string[], surplus: string | undefined): void {
    if (!this.#stray) {
      const failure = new BotFailure(
        "bot_illegal",
        surplus === undefined
          ? `wrote ${quote(batch[0])}, not a line such as {"input": "wait"}`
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
        this.fail(new BotFailure("bot_flooded", `printed over ${MAX_NOISE_KB} KB for one answer`));
        return;
      }
    }
  }
}

function parseReply(line: string): { input?: unknown; error?: unknown } | undefined {
  try {
    const reply = JSON.parse(line);
    if ("input" in reply || typeof reply.error === "string") return reply;
  } catch {
    // Not JSON, or not an object.
  }
}

/** A bot's own words, kept short. Deno's advice on permissions names a flag that we do not have. */
function reworded(message: string): string {
  return message.replace(/run again with the --allow-(\w+) flag/, "which --allow $1 grants")
    .slice(0, 300);
}
