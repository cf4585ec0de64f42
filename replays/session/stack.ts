// Reads the message and the stack of an error that a game threw.

import { InputError, messageOf } from "../../games/core/errors.ts";
import type { SessionError } from "./log.ts";

/** One line of a stack. */
export interface StackFrame {
  /** The function's name, or "" if it has none. */
  name: string;
  /** The file's absolute path. */
  file: string;
  /** The line and column, as in `12:5`. */
  position: string;
}

const FRAME = /^ +at (?:async )?(?:(.*?) \()?file:\/\/(.+):(\d+:\d+)\)?$/;
const ENGINE_FOLDER = "/replays/session/";
/** The code that calls a game. Frames from there on are reprise's, or its caller's. */
const CALLER = /\/(replays\/session|bench\/check)\//;
/** Code that a game calls and that is not its author's: reprise's helpers, and packages. */
const LIBRARY = /\/(games\/core|node_modules|npm\/[^/]+[.:_][^/]+)\//;
/** The most characters that a log keeps of an error's message. */
const MAX_MESSAGE_LENGTH = 4000;

/**
 * Returns the frames of an error's stack that are in the game's own files, innermost first. There
 * are none for an `InputError`, such as a bad setting, since that is no bug. There are none in a
 * page either, where all the code is in one minified file.
 */
export function gameStack(thrown: unknown): StackFrame[] {
  const isBundled = !new Error().stack?.includes(ENGINE_FOLDER);
  if (isBundled || !(thrown instanceof Error) || thrown instanceof InputError) return [];
  return gameFrames(stackFrames(thrown));
}

/** Returns every frame of an error's stack that is in a file, innermost first. */
export function stackFrames(error: Error): StackFrame[] {
  return String(error.stack).split("\n").flatMap((line) => {
    const [, name = "", file, position] = FRAME.exec(line) ?? [];
    return file ? [{ name, file: decodeURIComponent(file), position }] : [];
  });
}

/** Returns those of a stack's frames that are in the game's own files. */
export function gameFrames(frames: StackFrame[]): StackFrame[] {
  const outside = frames.filter(({ file }) => !LIBRARY.test(file));
  // A bad draw throws in the generator, which the game calls by way of the engine.
  if (frames[0]?.file.endsWith("/games/core/rng.ts")) {
    while (CALLER.test(outside[0]?.file ?? "")) outside.shift();
  }
  const end = outside.findIndex(({ file }) => CALLER.test(file));
  return outside.slice(0, end < 0 ? undefined : end);
}

/** Formats a stack, a line for each frame. Paths inside `folder` are made relative to it. */
export function stackLines(frames: StackFrame[], folder: string): string[] {
  return frames.map(({ name, file, position }) => {
    const place = `${
      file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : file
    }:${position}`;
    return name ? `at ${name} (${place})` : `at ${place}`;
  });
}

/** Returns the message of anything that a game may throw, such as a plain object. */
export function thrownText(thrown: unknown): string {
  try {
    const isPlain = typeof thrown === "object" && !(thrown instanceof Error);
    return String(isPlain ? JSON.stringify(thrown) : messageOf(thrown));
  } catch {
    return "it threw a value that cannot be shown";
  }
}

/**
 * Returns an error as a log keeps it. A recording is sent to other people, so the paths in its
 * stack leave out the folder that they share, which may hold the user's name.
 */
export function describeThrown(thrown: unknown): Pick<SessionError, "message" | "trace"> {
  const frames = gameStack(thrown);
  const folders = frames[0]?.file.split("/").slice(0, -1) ?? [];
  while (frames.some(({ file }) => !file.startsWith(`${folders.join("/")}/`))) folders.pop();
  return {
    message: thrownText(thrown).slice(0, MAX_MESSAGE_LENGTH),
    trace: stackLines(frames, folders.join("/")).join("\n") || null,
  };
}
