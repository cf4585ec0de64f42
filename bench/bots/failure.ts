// The ways in which a bot's process fails as a whole.

import { InputError, quote } from "../../games/core/errors.ts";
import { BotFailure } from "../../replays/play/bot.ts";
import { findCrashMessage, findCrashPlace } from "./crash-message.ts";
import { ALLOCATION_FAILED } from "./memory-cap.ts";
import { formatBotError } from "./reply.ts";

/** A failure of the whole process, which affects every game that the process was playing. */
export class ProcessFailure extends BotFailure {}

const FLUSH_HINT = ". An answer arrives only once its line is ended and flushed, " +
  "as by Python's print(…, flush=True)";

export function hung(timeoutMs: number, mayNotFlush: boolean): ProcessFailure {
  const detail = `is stuck, or needs a longer --timeout: it gave no answer in ${timeoutMs} ms`;
  return new ProcessFailure("bot_hung", mayNotFlush ? detail + FLUSH_HINT : detail);
}

/** `line` is no reply with one of `replyFields`, unless `surplus` is given, which followed it. */
export function strayLine(
  line: string,
  surplus: string | undefined,
  replyFields: string[],
): ProcessFailure {
  const example = replyFields.includes("inputs") ? '"inputs": ["wait"]' : '"input": "wait"';
  const detail = surplus === undefined
    ? `wrote ${quote(line)}, not a line such as {${example}}`
    : `wrote ${quote(surplus)} after its answer`;
  return new ProcessFailure("bot_illegal", detail);
}

export function outOfMemory(memoryMb: number): ProcessFailure {
  const detail = `needed over ${memoryMb} MB of memory, the limit set by --memory`;
  return new ProcessFailure("bot_out_of_memory", detail);
}

/** Whether an exit code means SIGHUP, SIGINT or SIGTERM. */
export function wasAskedToStop(code: number): boolean {
  return [129, 130, 143].includes(code);
}

interface Exit {
  code: number;
  /** The end of the process's standard error. */
  stderr: string;
  /** Whether it wrote anything to its output, as a sandbox does once it is set up. */
  wrote: boolean;
  answered: boolean;
}

/**
 * Returns the forfeit of a process that has exited, or an error that ends the batch if the bot
 * never ran. `memoryMb` is set if the command makes a sandbox.
 */
export function exitFailure(command: string[], exit: Exit, memoryMb?: number): InputError {
  const { code, stderr, wrote, answered } = exit;
  const why = findCrashMessage(stderr);
  const place = findCrashPlace(stderr);
  const cause = formatBotError(place ? `${why} (${place})` : why);
  const detail = `exited with code ${code}${cause && `: ${cause}`}`;
  if (memoryMb && !wrote) return new InputError(`cannot make a sandbox: bubblewrap ${detail}`);
  if (memoryMb && ALLOCATION_FAILED.test(stderr.slice(-4000))) return outOfMemory(memoryMb);
  const [shell, flag, text] = command.slice(-3);
  // These are the shell's codes for a command that it cannot find or run.
  if (shell === "sh" && flag === "-c" && !answered && (code === 126 || code === 127)) {
    return new InputError(`cannot run the bot ${quote(text)}: it ${detail}`);
  }
  return new ProcessFailure("bot_exited", detail);
}
