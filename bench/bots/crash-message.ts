// Finds the error message in the standard error of a program that has crashed.

import { basename, dirname } from "node:path";
import { unescape } from "node:querystring";

/** Matches the line on which Deno, Go, Java, Node.js, Python or Ruby reports an error. */
const ERROR_LINE =
  /^(error|panic): |^[\w.]*(Error|Exception)\b[^:]*: |^Exception in |\(\w*Error\)$/;
/** Matches lines that do not give the cause: blank lines, stack frames and runtimes' footers. */
const IGNORED_LINE =
  /^$|^\s+(at|from) |^Node\.js v\d|^\(Use `node |^note: run with |^exit status \d/;

/** Returns the line of `stderr` that best explains why the program exited, or an empty string. */
export function findCrashMessage(stderr: string): string {
  const lines = stderr.split(/\r?\n/).map((line) => line.trimEnd());
  const cause = lines.findLast((line) => ERROR_LINE.test(line)) ??
    lines.findLast((line) => !IGNORED_LINE.test(line));
  return cause?.trim() ?? "";
}

/**
 * Returns the place of a bot file's syntax error or of a Python traceback, such as `bot.py:12`. In
 * a traceback, that is the innermost frame in the main file's folder, and not a line of a library.
 */
export function findCrashPlace(stderr: string): string | undefined {
  const [, name, line] = /~\n\s+at file:\S*\/([^/\s]+):(\d+):\d+$/m.exec(stderr) ?? [];
  if (name) return `${unescape(name)}:${line}`;
  const traceback = stderr.split(/^Traceback .*/m).at(-1)!;
  const frames = [...traceback.matchAll(/^ {2}File "([^<"][^"]*)", line (\d+)/gm)];
  const own = frames.findLast(([, file]) => dirname(file) === dirname(frames[0][1]));
  return own && `${basename(own[1])}:${own[2]}`;
}
