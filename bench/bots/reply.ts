// Reads the lines that a bot's process writes, and writes a bot file's answer as such a line.

import { BotFailure, isReplyObject } from "../../replays/play/bot.ts";
import { readNote } from "../../replays/play/notes.ts";

/** A parsed line from a bot. Its values have not been validated. */
export type BotMessage = Record<string, unknown>;

/**
 * Like `JSON.parse`. In a line with a note it also accepts `NaN` and `Infinity`, which Python
 * writes for such numbers, and reads them as strings.
 */
export function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    if (!line.includes('"note"')) throw error;
    let inString = false;
    return JSON.parse(line.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
      if (token === '"') inString = !inString;
      return inString || /^["\\]/.test(token) ? token : `"${token}"`;
    }));
  }
}

/** Returns the line as a reply, if it is an object with one of `fields` or an `error`. */
export function parseReply(line: string, fields: string[]): BotMessage | undefined {
  try {
    const reply = parseJson(line) as BotMessage;
    if (fields.some((field) => field in reply) || typeof reply.error === "string") return reply;
  } catch {
    // Not JSON, or not an object.
  }
}

/** Returns `reply`, or throws `Failure` if it is an error. */
export function requireAnswer(reply: BotMessage, Failure = BotFailure): BotMessage {
  if (typeof reply.error !== "string") return reply;
  const failure = new Failure("bot_threw", `threw: ${formatBotError(reply.error)}`);
  failure.reply = reply;
  throw failure;
}

/**
 * Shortens a bot's error message, and replaces Deno's advice on permissions with reprise's flag.
 */
export function formatBotError(message: string): string {
  return message.replace(/run again with the --allow-(\w+) flag/, "which --allow $1 grants")
    .slice(0, 300);
}

/**
 * Returns the reply for what a bot file returned. Its note is made safe to send. Of its unknown
 * fields only the names are sent, for the warning.
 */
export function replyOf(answer: unknown): BotMessage {
  if (!isReplyObject(answer)) return { input: answer ?? null };
  const { input = null, note, ...unknown } = answer;
  const names = Object.fromEntries(Object.keys(unknown).map((field) => [field, null]));
  return { ...names, input, ...readNote(note) };
}
