import { InputError, messageOf, quote } from "../../games/errors.ts";
import { lineBatches, megabytes } from "../../replays/formats/text.ts";
import { type Bot, BotFailure, plainAsk } from "../bot.ts";

/** Extra time for a process's first answer. */
const START_UP_MS = 2000;
/** What a bot may print to standard error between two answers. */
const MAX_NOISE = megabytes(1);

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
    const botSeed = rng.int("seed", 0, 0xffffffff);
    let first = true;
    return (view, ask) => {
      if (this.#closed) throw new InputError("the bot was stopped");
      const isNew = !this.#child || (first && this.#child.failure !== undefined);
      if (isNew) this.#child = new Child(this.command, this.print);
      const request = JSON.stringify({ game: this.game, first, botSeed, view, ask: plainAsk(ask) });
      first = false;
      return this.#child!.exchange(request, this.timeoutMs + (isNew ? START_UP_MS : 0));
    };
  };

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await this.#child?.fail(new InputError("the bot was stopped"));
  }
}

class Child {
  failure: Error | undefined;
  readonly #process: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  #reply: PromiseWithResolvers<string | number> | undefined;
  #noise = 0;
  #lastWords = "";

  constructor([program, ...args]: string[], print?: (line: string) => void) {
    // In a process group of its own, so that whatever it starts can be ended with it.
    this.#process = new Deno.Command(program, {
      args,
      detached: true,
      env: { NO_COLOR: "1" },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    this.#input = this.#process.stdin.getWriter();
    const drained = Promise.all([this.#readReplies(), this.#readNoise(print)]);
    this.#process.status.then(async ({ code }) => {
      this.#kill();
      await drained;
      const words = this.#lastWords.trim().split("\n");
      const why = words.find((line) => /^error: /.test(line)) ?? words.at(-1);
      const detail = `exited with code ${code}${why && `: ${why.slice(0, 300)}`}`;
      // These are the shell's codes for a command that it cannot find or run.
      const unrunnable = program === "sh" && (code === 126 || code === 127);
      this.fail(
        unrunnable
          ? new InputError(`cannot run the bot ${quote(args[1])}: it ${detail}`)
          : new BotFailure("bot_exited", detail),
      );
    });
  }

  exchange(request: string, timeoutMs: number): Promise<string | number> {
    if (this.failure) return Promise.reject(this.failure);
    this.#reply = Promise.withResolvers();
    this.#noise = 0;
    // A write fails only when the process is gone, which its exit reports.
    this.#input.write(new TextEncoder().encode(`${request}\n`)).catch(() => {});
    const timer = setTimeout(
      () => this.fail(new BotFailure("bot_hung", `gave no answer in ${timeoutMs} ms`)),
      timeoutMs,
    );
    return this.#reply.promise.finally(() => clearTimeout(timer));
  }

  async fail(failure: Error): Promise<void> {
    if (!this.failure) this.#kill();
    this.failure ??= failure;
    this.#reply?.reject(this.failure);
    this.#reply = undefined;
    this.#input.abort().catch(() => {});
    await this.#process.status;
  }

  #kill(): void {
    try {
      const { pid } = this.#process;
      Deno.kill(Deno.build.os === "windows" ? pid : -pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }

  async #readReplies(): Promise<void> {
    try {
      for await (const batch of lineBatches("its output", this.#process.stdout)) {
        const reply = this.#reply;
        if (!reply || batch.length > 1) {
          throw new Error("it wrote more than one line for an answer");
        }
        const { input, error } = parseReply(batch[0]);
        this.#reply = undefined;
        if (error === undefined) reply.resolve(input as string | number);
        else reply.reject(new BotFailure("bot_threw", `threw: ${String(error).slice(0, 300)}`));
      }
    } catch (error) {
      const flood = new BotFailure("bot_flooded", `flooded its output: ${messageOf(error)}`);
      this.fail(error instanceof BotFailure ? error : flood);
    }
  }

  async #readNoise(print?: (line: string) => void): Promise<void> {
    for await (const text of this.#process.stderr.pipeThrough(new TextDecoderStream())) {
      this.#lastWords = (this.#lastWords + text).slice(-2000);
      print?.(text.replace(/\r?\n$/, ""));
      if ((this.#noise += text.length) > MAX_NOISE) {
        this.fail(new BotFailure("bot_flooded", "printed over 1 MB for one answer"));
        return;
      }
    }
  }
}

function parseReply(line: string): { input?: unknown; error?: unknown } {
  try {
    const reply = JSON.parse(line);
    if ("input" in reply || typeof reply.error === "string") return reply;
  } catch {
    // Reported below.
  }
  throw new BotFailure("bot_illegal", `wrote ${quote(line)}, not a line such as {"input": "wait"}`);
}
